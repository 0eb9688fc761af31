#pragma once

// Constants that some runtime cannot read from a file, and that therefore stay as the node that makes them.

#include "ir/node.h"

namespace netlathe {

/// Whether an element-wise node reads the value beside one that is no constant, so that no fold makes it needless.
bool meetsComputedValue(const Value& value);

/// For the Cast that the rule `boolean-as-cast` writes, for the Reshape before the codes of a quantized product, and
/// for the empty tensor that a loop starts from, whose sizes OpenVINO loses if it is stored.
bool mustStayUnfolded(const Node& node);

}  // namespace netlathe
