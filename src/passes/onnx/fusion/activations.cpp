#include <algorithm>
#include <array>
#include <cmath>
#include <optional>

#include "passes/onnx/clamp.h"
#include "passes/onnx/formulas.h"
#include "passes/onnx/match.h"
#include "passes/onnx/pattern.h"
#include "passes/passes.h"

namespace netlathe {
namespace onnx {
namespace {

/// Null if a runtime would lack the kernel.
Value* activation(Patch& patch, std::string_view type, Value* x, Attributes attributes = {}) {
  const bool runs = x && isFloat(x->element()) && mayMake(patch, type, x->element());
  return runs ? patch.op(type, {x}, std::move(attributes)) : nullptr;
}

bool fuseSigmoid(const Node& node, Patch& patch) {
  static const Pattern kSigmoid(
      "Reciprocal(Add(1, Exp(Neg(x) | Mul(x, -1)))) | Div(1, Add(1, Exp(Neg(x) | Mul(x, -1))))");
  static const Pattern kGated("Div(y, Add(1, Exp(Neg(x) | Mul(x, -1))))");
  return rewrite(node, patch, kSigmoid, "Sigmoid(x)") || rewrite(node, patch, kGated, "Mul(y, Sigmoid(x))");
}

/// Clip(a * x + b, 0, height) = height * HardSigmoid(x).
struct HardGate {
  Value* x;
  double alpha;
  double beta;
  double height;

  Value* build(Patch& patch) const {
    return activation(patch, "HardSigmoid", x,
                      {{"alpha", static_cast<float>(alpha)}, {"beta", static_cast<float>(beta)}});
  }
  /// `y` times the HardSigmoid.
  Value* buildTimes(Patch& patch, Value* y) const {
    const bool isSwish = y == x && beta == 0.5 && isRoundingOf(alpha, 1.0 / 6, x->element());
    if (Value* swish = isSwish ? activation(patch, "HardSwish", x) : nullptr) return swish;
    Value* gate = build(patch);
    return gate ? patch.op("Mul", {y, gate}) : nullptr;
  }
};

std::optional<HardGate> hardGateOf(const Value* gate, const Value* gated = nullptr) {
  static const Pattern kLine("Add(Mul(x, #a) | Div(x, #d) | x, #b)");
  const Node& node = *gate->producer();
  if (node.is("HardSigmoid")) {
    return HardGate{node.input(0), node.floatAttribute("alpha", 0.2F), node.floatAttribute("beta", 0.5F), 1};
  }
  const auto clamp = matchClamp(&node);
  if (!clamp || clamp->low != 0 || clamp->high < 0x1p-10 || clamp->high > 0x1p10) return std::nullopt;
  const double height = clamp->high;
  const auto line = clamp->input != gated && clamp->input->hasOneUse() ? kLine.match(clamp->input) : std::nullopt;
  if (!line) return HardGate{clamp->input, 1 / height, 0, height};
  const HardGate found{(*line)["x"], line->number("a", 1) / line->number("d", 1) / height, line->number("b") / height,
                       height};
  return std::isnormal(static_cast<float>(found.alpha)) && std::isfinite(static_cast<float>(found.beta))
             ? std::optional(found)
             : std::nullopt;
}

bool fuseHardSigmoid(const Node& node, Patch& patch) {
  static const Pattern kScaled("Product(#k, gate:Clip(z, ...))");
  const auto match = kScaled.match(node);
  const auto gate = match ? hardGateOf((*match)["gate"]) : std::nullopt;
  if (!gate || !isRoundingOf(match->number("k") * gate->height, 1, node.output()->element())) return false;
  patch.requireFewerNodes();
  return patch.replace(node.output(), gate->build(patch));
}

bool fuseHardSwish(const Node& node, Patch& patch) {
  static const Pattern kGated("Product(#k, y, gate:Clip(z, ...) | gate:HardSigmoid(z))");
  const auto match = kGated.match(node);
  const auto gate = match ? hardGateOf((*match)["gate"], (*match)["y"]) : std::nullopt;
  if (!gate) return false;
  patch.requireFewerNodes();
  return replaceScaled(node, patch, gate->buildTimes(patch, (*match)["y"]), match->number("k") * gate->height);
}

bool fuseLeakyRelu(const Node& node, Patch& patch) {
  static const Pattern kLeaky(
      "Max(x, Mul(x, #a)) | Where(Greater(x, 0) | GreaterOrEqual(x, 0), x, Mul(x, #a)) | "
      "Where(Less(x, 0) | LessOrEqual(x, 0), Mul(x, #a), x) | Sub(Relu(x), Mul(Relu(Neg(x)), #a))");
  const auto match = kLeaky.match(node);
  const double alpha = match ? match->number("a") : 0;
  if (!match || (node.is("Max") && (alpha <= 0 || alpha > 1))) return false;
  return patch.replace(node.output(),
                       activation(patch, "LeakyRelu", (*match)["x"], {{"alpha", static_cast<float>(alpha)}}));
}

bool fuseSoftplus(const Node& node, Patch& patch) {
  static const Pattern kSoftplus("Log(Add(1, Exp(x)))");
  return rewrite(node, patch, kSoftplus, "Softplus(x)");
}

bool fuseMish(const Node& node, Patch& patch) {
  static const Pattern kMish("Mul(x, Tanh(Softplus(x)))");
  return rewrite(node, patch, kMish, "Mish(x)");
}

bool fuseSwish(const Node& node, Patch& patch) {
  // ONNX Runtime expands Swish from its definition, and finds that only in the opset that brought it.
  const auto match = patch.model().opsetVersion() == patch.versionOf("Swish") ? matchSwish(node) : std::nullopt;
  return match && patch.replace(node.output(), activation(patch, "Swish", (*match)["x"],
                                                          {{"alpha", static_cast<float>(match->number("a", 1))}}));
}

bool fuseGelu(const Node& node, Patch& patch) {
  const auto gelu = matchGelu(node);
  if (!gelu) return false;
  const Attributes attributes = gelu->usesTanh ? Attributes{{"approximate", std::string("tanh")}} : Attributes{};
  return replaceScaled(node, patch, activation(patch, "Gelu", gelu->x, attributes), gelu->factor);
}

bool fuseSoftmax(const Node& node, Patch& patch) {
  static const Pattern kSoftmax("Div(e:Exp(Sub(x, max:ReduceMax(x, ...)) | x), sum:ReduceSum(e, ...))");
  const auto match = kSoftmax.match(node);
  const auto axes = match ? keptAxes((*match)["sum"]) : std::nullopt;
  if (!axes || axes->size() != 1 || ((*match)["max"] && keptAxes((*match)["max"]) != axes)) return false;
  Value* x = (*match)["x"];
  // Before version 13, Softmax spans all axes from the one that it names.
  if (patch.versionOf("Softmax") < 13 && x->rank() != static_cast<size_t>((*axes)[0]) + 1) return false;
  return patch.replace(node.output(), activation(patch, "Softmax", x, {{"axis", (*axes)[0]}}));
}

constexpr std::array kActivationRules{
    Rule{"fuse-sigmoid", Exactness::Rounding, "1 / (1 + Exp(-x)) = Sigmoid(x)", "Div Reciprocal", fuseSigmoid},
    Rule{"fuse-hard-sigmoid", Exactness::Rounding, "Clip(a * x + b, 0, h) / h is a HardSigmoid of x", "Mul Div Clip",
         fuseHardSigmoid},
    Rule{"fuse-hard-swish", Exactness::Rounding,
         "x * Clip(x + 3, 0, 6) / 6 = HardSwish(x), or x * HardSigmoid(x) before opset 14", "Mul Div", fuseHardSwish},
    Rule{"fuse-leaky-relu", Exactness::Rounding, "x where it is positive, and a * x elsewhere, is LeakyRelu(x)",
         "Max Where Sub", fuseLeakyRelu},
    Rule{"fuse-softplus", Exactness::Rounding, "Log(1 + Exp(x)) = Softplus(x)", "Log", fuseSoftplus},
    Rule{"fuse-mish", Exactness::Rounding, "x * Tanh(Softplus(x)) = Mish(x)", "Mul", fuseMish},
    // ONNX Runtime has no kernel for it, and runs its definition at half the speed.
    Rule{.name = "fuse-swish",
         .exactness = Exactness::Rounding,
         .identity = "x * Sigmoid(a * x) = Swish(x)",
         .operators = "Mul",
         .apply = fuseSwish,
         .onRequest = true},
    Rule{"fuse-gelu", Exactness::Rounding, "x * (1 + Erf(x / sqrt(2))) / 2 = Gelu(x), and so for its form with Tanh",
         "Mul Div", fuseGelu},
    Rule{"fuse-softmax", Exactness::Rounding, "Exp(x - max) divided by its sum along one axis is Softmax(x)", "Div",
         fuseSoftmax},
};

}  // namespace
}  // namespace onnx

constinit const Pass kActivationsPass{.name = "activations",
                                      .summary = "Replaces the arithmetic of an activation by its operator",
                                      .rules = onnx::kActivationRules,
                                      .dialect = "onnx"};

}  // namespace netlathe
