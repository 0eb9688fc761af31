#pragma once

// Rules that make one node, or none, of several in a row. They know operators by their traits, and each dialect lists
// them with its own way to add nodes.

#include "rewrite/patch.h"

namespace netlathe {

/// The same element type and quantization, as far as they are known, so that equal stored numbers mean equal reals.
bool isStoredAlike(const Value& a, const Value& b);

/// The result of `node`, a kReshapes operator, from `source`, which has the same elements as its operand.
/// Null if the dialect cannot say that with one node.
using ReshapeFrom = Value* (*)(const Node& node, Patch& patch, Value* source);

bool mergeReshapeChain(const Node& node, Patch& patch, ReshapeFrom reshapeFrom);

/// For a kInvolution operator.
bool cancelInvolution(const Node& node, Patch& patch);
/// For a kIdempotent operator.
bool removeRepeat(const Node& node, Patch& patch);

}  // namespace netlathe
