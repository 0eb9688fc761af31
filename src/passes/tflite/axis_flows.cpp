// How TFLite's operators let a TRANSPOSE pass.

#include <algorithm>
#include <utility>

#include "base/sort.h"
#include "ops/tflite/shapes.h"
#include "passes/passes.h"
#include "passes/tflite/build.h"
#include "passes/transpose_motion.h"

namespace netlathe {
namespace tflite {
namespace {

bool pads(const Node& node) { return node.is("PAD") || node.is("PADV2") || node.is("MIRROR_PAD"); }

std::optional<size_t> joinedAxis(const Node& node) {
  return checkedAxis(node.intAttribute("axis", 0), *node.input(0)->rank());
}

/// Kernels round the elements after their last whole vector in another way, so there must be none.
bool fillsWholeVectors(const Value& value) {
  constexpr int64_t kWidestVector = 16;
  return floorRemainder(product(*value.shape()), kWidestVector) == 0;
}

std::optional<AxisFlow> flowThrough(const Node& node) {
  if (!node.input(0) || !node.input(0)->rank()) return std::nullopt;
  AxisFlow flow{.rank = *node.input(0)->rank()};
  if (node.is("QUANTIZE") || node.is("DEQUANTIZE"))
    return fillsWholeVectors(*node.input(0)) ? std::optional(flow) : std::nullopt;
  if (pads(node)) return paddingOperand(node) ? std::optional(flow) : std::nullopt;
  if (node.is("CONCATENATION") && joinedAxis(node)) {
    flow.operandCount = node.inputs().size();
    return flow;
  }
  // A quantized mean has a kernel of its own for some axes.
  const auto axes = node.has(kReduces) && !node.input(0)->type.quantization ? reducedAxes(node) : std::nullopt;
  if (!axes || axes->empty()) return std::nullopt;
  if (node.intAttribute("keep_dims", 0) == 0) flow.notInResults = *axes;
  flow.rounds = node.has(kRoundsFreely);
  return flow;
}

Node* rebuildInOrder(Patch& patch, const Node& node, const AxisFlow& flow, Values operands, const Ints& order) {
  const Ints newAxes = inverted(order);
  Attributes options = node.attributes;
  if (node.is("CONCATENATION")) {
    const int64_t axis = newAxes[*joinedAxis(node)];
    options = axis == 0 ? withoutAttribute(options, "axis") : withAttribute(options, "axis", axis);
  } else if (pads(node)) {
    const Ints old = *paddingOperand(node);
    if (std::ranges::max(old) > INT32_MAX) return nullptr;
    Ints amounts;
    for (const int64_t axis : order) {
      for (const size_t end : {0U, 1U}) amounts.push_back(old[(2 * static_cast<size_t>(axis)) + end]);
    }
    operands[1] = indexConstant(patch, amounts, {static_cast<int64_t>(flow.rank), 2});
  } else if (node.has(kReduces)) {
    Ints axes = permuted(newAxes, *reducedAxes(node));
    sortStably(axes);
    operands[1] = indexConstant(patch, axes);
  }
  return patch.rebuild(node, std::move(operands), std::move(options));
}

constexpr MotionDialect kTfliteMotion{.transpose = transpose,
                                      .unsqueeze = unsqueeze,
                                      .flowOf = flowThrough,
                                      .allows = [](const Node& /*node*/, const Ints& /*order*/) { return true; },
                                      .rebuild = rebuildInOrder};

}  // namespace
}  // namespace tflite

constinit const Pass kTfliteTransposeMotionPass{
    .name = "tflite-transpose-motion",
    .summary = "Moves TRANSPOSEs to where they cancel or have the least to move",
    .rules = kMotionRules,
    .run = [](Rewriter& rewriter) { moveTranspositions(rewriter, tflite::kTfliteMotion); },
    .dialect = "tflite"};

}  // namespace netlathe
