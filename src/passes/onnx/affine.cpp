#include "passes/onnx/affine.h"

#include <algorithm>
#include <cmath>

#include "passes/onnx/match.h"
#include "rewrite/effects.h"

namespace netlathe::onnx {
namespace {

bool allFinite(const std::vector<double>& numbers) {
  return std::ranges::all_of(numbers, [](double number) { return std::isfinite(number); });
}

std::optional<Affine> matchBatchNorm(const Node& node) {
  const auto rank = node.input(0)->rank();
  if (!rank || *rank < 2 || node.outputs().size() != 1 || node.intAttribute("training_mode", 0) != 0 ||
      node.intAttribute("spatial", 1) != 1 || !isPure(node)) {
    return std::nullopt;
  }
  const auto gain = smallFloats(node.input(1));
  const auto bias = smallFloats(node.input(2));
  const auto mean = smallFloats(node.input(3));
  const auto variance = smallFloats(node.input(4));
  if (!gain || !bias || !mean || !variance) return std::nullopt;
  if (bias->size() != gain->size() || mean->size() != gain->size() || variance->size() != gain->size())
    return std::nullopt;
  Affine affine{node.input(0), 1 - static_cast<int64_t>(*rank), *gain, *bias};
  const double epsilon = node.floatAttribute("epsilon", 1e-5F);
  for (size_t channel = 0; channel < gain->size(); ++channel) {
    affine.scale[channel] /= std::sqrt((*variance)[channel] + epsilon);
    affine.shift[channel] -= (*mean)[channel] * affine.scale[channel];
  }
  return affine;
}

std::optional<Affine> matchArithmetic(const Node& node) {
  const bool constantFirst = node.input(0)->constant() != nullptr;
  const Value* constant = node.input(constantFirst ? 0 : 1);
  Affine affine{node.input(constantFirst ? 1 : 0)};
  if (!constant->constant() || (constantFirst && node.is("Div")) || !broadcastsInto(constant, affine.input))
    return std::nullopt;
  const Ints& dims = constant->constant()->dims;
  for (size_t axis = 0; axis < dims.size(); ++axis) {
    if (dims[axis] == 1) continue;
    if (affine.axis) return std::nullopt;
    affine.axis = static_cast<int64_t>(axis) - static_cast<int64_t>(dims.size());
  }
  auto numbers = smallFloats(constant);
  if (!numbers) return std::nullopt;
  for (double& number : *numbers) {
    if (node.is("Div")) number = 1 / number;
    if (node.is("Sub") && !constantFirst) number = -number;
  }
  (node.is("Mul") || node.is("Div") ? affine.scale : affine.shift) = std::move(*numbers);
  if (node.is("Sub") && constantFirst) affine.scale = {-1};
  return affine;
}

/// Whether `op` produces `value`, or a value that up to `depth` nodes of plain arithmetic make it from.
bool followsClosely(const Value* value, std::string_view op, int depth) {
  const Node* node = value->producer();
  if (!node || node->is(op)) return node != nullptr;
  const bool isPlain = node->is("Mul") || node->is("Div") || node->is("Add") || node->is("Cast");
  return depth > 0 && isPlain && std::ranges::any_of(node->inputs(), [&](const Value* operand) {
           return followsClosely(operand, op, depth - 1);
         });
}

}  // namespace

std::optional<Affine> matchAffine(const Node& node) {
  if (!mayBeAffine(node) || !isCommonFloat(node.output()->element())) return std::nullopt;
  const auto affine = node.is("BatchNormalization") ? matchBatchNorm(node) : matchArithmetic(node);
  return affine && allFinite(affine->scale) && allFinite(affine->shift) ? affine : std::nullopt;
}

bool mayBeAffine(const Node& node) {
  if (node.is("BatchNormalization")) return true;
  const bool isArithmetic = node.is("Mul") || node.is("Div") || node.is("Add") || node.is("Sub");
  return isArithmetic && (node.input(0)->constant() || node.input(1)->constant());
}

bool endsFusedPattern(const Node& node, const Affine& affine) {
  if (node.is("BatchNormalization")) return false;
  if (affine.axis == -1) return followsClosely(affine.input, "Sqrt", 3);
  return affine.scale == std::vector{0.5} &&
         (followsClosely(affine.input, "Erf", 2) || followsClosely(affine.input, "Tanh", 2));
}

std::optional<Affine> soleAffineBefore(const Value* value) {
  const Node* node = value->producer() ? soleProducer(value, value->producer()->op().type) : nullptr;
  auto affine = node ? matchAffine(*node) : std::nullopt;
  return affine && !endsFusedPattern(*node, *affine) ? affine : std::nullopt;
}

Value* buildAffine(Patch& patch, const Affine& affine) {
  Value* result = affine.input;
  const auto apply = [&](std::string_view op, const std::vector<double>& numbers) {
    const bool varies = numbers.size() > 1;
    Ints dims(varies ? static_cast<size_t>(-affine.axis.value_or(-1)) : 0, 1);
    if (varies) dims[0] = static_cast<int64_t>(numbers.size());
    Value* constant = floatConstant(patch, affine.input->element(), dims, numbers);
    result = result && constant ? patch.op(op, {result, constant}) : nullptr;
  };
  if (affine.scales()) apply("Mul", affine.scale);
  if (affine.shifts()) apply("Add", affine.shift);
  return result;
}

std::optional<std::vector<double>> biasOf(const Node& layer, int64_t channels) {
  const Value* operand = layer.input(2);
  auto bias = operand ? smallFloats(operand) : std::vector{0.0};
  if (!bias) return std::nullopt;
  const auto count = static_cast<size_t>(channels);
  if (bias->size() != 1 && (bias->size() != count || operand->shape()->back() != channels)) return std::nullopt;
  bias->resize(count, (*bias)[0]);
  const double beta = operand ? layer.floatAttribute("beta", 1) : 1;
  for (double& term : *bias) term *= beta;
  return bias;
}

std::optional<std::vector<double>> smallFloats(const Value* value) {
  constexpr int64_t kLongestBias = int64_t{1} << 20;
  const auto dims = value && isFloat(value->element()) ? value->type.staticShape() : std::nullopt;
  const int64_t count = dims ? checkedCount(*dims).value_or(0) : 0;
  if (count == 0 || count > kLongestBias) return std::nullopt;
  if (value->constant()) return value->constant()->load().toDoubles();
  const auto fill = fillNumber(value);
  return fill ? std::optional(std::vector(static_cast<size_t>(count), *fill)) : std::nullopt;
}

}  // namespace netlathe::onnx
