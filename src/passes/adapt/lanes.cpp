#include "passes/adapt/lanes.h"

#include <algorithm>

#include "base/text.h"
#include "passes/permutation.h"

namespace netlathe::adapt {
namespace {

Lane spelledLane(const Node& node, const LaneRule& rule) {
  Lane lane;
  for (const char part : rule.operands) {
    std::optional<Lane::Part>& added = lane.operands.emplace_back();
    if (part == 'b') {
      added = {rankOf(node.input(lane.operands.size() - 1)) - 4, true};
    } else if (part != '-') {
      added = {part - '0'};
    }
  }
  for (const char axis : rule.results) lane.results.push_back(axis - '0');
  return lane;
}

Lane laneOf(const Node& node, size_t operand, int64_t axis, int64_t resultAxis) {
  Lane lane{.operands{node.inputs().size(), std::nullopt}, .results = Ints(node.outputs().size(), resultAxis)};
  lane.operands[operand] = {axis};
  return lane;
}

}  // namespace

int64_t rankOf(const Value* value) { return value ? static_cast<int64_t>(value->rank().value_or(0)) : 0; }

int64_t axisIn(const Node& node, int64_t axis, size_t data) {
  const auto index = checkedAxis(axis, node.input(data)->rank().value_or(0));
  return index ? static_cast<int64_t>(*index) : -1;
}

Lanes alignedLanes(const Node& node, int64_t skipped, size_t count) {
  Lanes lanes;
  const int64_t rank = rankOf(node.output());
  // The last is an axis that all gain.
  for (int64_t position = 0; position <= rank - skipped; ++position) {
    const int64_t axis = position == rank - skipped ? -1 : position;
    Lane& lane = lanes.emplace_back(Lane{.results = Ints(node.outputs().size(), axis)});
    for (size_t index = 0; index < std::min(count, node.inputs().size()); ++index) {
      const bool broadcasts = index > 0 || (node.has(kBroadcasting) && !node.is("PRelu"));
      lane.operands.emplace_back(Lane::Part{axis + rankOf(node.input(index)) - rank, broadcasts});
    }
  }
  return lanes;
}

Lanes lanesBeside(const Node& node, const Ints& worked, size_t first, size_t end) {
  if (std::ranges::count(worked, -1) > 0) return {};
  Lanes lanes;
  const Dims& sizes = *node.input(first)->shape();
  const bool dropsAxes = rankOf(node.output()) < std::ssize(sizes);
  int64_t resultAxis = 0;
  for (int64_t axis = 0; axis < std::ssize(sizes); ++axis) {
    if (std::ranges::count(worked, axis) > 0) {
      resultAxis += int{!dropsAxes};
      continue;
    }
    Lane lane = laneOf(node, first, axis, resultAxis++);
    const auto at = static_cast<size_t>(axis);
    bool sizesAgree = true;
    for (size_t index = first; index < end; ++index) {
      const Dims& other = *node.input(index)->shape();
      sizesAgree = sizesAgree && other.size() == sizes.size() && other[at] == sizes[at];
      lane.operands[index] = {axis};
    }
    if (sizesAgree) lanes.push_back(std::move(lane));
  }
  return lanes;
}

Lanes lanesAroundNewAxis(const Node& node, int64_t axis, size_t count) {
  if (axis < 0) axis += rankOf(node.input(0)) + 1;
  Lanes lanes = lanesBeside(node, {}, 0, count);
  for (Lane& lane : lanes) lane.results[0] += int{lane.results[0] >= axis};
  return lanes;
}

Lanes tileLanes(const Node& node) {
  const std::optional<Dims>& repeats = node.input(1)->contents;
  if (!repeats) return {};
  Ints worked;
  for (size_t axis = 0; axis < repeats->size(); ++axis) {
    if ((*repeats)[axis] != 1) worked.push_back(static_cast<int64_t>(axis));
  }
  return lanesBeside(node, worked);
}

Lanes gatherLanes(const Node& node, size_t data, size_t indices, int64_t axis) {
  if (axis < 0) return {};
  Lanes lanes;
  const int64_t indexRank = rankOf(node.input(indices));
  for (int64_t each = 0; each < indexRank; ++each) lanes.push_back(laneOf(node, indices, each, axis + each));
  // The last is an axis that the data gain.
  for (int64_t each = 0; each <= rankOf(node.input(data)); ++each) {
    if (each != axis) lanes.push_back(laneOf(node, data, each, each < axis ? each : each + indexRank - 1));
  }
  return lanes;
}

Lanes productLanes(const Node& node, size_t right, bool transposesLeft, bool transposesRight) {
  const int64_t leftRank = rankOf(node.input(0));
  const int64_t rightRank = rankOf(node.input(right));
  const int64_t rank = rankOf(node.output());
  if (leftRank == 1) return rightRank == 2 ? Lanes{laneOf(node, 0, -1, -1)} : Lanes{};
  if (rightRank == 1) return lanesBeside(node, {leftRank - 1});
  Lanes lanes;
  for (int64_t axis = -1; axis < rank - 2; ++axis) {
    Lane& lane = lanes.emplace_back(laneOf(node, 0, 0, axis));
    lane.operands[0] = {axis + leftRank - rank, true};
    lane.operands[right] = {axis + rightRank - rank, true};
  }
  lanes.push_back(laneOf(node, 0, leftRank - (transposesLeft ? 1 : 2), rank - 2));
  lanes.push_back(laneOf(node, right, rightRank - (transposesRight ? 2 : 1), rank - 1));
  return lanes;
}

std::optional<Lanes> lanesOf(const Node& node) {
  // These of TFLite have no definition, as they keep a state or are MediaPipe's.
  constexpr std::string_view kUndefinedLayers = "SVDF UNIDIRECTIONAL_SEQUENCE_LSTM Convolution2DTransposeBias";
  if (node.isOpaque() && !hasWord(kUndefinedLayers, node.op().type)) return std::nullopt;
  for (const std::span<const LaneRule> rules : {onnxLaneRules(), tfliteLaneRules()}) {
    for (const LaneRule& rule : rules) {
      if (hasWord(rule.types, node.op().type)) return rule.lanes ? rule.lanes(node) : Lanes{spelledLane(node, rule)};
    }
  }
  if (node.has(kElementwise)) return alignedLanes(node, 0, 1);
  if (node.has(kBroadcasting)) return alignedLanes(node, 0, node.inputs().size());
  const std::optional<Ints> permutation = permutationOf(&node);
  if (!permutation) return std::nullopt;
  Lanes lanes;
  for (const int64_t axis : *permutation) lanes.push_back(laneOf(node, 0, axis, std::ssize(lanes)));
  return lanes;
}

}  // namespace netlathe::adapt
