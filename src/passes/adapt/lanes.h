#pragma once

// Along which axes an operator keeps positions apart.

#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include "ir/node.h"

namespace netlathe::adapt {

/// One axis through a node. Position i of its results follows from position i of the operands that have a part in it,
/// and from all of the others. An axis outside a value's rank is one of size 1 that the value may gain there.
struct Lane {
  struct Part {
    int64_t axis = 0;
    /// A size of 1 serves all positions.
    bool broadcasts = false;
  };

  /// Both may be shorter than the node's lists.
  std::vector<std::optional<Part>> operands;
  Ints results;
  /// If the axis changes its size: of how many blocks it consists in the operands and in the results. The positions
  /// that are kept apart are then equal stretches of each block.
  std::optional<std::pair<int64_t, int64_t>> blocks;
};

using Lanes = std::vector<Lane>;

/// The ranks of the node's operands are known. Nothing for an operator of which this is not known.
std::optional<Lanes> lanesOf(const Node& node);

// The rest is for the dialects' tables.

struct LaneRule {
  /// With spaces between them.
  std::string_view types;
  /// Null for the one lane that `operands` and `results` spell.
  Lanes (*lanes)(const Node&) = nullptr;
  /// A digit for the axis of each, `-` for none, and `b` for axis 0 of an operand that is broadcast to four axes.
  std::string_view operands = "0";
  std::string_view results = "0";
};

std::span<const LaneRule> onnxLaneRules();
std::span<const LaneRule> tfliteLaneRules();

int64_t rankOf(const Value* value);
/// Counted from the front; -1 if operand `data` has no such axis.
int64_t axisIn(const Node& node, int64_t axis, size_t data = 0);

/// All axes but the last `skipped`, of the first `count` operands, which are aligned at their ends.
Lanes alignedLanes(const Node& node, int64_t skipped, size_t count);
/// The axes of the operands from `first` up to `end` that are not `worked` on. Results of a lower rank lack those.
Lanes lanesBeside(const Node& node, const Ints& worked, size_t first = 0, size_t end = 1);
/// The same for an operator whose result has one more axis than its `count` first operands.
Lanes lanesAroundNewAxis(const Node& node, int64_t axis, size_t count);
Lanes tileLanes(const Node& node);
Lanes gatherLanes(const Node& node, size_t data, size_t indices, int64_t axis);
Lanes productLanes(const Node& node, size_t right, bool transposesLeft = false, bool transposesRight = false);

}  // namespace netlathe::adapt
