#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <limits>
#include <numbers>

#include "kernels/elementwise.h"
#include "kernels/math.h"
#include "ops/onnx/elementwise_rules.h"
#include "ops/onnx/families.h"
#include "ops/onnx/shape_rules.h"

namespace netlathe::onnx {
namespace {

using Activation = std::function<double(double)>;

/// `kMake` reads an activation's attributes.
template <Activation (*kMake)(const Node&)>
void evaluateActivation(EvalContext& context) {
  mapFloats(context, kMake(context.node()));
}

/// The activation of operand 0, times operand 1.
void gateBy(EvalContext& context, const Activation& activation) {
  const Array& gate = context.input(0);
  if (gate.dims() != context.input(1).dims()) decline("its operands differ in shape");
  context.setOutput(
      0, zipDoubles(gate, context.input(1), gate.type(), [&](double a, double b) { return activation(a) * b; }));
}

template <Activation (*kMake)(const Node&)>
void evaluateGated(EvalContext& context) {
  gateBy(context, kMake(context.node()));
}

Activation celuOf(const Node& node) {
  const double alpha = node.floatAttribute("alpha", 1);
  if (!(alpha > 0)) decline("alpha is not positive");
  return [=](double x) { return x < 0 ? alpha * math::expm1(x / alpha) : x; };
}

Activation scaledElu(double alpha, double gamma) {
  return [=](double x) { return gamma * (x < 0 ? alpha * math::expm1(x) : x); };
}

Activation eluOf(const Node& node) { return scaledElu(node.floatAttribute("alpha", 1), 1); }

Activation seluOf(const Node& node) {
  return scaledElu(node.floatAttribute("alpha", 1.6732632F), node.floatAttribute("gamma", 1.050701F));
}

double exactGelu(double x) { return 0.5 * x * math::erfc(-x / std::numbers::sqrt2); }

double tanhGelu(double x) {
  return x * math::sigmoid(2 * std::numbers::sqrt2 * std::numbers::inv_sqrtpi * (x + (0.044715 * x * x * x)));
}

Activation geluOf(const Node& node) {
  const std::string_view approximation = node.stringAttribute("approximate", "none");
  if (approximation != "none" && approximation != "tanh") decline("unknown approximation ", quote(approximation));
  return approximation == "none" ? exactGelu : tanhGelu;
}

Activation hardSigmoidOf(const Node& node) {
  const double alpha = node.floatAttribute("alpha", 0.2F);
  const double beta = node.floatAttribute("beta", 0.5F);
  return [=](double x) { return std::clamp((alpha * x) + beta, 0.0, 1.0); };
}

Activation leakyReluOf(const Node& node) {
  return [alpha = node.floatAttribute("alpha", 0.01F)](double x) { return x < 0 ? alpha * x : x; };
}

Activation swishOf(const Node& node) {
  return [alpha = node.floatAttribute("alpha", 1)](double x) { return x * math::sigmoid(alpha * x); };
}

Activation thresholdedReluOf(const Node& node) {
  return [alpha = node.floatAttribute("alpha", 1)](double x) { return x > alpha ? x : 0; };
}

double hardSwish(double x) { return x * std::clamp((x / 6) + 0.5, 0.0, 1.0); }
double mish(double x) { return x * math::tanh(math::softplus(x)); }
double softsign(double x) { return x / (1 + std::abs(x)); }

void evaluateShrink(EvalContext& context) {
  const double bias = context.node().floatAttribute("bias", 0);
  const double threshold = context.node().floatAttribute("lambd", 0.5F);
  const Array& input = context.input(0);
  context.setOutput(0, mapDoubles(input, input.type(), [&](double x) {
                      double shrunk = x > threshold ? x - bias : 0;
                      if (x < -threshold) shrunk = x + bias;
                      if (isFloat(input.type())) return shrunk;
                      if (std::abs(x) + std::abs(bias) > 0x1p24)
                        decline("runtimes differ on integers that an f32 cannot hold");
                      return requireExactInteger(input.type(), shrunk);
                    }));
}

void inferRelu(InferContext& context) {
  inferSameAsInput(context);
  mapContents(context, [](Dim x) { return maximum(x, 0); });
}

void evaluateRelu(EvalContext& context) {
  const Array& input = context.input(0);
  if (isFloat(input.type())) return mapFloats(context, [](double x) { return x < 0 ? 0 : x; });
  context.setOutput(0, mapInts(input, input.type(), [](int64_t x) { return std::max<int64_t>(x, 0); }));
}

void inferClip(InferContext& context) {
  inferSameAsInput(context);
  const auto bound = [&](size_t index) {
    const Dims* contents = context.contents(index);
    return contents && contents->size() == 1 ? contents->front() : Dim::unknown();
  };
  mapContents(context, [&](Dim x) {
    if (context.input(1)) x = maximum(x, bound(1));
    return context.input(2) ? minimum(x, bound(2)) : x;
  });
}

const Array* clipBound(const EvalContext& context, size_t index) {
  const Array* bound = context.optionalInput(index);
  if (bound && bound->count() != 1) decline("a bound is not a scalar");
  return bound;
}

void clipFloats(EvalContext& context, const Array* lowest, const Array* highest) {
  const Node& node = context.node();
  const bool hasAttributes = node.version() < 11;
  const float largest = hasAttributes ? std::numeric_limits<float>::max() : std::numeric_limits<float>::infinity();
  const double low = lowest ? lowest->toDoubles()[0] : node.floatAttribute("min", -largest);
  const double high = highest ? highest->toDoubles()[0] : node.floatAttribute("max", largest);
  if (std::isnan(low) || std::isnan(high)) decline("runtimes differ on a bound that is NaN");
  mapFloats(context, [&](double x) {
    const double clipped = std::min(std::max(x, low), high);
    if (std::isinf(clipped) && !hasAttributes && !(clipped < 0 ? lowest : highest)) {
      decline("runtimes differ on whether an omitted bound clips infinity");
    }
    return clipped;
  });
}

void evaluateClip(EvalContext& context) {
  const Array& input = context.input(0);
  const Array* lowest = clipBound(context, 1);
  const Array* highest = clipBound(context, 2);
  if (isFloat(input.type())) return clipFloats(context, lowest, highest);
  const int64_t low = lowest ? lowest->toInts()[0] : 0;
  const int64_t high = highest ? highest->toInts()[0] : 0;
  context.setOutput(0, mapInts(input, input.type(), [&](int64_t x) {
                      if (lowest && isLessAs(input.type(), x, low)) x = low;
                      return highest && isLessAs(input.type(), high, x) ? high : x;
                    }));
}

constexpr Traits kExactActivation = kPure | kElementwise;
constexpr Traits kInexactActivation = kExactActivation | kRoundsFreely;

constexpr auto kActivationOps = std::to_array<OpDef>({
    {"Celu", kInexactActivation, inferSameAsInput, evaluateActivation<celuOf>},
    {"Clip", kExactActivation, inferClip, evaluateClip},
    {"Elu", kInexactActivation, inferSameAsInput, evaluateActivation<eluOf>},
    {"GeGLU", kPure | kRoundsFreely, inferSameAsInput, evaluateGated<geluOf>},
    {"Gelu", kInexactActivation, inferSameAsInput, evaluateActivation<geluOf>},
    {"HardSigmoid", kInexactActivation, inferSameAsInput, evaluateActivation<hardSigmoidOf>},
    {"HardSwish", kInexactActivation, inferSameAsInput, evaluateFloats<hardSwish>},
    {"LeakyRelu", kExactActivation, inferSameAsInput, evaluateActivation<leakyReluOf>},
    {"Mish", kInexactActivation, inferSameAsInput, evaluateFloats<mish>},
    {"Relu", kExactActivation | kIdempotent, inferRelu, evaluateRelu},
    {"Selu", kInexactActivation, inferSameAsInput, evaluateActivation<seluOf>},
    {"Shrink", kInexactActivation, inferSameAsInput, evaluateShrink},
    {"Sigmoid", kInexactActivation, inferSameAsInput, evaluateFloats<math::sigmoid>},
    {"Softplus", kInexactActivation, inferSameAsInput, evaluateFloats<math::softplus>},
    {"Softsign", kInexactActivation, inferSameAsInput, evaluateFloats<softsign>},
    {"SwiGLU", kPure | kRoundsFreely, inferSameAsInput, evaluateGated<swishOf>},
    {"Swish", kInexactActivation, inferSameAsInput, evaluateActivation<swishOf>},
    {"ThresholdedRelu", kExactActivation | kCompares, inferSameAsInput, evaluateActivation<thresholdedReluOf>},
});

}  // namespace

OpDefs activationOps() { return kActivationOps; }

}  // namespace netlathe::onnx
