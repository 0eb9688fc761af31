// How each ONNX operator lets a Transpose pass.

#include <algorithm>
#include <array>
#include <utility>

#include "base/sort.h"
#include "ops/onnx/accessors.h"
#include "passes/onnx/build.h"
#include "passes/onnx/match.h"
#include "passes/passes.h"
#include "passes/transpose_motion.h"

namespace netlathe {
namespace onnx {
namespace {

using MaybeFlow = std::optional<AxisFlow>;

/// A node to build again for another order of its frame.
struct Reordering {
  Patch& patch;
  const Node& node;
  const AxisFlow& flow;
  Values operands;
  const Ints& order;

  int64_t newAxis(size_t axis) const { return std::ranges::find(order, static_cast<int64_t>(axis)) - order.begin(); }
  Ints newAxes(Ints axes) const {
    for (int64_t& axis : axes) axis = newAxis(static_cast<size_t>(axis));
    return axes;
  }
  Node* unchanged() const { return patch.rebuild(node, operands); }
  Node* withAxis(size_t axis) const {
    return patch.rebuild(node, operands, withAttribute(node.attributes, "axis", newAxis(axis)));
  }
  Node* withOperand(size_t index, Value* operand) const {
    Values changed = operands;
    changed.resize(std::max(changed.size(), index + 1));
    changed[index] = operand;
    return patch.rebuild(node, std::move(changed));
  }
  /// For an operator whose axes moved from an attribute to operand 1.
  Node* withAxes(const Ints& oldAxes) const {
    Ints axes = newAxes(oldAxes);
    sortStably(axes);
    if (node.input(1)) return withOperand(1, patch.ints(axes));
    return patch.rebuild(node, operands, withAttribute(node.attributes, "axes", std::move(axes)));
  }
};

struct AxisBehaviour {
  std::string_view type;
  MaybeFlow (*flow)(const Node& node, size_t rank);
  Node* (*rebuild)(const Reordering&);
  bool (*allows)(const Node& node, const Ints& order) = nullptr;
};

/// Whether the axes from `first` on stay among themselves.
bool keepsTail(const Ints& order, size_t first) {
  return std::ranges::all_of(std::span(order).subspan(first),
                             [first](int64_t axis) { return std::cmp_greater_equal(axis, first); });
}

bool fixesTail(const Ints& order, size_t first) {
  return std::ranges::equal(std::span(order).subspan(first), axisRange(first, order.size()));
}

MaybeFlow plainFlowIf(bool condition, size_t rank) { return condition ? MaybeFlow({.rank = rank}) : std::nullopt; }

Node* rebuildUnchanged(const Reordering& to) { return to.unchanged(); }
Node* rebuildAlongAxis(const Reordering& to) { return to.withAxis(*axisOf(to.node, 0)); }

MaybeFlow alongAxisFlow(const Node& node, size_t rank) {
  if (!axisOf(node, 0)) return std::nullopt;
  return AxisFlow{.rank = rank, .operandCount = node.is("Concat") ? node.inputs().size() : 1};
}

MaybeFlow gatherFlow(const Node& node, size_t rank) {
  const auto axis = axisOf(node, 0);
  if (!axis || node.input(1)->rank().value_or(2) > 1) return std::nullopt;
  return AxisFlow{.rank = rank, .notInResults = Ints(1 - *node.input(1)->rank(), static_cast<int64_t>(*axis))};
}

/// Gathering single elements from the last axis is slow.
bool gathersRows(const Node& node, const Ints& order) { return std::cmp_not_equal(order.back(), *axisOf(node, 0)); }

std::optional<Ints> countedFromFront(std::optional<Ints> axes, size_t rank) {
  if (!axes || axes->empty()) return std::nullopt;
  for (int64_t& axis : *axes) {
    const auto index = checkedAxis(axis, rank);
    if (!index) return std::nullopt;
    axis = static_cast<int64_t>(*index);
  }
  Ints sorted = *axes;
  sortStably(sorted);
  return std::ranges::adjacent_find(sorted) == sorted.end() ? axes : std::nullopt;
}

std::optional<Ints> axesOfSlice(const Node& node, size_t rank) {
  std::optional<Ints> axes = intsArgument(node, "axes", 3);
  if (axes && axes->empty()) {
    const auto starts = node.input(1) ? node.input(1)->type.staticShape()
                                      : std::optional(Ints{std::ssize(node.intsAttribute("starts"))});
    if (!starts || starts->size() != 1 || std::cmp_greater(starts->front(), rank)) return std::nullopt;
    axes = axisRange(0, static_cast<size_t>(starts->front()));
  }
  return countedFromFront(std::move(axes), rank);
}

MaybeFlow sliceFlow(const Node& node, size_t rank) { return plainFlowIf(axesOfSlice(node, rank).has_value(), rank); }

Node* rebuildSlice(const Reordering& to) {
  const Ints axes = to.newAxes(*axesOfSlice(to.node, to.flow.rank));
  const Value* starts = to.node.input(1);
  if (!starts) return to.patch.rebuild(to.node, to.operands, withAttribute(to.node.attributes, "axes", axes));
  return to.withOperand(3, to.patch.constant(Array::fromInts(starts->element(), {std::ssize(axes)}, axes)));
}

MaybeFlow padFlow(const Node& node, size_t rank) {
  const auto amounts = padAmounts(node);
  return plainFlowIf(amounts && toNumbers(*amounts), rank);
}

Node* rebuildPad(const Reordering& to) {
  Ints both = to.order;
  for (const int64_t axis : to.order) both.push_back(axis + std::ssize(to.order));
  const Ints amounts = permuted(*toNumbers(*padAmounts(to.node)), both);
  if (!to.node.input(1)) return padLike(to.patch, to.node, to.operands[0], amounts)->producer();
  return to.patch.rebuild(to.node,
                          {to.operands[0], to.patch.ints(amounts), to.node.input(2) ? to.operands[2] : nullptr});
}

MaybeFlow tileFlow(const Node& node, size_t rank) {
  const auto repeats = node.input(1)->ints();
  return plainFlowIf(repeats && repeats->size() == rank, rank);
}

Node* rebuildTile(const Reordering& to) {
  return to.withOperand(1, to.patch.ints(permuted(*to.node.input(1)->ints(), to.order)));
}

MaybeFlow squeezeFlow(const Node& node, size_t rank) {
  const auto axes = countedFromFront(intsArgument(node, "axes", 1), rank);
  return axes ? MaybeFlow({.rank = rank, .notInResults = *axes}) : std::nullopt;
}

MaybeFlow unsqueezeFlow(const Node& node, size_t /*rank*/) {
  const size_t rank = *node.output()->rank();
  const auto axes = countedFromFront(intsArgument(node, "axes", 1), rank);
  return axes ? MaybeFlow({.rank = rank, .notInOperands = *axes}) : std::nullopt;
}

Node* rebuildSqueeze(const Reordering& to) { return to.withAxes(to.flow.notInResults); }
Node* rebuildUnsqueeze(const Reordering& to) { return to.withAxes(to.flow.notInOperands); }

Ints axesDroppedBy(const Node& reduction, Ints axes) {
  return reduction.intAttribute("keepdims", 1) != 0 ? Ints{} : std::move(axes);
}

MaybeFlow reductionFlow(const Node& node, size_t rank) {
  const auto axes = reducedAxes(node);
  if (!axes || axes->empty()) return std::nullopt;
  return AxisFlow{.rank = rank, .notInResults = axesDroppedBy(node, *axes), .rounds = true};
}

Node* rebuildReduction(const Reordering& to) {
  const Ints axes = *reducedAxes(to.node);
  return axes.size() == to.flow.rank ? to.unchanged() : to.withAxes(axes);
}

MaybeFlow argExtremeFlow(const Node& node, size_t rank) {
  const auto axis = axisOf(node, 0);
  if (!axis) return std::nullopt;
  return AxisFlow{.rank = rank, .notInResults = axesDroppedBy(node, {static_cast<int64_t>(*axis)})};
}

/// Before version 13 it works on all axes from its own on, as one.
bool flattensTail(const Node& softmax) { return softmax.version() < 13; }
std::optional<size_t> softmaxAxis(const Node& node) { return axisOf(node, flattensTail(node) ? 1 : -1); }

MaybeFlow softmaxFlow(const Node& node, size_t rank) {
  const auto axis = softmaxAxis(node);
  if (!axis) return std::nullopt;
  return AxisFlow{.rank = rank, .bestLast = flattensTail(node) ? std::nullopt : axis, .rounds = true};
}

bool keepsSoftmaxRows(const Node& node, const Ints& order) {
  return !flattensTail(node) || keepsTail(order, *softmaxAxis(node));
}

Node* rebuildSoftmax(const Reordering& to) {
  return flattensTail(to.node) ? to.unchanged() : to.withAxis(*softmaxAxis(to.node));
}

bool hasOneScale(const Node& node) { return node.input(1)->shape() && product(*node.input(1)->shape()) == 1; }

MaybeFlow quantizationFlow(const Node& node, size_t rank) {
  const bool isPerAxis = node.version() >= 13 && node.input(1)->rank() == 1 && axisOf(node, 1);
  return plainFlowIf(node.intAttribute("block_size", 0) == 0 && (hasOneScale(node) || isPerAxis), rank);
}

Node* rebuildQuantization(const Reordering& to) {
  return hasOneScale(to.node) ? to.unchanged() : to.withAxis(*axisOf(to.node, 1));
}

/// Which operand has a scale or a size for each axis.
size_t resizeTargetIndex(const Node& node) {
  if (node.version() < 11) return 1;
  return node.input(3) ? 3 : 2;
}

MaybeFlow resizeFlow(const Node& node, size_t rank) {
  const Value* target = node.input(resizeTargetIndex(node));
  if (rank != 4 || !target || !target->constant() || target->tensor->dims != Ints{4} || node.attribute("axes") ||
      node.attribute("keep_aspect_ratio_policy") ||
      node.stringAttribute("coordinate_transformation_mode", "").starts_with("tf_")) {
    return std::nullopt;
  }
  return AxisFlow{.rank = rank, .rounds = node.stringAttribute("mode", "nearest") != "nearest"};
}

/// Runtimes have fast kernels, and some have any, only where the last two axes are the resized ones.
bool resizesLastAxes(const Node& node, const Ints& order) {
  const size_t index = resizeTargetIndex(node);
  const std::vector<double> target = node.input(index)->tensor->load().toDoubles();
  return std::ranges::all_of(std::span(order).first(2), [&](int64_t axis) {
    const auto at = static_cast<size_t>(axis);
    const auto size = index == 3 ? (*node.input(0)->shape())[at].asNumber() : 1;
    return size && target[at] == static_cast<double>(*size);
  });
}

Node* rebuildResize(const Reordering& to) {
  const size_t index = resizeTargetIndex(to.node);
  const Tensor& target = *to.node.input(index)->tensor;
  const Array moved = Array::fromDoubles(target.type, target.dims, permuted(target.load().toDoubles(), to.order));
  return to.withOperand(index, to.patch.constant(moved));
}

/// A product with a matrix treats each row alike.
MaybeFlow rowProductFlow(const Node& node, size_t rank) {
  return node.input(1)->rank() == 2 && rank > 2 ? MaybeFlow({.rank = rank, .rounds = true}) : std::nullopt;
}

bool fixesLastAxis(const Node& /*node*/, const Ints& order) { return fixesTail(order, order.size() - 1); }

MaybeFlow layerNormFlow(const Node& node, size_t rank) {
  const auto axis = axisOf(node, -1);
  const auto spansTail = [&](const Value* operand) {
    return !operand || operand->rank().value_or(rank) <= rank - *axis;
  };
  if (!axis || node.outputs().size() != 1 || !std::ranges::all_of(node.inputs().subspan(1), spansTail))
    return std::nullopt;
  return AxisFlow{.rank = rank, .rounds = true};
}

bool fixesNormalizedAxes(const Node& node, const Ints& order) { return fixesTail(order, *axisOf(node, -1)); }

constexpr auto kAxisBehaviours = std::to_array<AxisBehaviour>({
    {"ArgMax", argExtremeFlow, rebuildAlongAxis},
    {"ArgMin", argExtremeFlow, rebuildAlongAxis},
    {"Concat", alongAxisFlow, rebuildAlongAxis},
    {"DequantizeLinear", quantizationFlow, rebuildQuantization},
    {"Gather", gatherFlow, rebuildAlongAxis, gathersRows},
    {"LayerNormalization", layerNormFlow, rebuildUnchanged, fixesNormalizedAxes},
    {"LogSoftmax", softmaxFlow, rebuildSoftmax, keepsSoftmaxRows},
    {"MatMul", rowProductFlow, rebuildUnchanged, fixesLastAxis},
    {"Pad", padFlow, rebuildPad},
    {"QuantizeLinear", quantizationFlow, rebuildQuantization},
    {"RMSNormalization", layerNormFlow, rebuildUnchanged, fixesNormalizedAxes},
    {"Resize", resizeFlow, rebuildResize, resizesLastAxes},
    {"Slice", sliceFlow, rebuildSlice},
    {"Softmax", softmaxFlow, rebuildSoftmax, keepsSoftmaxRows},
    {"Split", alongAxisFlow, rebuildAlongAxis},
    {"Squeeze", squeezeFlow, rebuildSqueeze},
    {"Tile", tileFlow, rebuildTile},
    {"Unsqueeze", unsqueezeFlow, rebuildUnsqueeze},
});

const AxisBehaviour* axisBehaviourOf(const Node& node) {
  static constexpr AxisBehaviour kOfReductions{"", reductionFlow, rebuildReduction};
  if (node.has(kReduces)) return &kOfReductions;
  const auto found = std::ranges::find_if(kAxisBehaviours, [&node](const auto& each) { return node.is(each.type); });
  return found == kAxisBehaviours.end() ? nullptr : &*found;
}

constexpr MotionDialect kOnnxMotion{
    .transpose = transpose,
    .unsqueeze = unsqueeze,
    .flowOf = [](const Node& node) -> MaybeFlow {
      const AxisBehaviour* behaviour = axisBehaviourOf(node);
      const auto rank = behaviour && node.input(0) ? node.input(0)->rank() : std::nullopt;
      return rank ? behaviour->flow(node, *rank) : std::nullopt;
    },
    .allows =
        [](const Node& node, const Ints& order) {
          const auto allows = axisBehaviourOf(node)->allows;
          return !allows || allows(node, order);
        },
    .rebuild =
        [](Patch& patch, const Node& node, const AxisFlow& flow, Values operands, const Ints& order) {
          return axisBehaviourOf(node)->rebuild({patch, node, flow, std::move(operands), order});
        },
};

}  // namespace
}  // namespace onnx

constinit const Pass kTransposeMotionPass{
    .name = "transpose-motion",
    .summary = "Moves Transposes to where they cancel or have the least to move",
    .rules = kMotionRules,
    .run = [](Rewriter& rewriter) { moveTranspositions(rewriter, onnx::kOnnxMotion); },
    .dialect = "onnx"};

}  // namespace netlathe
