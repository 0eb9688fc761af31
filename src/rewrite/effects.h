#pragma once

#include "ir/node.h"

namespace netlathe {

/// Equal operands give equal results, so the node may be folded, merged or moved. Its subgraphs count too.
bool isPure(const Node& node);

/// It may go when nothing uses its results. An unknown operator may have effects, and so stays.
bool isErasable(const Node& node);

/// The same without regard to its subgraphs. In a function, it may take attributes from the caller.
bool isErasableAlone(const Node& node);

bool hasUsedResult(const Node& node);

/// For an element-wise node: the last bit of a result may depend on the element's place, as a runtime computes a
/// function such as Log in one way for whole vectors and in another for the rest.
bool roundsByPlace(const Node& node);

}  // namespace netlathe
