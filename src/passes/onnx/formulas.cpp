#include "passes/onnx/formulas.h"

#include <cmath>
#include <string>

#include "base/text.h"
#include "passes/onnx/match.h"

namespace netlathe::onnx {
namespace {

/// As PyTorch, Flax and Keras write it.
std::string standardizationText() {
  const std::string mean = "m:ReduceMean(x, ...)";
  const std::string centred = "d:Sub(x, " + mean + ")";
  const std::string moments = "Sub(v:ReduceMean(Mul(x, x) | Pow(x, 2), ...), Mul(m, m) | Pow(m, 2))";
  const std::string deviation = cat("Sqrt(Add(v:ReduceMean(Mul(d:Sub(x, m), d) | Pow(d:Sub(x, m), 2), ...) | ", moments,
                                    " | Relu(", moments, "), #e))");
  return cat("Div(", centred, ", ", deviation, ") | Mul(", centred, ", Div(g, ", deviation, ")) | Add(Sub(b, Mul(",
             mean, ", s:Div(g, ", deviation, "))), Mul(x, s))");
}

}  // namespace

bool replaceScaled(const Node& node, Patch& patch, Value* value, double factor) {
  Value* result = node.output();
  if (!value || isRoundingOf(factor, 1, result->element())) return patch.replace(result, value);
  const Node* next = result->hasOneUse() ? result->uses()[0].node : nullptr;
  if (next && (next->is("Mul") || next->is("Div")) &&
      (numberBeside(next->input(0), result) || numberBeside(next->input(1), result))) {
    return false;
  }
  constexpr double kLargestHalf = 65504;
  patch.requireFewerNodes();
  return std::abs(factor) <= kLargestHalf && std::abs(factor) * kLargestHalf >= 1 &&
         patch.replace(result, patch.op("Mul", {value, patch.scalar(result->element(), factor)}));
}

std::optional<GeluFormula> matchGelu(const Node& node) {
  static const Pattern kGelu(
      "Product(#k, x, Add(1, Erf(Product(~0.707106781187, x))) | "
      "half:Add(0.5, Product(0.5, Erf(Product(~0.707106781187, x)))) | "
      "Add(1, tanh:Tanh(Product(~0.797884560803, Add(x, Product(~0.044715, x, x, x))) | "
      "Product(~0.797884560803, x, Add(1, Product(~0.044715, x, x))))))");
  const auto match = kGelu.match(node);
  if (!match) return std::nullopt;
  return GeluFormula{(*match)["x"], (*match)["tanh"] != nullptr, match->number("k") * ((*match)["half"] ? 1 : 2)};
}

std::optional<Match> matchSwish(const Node& node) {
  static const Pattern kSwish("Mul(x, Sigmoid(x | Mul(x, #a)))");
  return kSwish.match(node);
}

std::optional<NormalizationFormula> matchStandardization(const Node& node) {
  static const std::string kText = standardizationText();
  static const Pattern kStandardized(kText);
  const auto match = kStandardized.match(node);
  const auto axes = match ? keptAxes((*match)["m"]) : std::nullopt;
  if (!axes || keptAxes((*match)["v"]) != axes) return std::nullopt;
  return NormalizationFormula{*match, *axes};
}

std::optional<NormalizationFormula> matchRootMeanSquare(const Node& node) {
  static const Pattern kNormalized("Div(x, Sqrt(Add(v:ReduceMean(Mul(x, x) | Pow(x, 2), ...), #e)))");
  const auto match = kNormalized.match(node);
  const auto axes = match ? keptAxes((*match)["v"]) : std::nullopt;
  if (!axes) return std::nullopt;
  return NormalizationFormula{*match, *axes};
}

}  // namespace netlathe::onnx
