#pragma once

// Moves transpositions across whole regions of a graph, wherever that leaves fewer bytes to move. It knows
// operators by their traits, and by what a dialect says of the others.

#include <array>
#include <optional>
#include <vector>

#include "passes/permutation.h"
#include "rewrite/pass.h"

namespace netlathe {

/// How a node treats axes. Its frame is all the axes that it works on, in the order in which its values have them.
struct AxisFlow {
  size_t rank = 0;
  /// The leading operands that are transposed with the frame, and the axes of the frame that those lack.
  size_t operandCount = 1;
  Ints notInOperands;
  Ints notInResults;
  /// An axis that runtimes transpose to the end, and back, if it is not there.
  std::optional<size_t> bestLast;
  /// Another order of the axes may change the last bits of the result.
  bool rounds = false;
};

/// These see only nodes that are not kElementwise or kBroadcasting. In `order`, axis i of the new frame is axis
/// order[i] of the old one.
struct MotionDialect {
  TransposeBuilder transpose;
  /// `x` with axes of size 1 inserted.
  Value* (*unsqueeze)(Patch& patch, Value* x, const Ints& axes);
  /// Nothing if no transposition can pass the node.
  std::optional<AxisFlow> (*flowOf)(const Node& node);
  bool (*allows)(const Node& node, const Ints& order);
  /// The same work on `operands`, which are transposed already. Null if the dialect cannot say it.
  Node* (*rebuild)(Patch& patch, const Node& node, const AxisFlow& flow, Values operands, const Ints& order);
};

/// The rules of each dialect's pass.
inline constexpr std::array kMotionRules{
    Rule{"move-transposes", Exactness::Exact,
         "Element-wise operators and those that only move data run in the order of axes that leaves the fewest bytes "
         "to transpose",
         ""},
    Rule{"move-transposes-rounded", Exactness::Rounding,
         "The same across reductions, Softmax, normalization and products with a matrix", ""},
};

void moveTranspositions(Rewriter& rewriter, const MotionDialect& dialect);

}  // namespace netlathe
