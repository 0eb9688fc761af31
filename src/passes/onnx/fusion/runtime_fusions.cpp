// The fused operators that ONNX Runtime has in the domain com.microsoft.

#include <algorithm>
#include <array>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "passes/onnx/attention/lowerings.h"
#include "passes/onnx/formulas.h"
#include "passes/onnx/match.h"
#include "passes/onnx/vendor.h"
#include "passes/passes.h"
#include "rewrite/rewriter.h"

namespace netlathe {
namespace onnx {
namespace {

constexpr std::string_view kSkipNorm = "SkipLayerNormalization";
constexpr std::string_view kSkipRmsNorm = "SkipSimplifiedLayerNormalization";
/// The result of those two that holds the sum.
constexpr size_t kSumResult = 3;

/// Whether `row` is a constant with one element for each position of the last axis of `x`.
bool isRowOf(const Value* row, const Value* x) {
  return row->constant() && row->rank() == 1 && x->rank() >= 1 && (*row->shape())[0] == x->shape()->back();
}

/// Whether more than the short formula that ends in `last` may read `x`.
bool isReadElsewhere(const Value* x, const Node& last) {
  constexpr size_t kLongestFormula = 32;
  std::vector<const Node*> inside{&last};
  const auto isInside = [&inside](const Node* node) { return std::ranges::find(inside, node) != inside.end(); };
  for (size_t index = 0; index < inside.size() && inside.size() < kLongestFormula; ++index) {
    for (const Value* operand : inside[index]->inputs()) {
      const Node* producer = operand && operand != x ? operand->producer() : nullptr;
      if (producer && !isInside(producer)) inside.push_back(producer);
    }
  }
  return !std::ranges::all_of(x->uses(), isInside, &Use::node);
}

struct Biased {
  Value* x;
  Value* bias;
};

std::optional<Biased> biasedOperand(const Value* sum, const Node& reader) {
  const Node* add = isReadElsewhere(sum, reader) ? nullptr : sum->producedBy("Add");
  for (size_t side = 0; add && side < 2; ++side) {
    if (isRowOf(add->input(side), add->input(1 - side))) return Biased{add->input(1 - side), add->input(side)};
  }
  return std::nullopt;
}

bool fuseVendorGelu(const Node& node, Patch& patch) {
  const auto gelu = patch.versionOf("Gelu") == 0 ? matchGelu(node) : std::nullopt;
  return gelu && mayFuseFor(patch, gelu->x) &&
         replaceScaled(node, patch, vendorNode(patch, gelu->usesTanh ? "FastGelu" : "Gelu", {gelu->x})->output(),
                       gelu->factor);
}

std::optional<GeluFormula> geluOfOperator(const Node& node) {
  if (!node.input(0) || node.inputs().size() != 1 || node.outputs().size() != 1) return std::nullopt;
  return GeluFormula{node.input(0), node.op().type == "FastGelu" || node.stringAttribute("approximate", "") == "tanh",
                     1};
}

bool fuseBiasGelu(const Node& node, Patch& patch) {
  const auto gelu = node.is("Mul") || node.is("Div") ? matchGelu(node) : geluOfOperator(node);
  const auto biased = gelu ? biasedOperand(gelu->x, node) : std::nullopt;
  if (!biased || !mayFuseFor(patch, biased->x)) return false;
  const Node* fused = vendorNode(patch, gelu->usesTanh ? "FastGelu" : "BiasGelu", {biased->x, biased->bias});
  return replaceScaled(node, patch, fused->output(), gelu->factor);
}

bool fuseQuickGelu(const Node& node, Patch& patch) {
  const auto match = matchSwish(node);
  return match && mayFuseFor(patch, (*match)["x"]) &&
         patch.replace(node, vendorNode(patch, "QuickGelu", {(*match)["x"]},
                                        {{"alpha", static_cast<float>(match->number("a", 1))}}));
}

/// A normalization over the last axis, with its constant scale and any bias.
struct RowNorm {
  std::string_view fused;
  Value* x;
  Value* scale;
  Value* bias;
  float epsilon;
};

std::optional<RowNorm> rowNormOfOperator(const Node& node) {
  Value* x = node.input(0);
  if (node.outputs().size() != 1 || !node.output() || x->rank() != 3 || axisOf(node, -1) != 2) return std::nullopt;
  // The operator may yet take in the scale or bias that follows.
  if (!node.input(2) && node.output()->hasOneUse()) {
    const auto [user, index] = node.output()->uses()[0];
    if ((user->is("Mul") || user->is("Add")) && user->input(1 - index)->constant()) return std::nullopt;
  }
  return RowNorm{node.is("LayerNormalization") ? kSkipNorm : kSkipRmsNorm, x, node.input(1), node.input(2),
                 node.floatAttribute("epsilon", 1e-5F)};
}

std::optional<RowNorm> rowNormOfArithmetic(const Node& node) {
  static const Pattern kScaled("Add(Mul(n:Div(p, q), g), b) | Mul(n:Div(p, q) | narrowed:Cast(n:Div(p, q)), g)");
  const auto scaled = kScaled.match(node);
  if (!scaled) return std::nullopt;
  const Node& quotient = *(*scaled)["n"]->producer();
  const auto centred = matchStandardization(quotient);
  // A layer normalization waits for its bias, which the other kind does not have.
  if (centred.has_value() != node.is("Add")) return std::nullopt;
  const auto formula = centred ? centred : matchRootMeanSquare(quotient);
  if (!formula || formula->axes != Ints{2}) return std::nullopt;
  Value* x = formula->names["x"];
  if ((*scaled)["narrowed"]) {
    // The fused operator widens half precision by itself.
    const Node* widening = x->element() == ElementType::Float32 ? x->producedBy("Cast") : nullptr;
    if (!widening) return std::nullopt;
    x = widening->input(0);
  }
  return RowNorm{centred ? kSkipNorm : kSkipRmsNorm, x, (*scaled)["g"], (*scaled)["b"],
                 static_cast<float>(formula->names.number("e"))};
}

bool fuseSkipNorm(const Node& node, Patch& patch) {
  const auto norm = node.is("Add") || node.is("Mul") ? rowNormOfArithmetic(node) : rowNormOfOperator(node);
  const Node* add = norm ? norm->x->producedBy("Add") : nullptr;
  if (!add || add->graph() != node.graph() || norm->x->rank() != 3 || !mayFuseFor(patch, norm->x) ||
      norm->epsilon < 0 || !sameShape(add->input(0)->type, add->input(1)->type) || !isRowOf(norm->scale, norm->x) ||
      (norm->bias && !isRowOf(norm->bias, norm->x)) || norm->scale->tensor->count() == 0 ||
      norm->scale->element() != norm->x->element()) {
    return false;
  }
  Values operands{add->input(0), add->input(1), norm->scale};
  if (norm->fused == kSkipNorm) operands.push_back(norm->bias);
  if (!biasedOperand(operands[0], *add)) std::swap(operands[0], operands[1]);
  if (const auto biased = biasedOperand(operands[0], *add)) {
    operands[0] = biased->x;
    operands.push_back(biased->bias);
  }
  const bool keepsSum = isReadElsewhere(norm->x, node);
  Node* fused = vendorNode(patch, norm->fused, operands, {{"epsilon", norm->epsilon}}, keepsSum ? kSumResult + 1 : 1);
  for (size_t index = 1; keepsSum && index < kSumResult; ++index) patch.omitResult(fused, index);
  return patch.replace(node.output(), fused->output()) &&
         (!keepsSum || patch.replace(norm->x, fused->output(kSumResult)));
}

/// When it loads a model, the runtime fuses an Add with the layer normalization after it, but not a Sum. On a CPU the
/// fused kernel takes up to five times as long as the two.
bool sumBeforeNorm(const Node& node, Patch& patch) {
  const auto formula = node.is("Div") ? matchStandardization(node) : std::nullopt;
  Value* x = formula ? formula->names["x"] : node.input(0);
  const Node* add = formula || !node.is("Div") ? x->producedBy("Add") : nullptr;
  return add && add->graph() == node.graph() && mayFuseFor(patch, x) && patch.versionOf("Sum") >= 8 &&
         add->input(0)->rank() == 3 && add->input(1)->rank() == 3 && !isReadElsewhere(x, node) &&
         patch.replace(x, patch.op("Sum", add->inputList()));
}

constexpr std::array kRuntimeFusionRules{
    vendorRule("ort-bias-gelu", "Mul Div Gelu com.microsoft.Gelu com.microsoft.FastGelu",
               "Gelu(x + bias) is BiasGelu, or FastGelu with a bias", fuseBiasGelu),
    vendorRule("ort-gelu", "Mul Div", "Before opset 20, the formulas of Gelu are Gelu and FastGelu", fuseVendorGelu),
    vendorRule("ort-quick-gelu", "Mul", "x * Sigmoid(a * x) = QuickGelu(x)", fuseQuickGelu),
    vendorRule("ort-skip-norm", "Add Mul LayerNormalization RMSNormalization",
               "A layer or RMS normalization of a sum is SkipLayerNormalization or its simplified form", fuseSkipNorm),
    vendorRule("ort-rotary-embedding", "Add Concat Reshape",
               "Where the target or the opset lacks RotaryEmbedding, the runtime's own takes its place",
               fuseVendorRotation),
    waiting(
        vendorRule("ort-group-attention", "MatMul Reshape",
                   "Causal attention that extends a cache is GroupQueryAttention, for one new position or one sequence",
                   fuseGroupQueryAttention)),
    waiting(vendorRule("ort-cached-attention", "MatMul",
                       "Attention that extends a cache, without grouped heads or a cap, is MultiHeadAttention",
                       fuseCachedMultiHeadAttention)),
    waiting(
        vendorRule("ort-attention", "MatMul", "The same for attention that extends no cache", fuseMultiHeadAttention)),
};

constexpr std::array kRuntimeDetourRules{
    Rule{.name = "ort-sum-before-norm",
         .exactness = Exactness::Exact,
         .identity = "An Add before a layer normalization is a Sum, which does not become SkipLayerNormalization",
         .operators = "LayerNormalization Div",
         .apply = sumBeforeNorm,
         .onRequest = true},
};

}  // namespace
}  // namespace onnx

constinit const Pass kRuntimeFusionsPass{.name = "ort-fusions",
                                         .summary = "Uses the fused operators that only ONNX Runtime has",
                                         .rules = onnx::kRuntimeFusionRules,
                                         .dialect = "onnx"};

constinit const Pass kRuntimeDetoursPass{.name = "ort-detours",
                                         .summary = "Keeps ONNX Runtime from a fusion that is slow on a CPU",
                                         .rules = onnx::kRuntimeDetourRules,
                                         .dialect = "onnx"};

}  // namespace netlathe
