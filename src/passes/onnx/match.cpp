#include "passes/onnx/match.h"

#include <algorithm>
#include <array>

#include "kernels/cast.h"
#include "ops/onnx/accessors.h"
#include "ops/onnx/dialect.h"
#include "tensor/compare.h"

namespace netlathe::onnx {

Node* soleProducer(const Value* value, std::string_view op) {
  return value && value->hasOneUse() && value->uses()[0].node->graph() == value->graph() ? value->producedBy(op)
                                                                                         : nullptr;
}

bool copiesElements(const Node& node) {
  return node.has(kMovesData) && (node.has(kReshapes) || node.is("Expand") || node.is("Transpose") ||
                                  node.is("Slice") || node.is("Gather") || node.is("Tile"));
}

std::optional<Array> fillOf(const Value* value) {
  if (!value) return std::nullopt;
  constexpr int kMaxSteps = 6;
  auto readers = static_cast<double>(value->uses().size());
  for (int step = 0; step < kMaxSteps && value->producer() && copiesElements(*value->producer()); ++step) {
    value = value->producer()->input(0);
    readers *= static_cast<double>(value->uses().size());
  }
  if (const Tensor* tensor = value->constant()) {
    // Each reader would go through all of it again.
    constexpr double kMostRereadBytes = 1 << 28;
    const bool isTooShared = readers > 16 && readers * static_cast<double>(tensor->byteSize()) > kMostRereadBytes;
    return isTooShared && tensor->count() > kMaxContents ? std::nullopt : uniformValue(*tensor);
  }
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

std::optional<Ints> keptAxes(const Value* reduced) {
  const Node* node = reduced ? reduced->producer() : nullptr;
  return node && node->has(kReduces) && node->intAttribute("keepdims", 1) == 1 ? reducedAxes(*node) : std::nullopt;
}

size_t alignedOperandCount(const Node& node, size_t axis) {
  if (node.outputs().size() != 1 || !node.has(kPure)) return 0;
  const size_t all = node.inputs().size();
  const bool isLast = axis + 1 == node.output()->rank();
  if (node.has(kElementwise) || node.has(kBroadcasting)) return all;
  if (node.is("MatMul")) return !isLast && node.input(1)->rank() == 2 ? 1 : 0;
  if (node.is("LayerNormalization") || node.is("RMSNormalization")) return axisOf(node, -1) > axis ? all : 0;
  if (const auto axes = keptAxes(node.output())) return std::ranges::count(*axes, axis) == 0 ? 1 : 0;
  const bool isVendorGelu = node.op().domain == kMicrosoftDomain && node.op().type.ends_with("Gelu") &&
                            sameShape(node.input(0)->type, node.output()->type) &&
                            (!node.input(1) || node.input(1)->rank() == 1);
  const bool isVendorProduct = node.op().domain == kMicrosoftDomain && node.op().type == "MatMulNBits";
  return (isVendorGelu || isVendorProduct) && !isLast ? 1 : 0;
}

bool isCommonFloat(ElementType type) {
  return type == ElementType::Float16 || type == ElementType::Float32 || type == ElementType::Float64;
}

bool mayMake(const Patch& patch, std::string_view op, ElementType type) {
  return patch.versionOf(op) != 0 && patch.target().mayMake(op, type);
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
