#include "passes/onnx/match.h"

#include <algorithm>

#include "kernels/cast.h"
#include "tensor/compare.h"

namespace netlathe::onnx {

Node* soleProducer(const Value* value, std::string_view op) {
  return value && value->hasOneUse() && value->uses()[0].node->graph() == value->graph() ? value->producedBy(op)
                                                                                         : nullptr;
}

std::optional<Array> fillOf(const Value* value) {
  if (!value) return std::nullopt;
  if (const Node* expand = value->producedBy("Expand")) value = expand->input(0);
  if (const Tensor* tensor = value->constant()) return uniformValue(*tensor);
  const Node* producer = value->producedBy("ConstantOfShape");
  if (!producer) return std::nullopt;
  const auto* fill = producer->attributeAs<TensorRef>("value");
  if (!fill) return Array(ElementType::Float32, {});
  return (*fill)->isLoadable() && (*fill)->count() == 1 ? uniformValue(**fill) : std::nullopt;
}

std::optional<double> fillNumber(const Value* value) {
  const auto fill = value && isReal(value->element()) ? fillOf(value) : std::nullopt;
  return fill ? std::optional(fill->toDoubles()[0]) : std::nullopt;
}

bool broadcastsInto(const Value* operand, const Value* x) {
  if (!operand || !x || !operand->shape()) return false;
  const Dims& small = *operand->shape();
  if (small.empty()) return true;
  if (!x->shape() || small.size() > x->shape()->size()) return false;
  return std::equal(small.rbegin(), small.rend(), x->shape()->rbegin(),
                    [](Dim own, Dim size) { return own == 1 || own == size || provablyDifferent(size, 1); });
}

std::optional<size_t> axisOf(const Node& node, int64_t fallback) {
  const int64_t axis = node.intAttribute("axis", fallback);
  if (const auto rank = node.input(0)->rank()) return checkedAxis(axis, *rank);
  return axis >= 0 && axis < INT32_MAX ? std::optional(static_cast<size_t>(axis)) : std::nullopt;
}

bool isCommonFloat(ElementType type) {
  return type == ElementType::Float16 || type == ElementType::Float32 || type == ElementType::Float64;
}

std::vector<bool> sizesProvedNonzero(const Node& reshape) {
  if (!reshape.is("Reshape") || !reshape.input(1)->contents) return {};
  const Dims& target = *reshape.input(1)->contents;
  const auto inferred = std::ranges::find(target, Dim(-1));
  if (inferred == target.end()) return {};
  std::vector<bool> nonzero(target.size(), true);
  nonzero[static_cast<size_t>(inferred - target.begin())] = false;
  return nonzero;
}

std::optional<double> padFill(const Node& pad) {
  if (pad.stringAttribute("mode", "constant") != "constant") return std::nullopt;
  return pad.input(2) ? pad.input(2)->scalar() : pad.floatAttribute("value", 0);
}

}  // namespace netlathe::onnx
