// Moves work into the options and weights of a neighbour. None of these needs a newer version of that operator.

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>
#include <vector>

#include "ops/tflite/shapes.h"
#include "passes/affine_folding.h"
#include "passes/chains.h"
#include "passes/passes.h"
#include "passes/tflite/build.h"

namespace netlathe {
namespace tflite {
namespace {

constexpr std::string_view kWeightedOperators = "CONV_2D DEPTHWISE_CONV_2D FULLY_CONNECTED";

/// Kernels for other types choose their arithmetic by options and ranges that a fusion might disturb.
bool isFusable(const Value& value) {
  const ElementType type = value.element();
  return type == ElementType::Float32 ||
         ((type == ElementType::Int8 || type == ElementType::Uint8) && value.type.quantization);
}

bool fusePadding(const Node& node, Patch& patch) {
  const Node* pad = node.input(0)->producedBy("PAD");
  if (!pad || pad->input(2) || node.stringAttribute("padding", "SAME") != "VALID") return false;
  Value* x = pad->input(0);
  const auto amounts = paddingOperand(*pad);
  if (!amounts || x->rank() != 4 || !isFusable(*x) || !isStoredAlike(*x, *pad->output())) return false;
  if (std::max({(*amounts)[0], (*amounts)[1], (*amounts)[6], (*amounts)[7]}) > 0) return false;
  // With quantized weights, a kernel quantizes a float operand by its range, which the zeros are part of.
  if (node.input(1)->element() != x->element()) return false;
  for (size_t axis = 1; axis <= 2; ++axis) {
    const auto window = windowAxis(node, axis);
    if (!window) return false;
    const Dim size = (*x->shape())[axis];
    const int64_t before = (*amounts)[2 * axis];
    const Dim count = ceilDivide(size, window->stride);
    const Dim needed = maximum(((count - 1) * window->stride) + window->extent - size, 0);
    const Dim present = ceilDivide(size + before + (*amounts)[(2 * axis) + 1] - (window->extent - 1), window->stride);
    if (present != count || floorDivide(needed, 2) != before) return false;
  }
  Values operands = node.inputList();
  operands[0] = x;
  return patch.replace(node, patch.rebuild(node, std::move(operands), withoutAttribute(node.attributes, "padding")));
}

bool fuseActivation(const Node& node, Patch& patch) {
  const Value* x = node.input(0);
  const Node* before = soleProducer(
      x, "ADD AVERAGE_POOL_2D CONV_2D DEPTHWISE_CONV_2D DIV FULLY_CONNECTED MAX_POOL_2D MUL SUB TRANSPOSE_CONV");
  if (!before || hasActivation(*before) || !isFusable(*x) || !isStoredAlike(*x, *node.output())) return false;
  constexpr int kTransposedWithActivation = 4;
  if (before->is("TRANSPOSE_CONV") && before->version() < kTransposedWithActivation) return false;
  const Attributes options = withAttribute(before->attributes, kActivationOption, node.op().type);
  return patch.replace(node, patch.rebuild(*before, before->inputList(), options));
}

bool isPlainFloats(const Value* value) {
  return value->constant() && value->element() == ElementType::Float32 && !value->type.quantization;
}

/// Of a MUL or ADD by finite numbers that vary along the last axis alone, and add no axis to `x`.
std::optional<Affine> affineOf(const Node& node, Value* x, const Value* constant, int64_t channels) {
  if (!isPlainFloats(constant) || !x->rank() || *constant->rank() > *x->rank()) return std::nullopt;
  const Tensor& tensor = *constant->tensor;
  if (tensor.count() != 1 && (tensor.count() != channels || tensor.dims.back() != channels)) return std::nullopt;
  // Adding -0 keeps the sign of a zero too.
  Affine affine{.input = x, .axis = -1, .shift = {-0.0}};
  const std::vector<double>& numbers = (node.is("MUL") ? affine.scale : affine.shift) = tensor.load().toDoubles();
  const bool areFinite = std::ranges::all_of(numbers, [](double number) { return std::isfinite(number); });
  return areFinite ? std::optional(affine) : std::nullopt;
}

std::optional<OutputChannels> outputChannelsOf(const Node& layer) {
  const Dims* weights = layer.input(1)->shape();
  if (!weights || weights->empty()) return std::nullopt;
  const size_t axis = layer.is("DEPTHWISE_CONV_2D") ? weights->size() - 1 : 0;
  const int64_t count = (*weights)[axis].asNumber().value_or(0);
  constexpr int64_t kMaxChannels = 1 << 22;
  if (count < 1 || count > kMaxChannels) return std::nullopt;
  Ints factorDims(weights->size(), 1);
  factorDims[axis] = count;
  return OutputChannels{-1, count, toNumbers(*weights).value_or(Ints{}), factorDims};
}

bool fuseArithmetic(const Node& node, Patch& patch) {
  const size_t side = node.input(0)->constant() ? 1 : 0;
  const Node* layer = soleProducer(node.input(side), kWeightedOperators);
  if (!layer || hasActivation(*layer) || node.output()->element() != ElementType::Float32) return false;
  const auto channels = isStoredAlike(*layer->output(), *node.output()) ? outputChannelsOf(*layer) : std::nullopt;
  const auto affine = channels ? affineOf(node, node.input(side), node.input(1 - side), channels->count) : std::nullopt;
  const Value* bias = layer->input(2);
  if (!affine || (node.is("MUL") && !isPlainFloats(layer->input(1))) ||
      (bias && (!isPlainFloats(bias) || bias->tensor->count() != channels->count))) {
    return false;
  }
  auto terms = bias ? bias->tensor->load().toDoubles() : std::vector<double>(static_cast<size_t>(channels->count));
  Values operands = operandsWithAffine(patch, *layer, *channels, *affine,
                                       {std::move(terms), ElementType::Float32, bias ? bias : node.input(1 - side)});
  if (operands.empty()) return false;
  Attributes options = layer->attributes;
  if (hasActivation(node))
    options = withAttribute(options, kActivationOption, node.attribute(kActivationOption)->value);
  return patch.replace(node, patch.rebuild(*layer, std::move(operands), std::move(options)));
}

constexpr std::array kFusionRules{
    Rule{"tflite-same-padding", Exactness::Exact,
         "A PAD before a VALID convolution is its SAME padding, where every window covers the same elements",
         "CONV_2D DEPTHWISE_CONV_2D", fusePadding},
    Rule{"tflite-fuse-activation", Exactness::Exact,
         "RELU, RELU6 or RELU_N1_TO_1 that keeps the quantization is an option of the operator before it",
         "RELU RELU6 RELU_N1_TO_1", fuseActivation},
    Rule{"tflite-fuse-arithmetic", Exactness::Rounding,
         "MUL or ADD by a float for each channel goes into the weights and bias of the layer before it", "MUL ADD",
         fuseArithmetic},
};

}  // namespace
}  // namespace tflite

constinit const Pass kTfliteFusionsPass{.name = "tflite-fusions",
                                        .summary = "Fuses pads, activations, scales and biases into TFLite's layers",
                                        .rules = tflite::kFusionRules,
                                        .dialect = "tflite"};

}  // namespace netlathe
