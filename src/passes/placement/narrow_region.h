#pragma once

#include <cstddef>
#include <vector>

#include "ir/model.h"

namespace netlathe {

/// Whether the result is an i64 only because the node's data is, or because it is a Cast to that type.
bool isWideResult(const Node& node, const Value* result);
/// Whether the operand holds indices, which may be i32 or i64 whatever the node's other types are.
bool takesEitherWidth(const Node& node, size_t index);

/// Of `candidates`, which are nodes of one graph that fall back unless they compute in i32, those that should.
/// They leave fewer fall-backs than they found, even if each Cast around them is one. The order stays.
Nodes chooseNarrowed(const Nodes& candidates, bool castsFallBack);

}  // namespace netlathe
