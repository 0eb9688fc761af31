#include <array>
#include <utility>

#include "passes/onnx/build.h"
#include "passes/passes.h"

namespace netlathe {
namespace onnx {
namespace {

/// Null unless the result is proved to have the sizes of the node's.
Value* expandedOperand(Patch& patch, const Node& node, Value* operand) {
  const Type& wanted = node.output()->type;
  if (sameShape(operand->type, wanted)) return operand;
  if (Value* sizes = sizesOf(patch, *wanted.shape, node.inputs())) {
    operand = patch.op("Expand", {operand, sizes});
  }
  // Where it is not known which operand gives a size, each has its say.
  for (Value* other : node.inputs()) {
    if (!sameShape(operand->type, wanted) && !sameShape(operand->type, other->type)) {
      operand = patch.op("Expand", {operand, patch.op("Shape", {other})});
    }
  }
  return sameShape(operand->type, wanted) ? operand : nullptr;
}

bool expandOperands(const Node& node, Patch& patch) {
  constexpr size_t kMaxOperands = 64;
  if (!node.output()->shape() || node.inputs().size() > kMaxOperands) return false;
  Values operands;
  for (Value* operand : node.inputs()) {
    if (!operands.emplace_back(expandedOperand(patch, node, operand))) return false;
  }
  patch.allowMoreNodes();
  return operands != node.inputList() && patch.replace(node, patch.rebuild(node, std::move(operands)));
}

constexpr std::array kExplicitBroadcastRules{
    Rule{.name = "expand-operands",
         .exactness = Exactness::Exact,
         .identity = "An operand that an element-wise operator would broadcast is expanded first",
         .apply = expandOperands,
         .traits = kBroadcasting,
         .onRequest = true,
         .undoes =
             "reshape-before-broadcast expand-before-broadcast broadcast-rounded expand-later expand-later-rounded"},
};

}  // namespace
}  // namespace onnx

constinit const Pass kExplicitBroadcastsPass{
    .name = "explicit-broadcasts",
    .summary = "Gives element-wise operators operands of equal sizes, for a target that does not broadcast",
    .rules = onnx::kExplicitBroadcastRules,
    .dialect = "onnx"};

}  // namespace netlathe
