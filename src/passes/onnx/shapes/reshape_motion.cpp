// Exporters wrap a layer in reshapes that fold and unfold its leading axes. A layer that works along the last axis
// does not care what the others are.

#include <algorithm>
#include <array>
#include <utility>

#include "passes/onnx/build.h"
#include "passes/onnx/match.h"
#include "passes/passes.h"
#include "tensor/recipes.h"

namespace netlathe {
namespace onnx {
namespace {

bool variesAlongLastAxisAtMost(const Value* value) {
  const Dims* shape = value ? value->shape() : nullptr;
  return !value || (shape && shape->size() <= 1);
}

/// The operand whose leading axes pass through `node` untouched, if there is one.
std::optional<size_t> rowOperand(const Node& node) {
  if (node.outputs().size() != 1 || !node.output()->rank() || node.output()->rank() == 0) return std::nullopt;
  if (node.has(kElementwise | kPure)) return 0;
  if (node.has(kBroadcasting | kPure) && node.inputs().size() == 2) {
    const size_t side = variesAlongLastAxisAtMost(node.input(0)) ? 1 : 0;
    const bool passes =
        variesAlongLastAxisAtMost(node.input(1 - side)) && sameShape(node.input(side)->type, node.output()->type);
    return passes ? std::optional(side) : std::nullopt;
  }
  const bool isPlainGemm = node.is("Gemm") && node.intAttribute("transA", 0) == 0 &&
                           node.floatAttribute("alpha", 1) == 1 && node.floatAttribute("beta", 1) == 1 &&
                           variesAlongLastAxisAtMost(node.input(2)) &&
                           (node.intAttribute("transB", 0) == 0 || node.input(1)->constant());
  if (isPlainGemm || (node.is("MatMul") && node.input(1)->rank() == 2)) return 0;
  const bool normalizes = node.is("LayerNormalization") || node.is("Softmax") || node.is("LogSoftmax");
  const int64_t defaultAxis = node.version() < 13 ? 1 : -1;
  if (normalizes && axisOf(node, defaultAxis) == *node.output()->rank() - 1 &&
      variesAlongLastAxisAtMost(node.input(1)) && variesAlongLastAxisAtMost(node.input(2))) {
    return 0;
  }
  return std::nullopt;
}

Value* applyToRows(Patch& patch, const Node& node, size_t operand, Value* rows) {
  if (node.is("Gemm") && rows->rank() != 2) {
    Value* weight = node.input(1);
    if (node.intAttribute("transB", 0) != 0) {
      weight =
          weight->rank() == 2 ? patch.constant(transposedTensor(weight->tensor, Ints{1, 0}), weight->name) : nullptr;
    }
    Node* product = patch.node("MatMul", {rows, weight}, 1);
    product->name = node.name;
    return node.input(2) ? patch.op("Add", {product->output(), node.input(2)}) : product->output();
  }
  Values operands = node.inputList();
  operands[operand] = rows;
  // Before version 11 an axis cannot count from the end.
  const int64_t lastAxis = node.version() < 11 ? static_cast<int64_t>(*rows->rank()) - 1 : -1;
  const bool hasAxis = node.is("LayerNormalization") || node.is("Softmax") || node.is("LogSoftmax");
  return patch
      .rebuild(node, std::move(operands), hasAxis ? withAttribute(node.attributes, "axis", lastAxis) : node.attributes)
      ->output();
}

bool endsAlike(const Dims* a, const Dims* b) { return a && b && !a->empty() && !b->empty() && a->back() == b->back(); }

bool unwrapRows(const Node& node, Patch& patch) {
  constexpr size_t kLongestChain = 6;
  const Dims* target = node.output()->shape();
  // The MatMul would run at the rank of the reshapes around it.
  if (!target || patch.target().maxRank) return false;
  std::vector<std::pair<const Node*, size_t>> chain;
  const Value* value = node.input(0);
  while (value->producer() && !value->producer()->has(kReshapes)) {
    const auto operand =
        value->hasOneUse() && value->graph() == node.graph() ? rowOperand(*value->producer()) : std::nullopt;
    if (!operand || chain.size() == kLongestChain) return false;
    chain.emplace_back(value->producer(), *operand);
    value = value->producer()->input(*operand);
  }
  if (chain.empty() || !value->producer() || !value->shape()) return false;

  // Either the rows stay as they came and are reshaped after, or they take their last form before.
  Value* rows = value->producer()->input(0);
  const bool keepsSource = endsAlike(rows->shape(), value->shape());
  const bool isElementwise = std::ranges::all_of(chain, [](const auto& link) { return link.first->has(kElementwise); });
  if (!keepsSource && !isElementwise) {
    if (!endsAlike(target, node.input(0)->shape())) return false;
    Dims early = *target;
    early.back() = value->shape()->back();
    rows = reshape(patch, rows, early);
  }
  for (auto link = chain.rbegin(); rows && rows->rank() && link != chain.rend(); ++link) {
    rows = applyToRows(patch, *link->first, link->second, rows);
  }
  if (!rows || !rows->rank()) return false;
  patch.requireFewerNodes();
  return patch.replace(node.output(), reshape(patch, rows, *target));
}

constexpr std::array kReshapeMotionRules{
    Rule{"unwrap-rows", Exactness::Rounding,
         "Reshapes around operators that work along the last axis cancel or merge; a Gemm becomes MatMul and Add", "",
         unwrapRows, kReshapes},
};

}  // namespace
}  // namespace onnx

constinit const Pass kReshapeMotionPass{.name = "reshape-motion",
                                        .summary = "Cancels reshapes across the layers between them",
                                        .rules = onnx::kReshapeMotionRules,
                                        .dialect = "onnx"};

}  // namespace netlathe
