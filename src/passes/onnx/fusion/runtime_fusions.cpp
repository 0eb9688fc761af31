// The fused operators that ONNX Runtime has in the domain com.microsoft.

#include <algorithm>
#include <array>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "ir/traversal.h"
#include "ops/onnx/dialect.h"
#include "passes/onnx/build.h"
#include "passes/onnx/formulas.h"
#include "passes/onnx/match.h"
#include "passes/passes.h"
#include "rewrite/rewriter.h"

namespace netlathe {
namespace onnx {
namespace {

constexpr std::string_view kSkipNorm = "SkipLayerNormalization";
constexpr std::string_view kSkipRmsNorm = "SkipSimplifiedLayerNormalization";
/// The result of those two that holds the sum.
constexpr size_t kSumResult = 3;

/// A function's body has imports of its own.
bool mayFuseFor(const Patch& patch, const Value* x) {
  return (x->element() == ElementType::Float32 || x->element() == ElementType::Float16) && !patch.scope();
}

Node* vendorNode(Patch& patch, std::string_view type, Values inputs, Attributes attributes = {}, size_t results = 1) {
  patch.import({std::string(kMicrosoftDomain), 1});
  return patch.node(patch.model().findOperator(kMicrosoftDomain, type), std::move(inputs), results,
                    std::move(attributes));
}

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
  static const Pattern kScaled("Add(Mul(n:Div(p, q), g), b) | Mul(n:Div(p, q), g)");
  const auto scaled = kScaled.match(node);
  if (!scaled) return std::nullopt;
  const Node& quotient = *(*scaled)["n"]->producer();
  const auto centred = matchStandardization(quotient);
  // A layer normalization waits for its bias, which the other kind does not have.
  if (centred.has_value() != node.is("Add")) return std::nullopt;
  const auto formula = centred ? centred : matchRootMeanSquare(quotient);
  if (!formula || formula->axes != Ints{2}) return std::nullopt;
  return RowNorm{centred ? kSkipNorm : kSkipRmsNorm, formula->names["x"], (*scaled)["g"], (*scaled)["b"],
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

/// From batch, head, position and width to batch, position and all heads side by side.
Value* joinedHeads(Patch& patch, Value* heads) {
  const Dims& sizes = *heads->shape();
  const int64_t width = sizes[1].number() * sizes[3].number();
  return patch.op("Reshape", {transpose(patch, heads, {0, 2, 1, 3}), patch.ints({0, 0, width})});
}

/// The operator wants rank 4, with a row for each position.
Value* attentionBias(Patch& patch, const AttentionFormula& formula) {
  Value* mask = formula.mask;
  Ints added;
  while (added.size() + *mask->rank() < kHeadsRank) added.push_back(std::ssize(added));
  if (!added.empty()) mask = unsqueeze(patch, mask, added);
  const Dims rows{formula.scores[2], formula.scores[3]};
  if (!mask || !mask->shape() || std::equal(rows.begin(), rows.end(), mask->shape()->begin() + 2)) return mask;
  Value* target = sizesOf(patch, rows, std::array{formula.queries, formula.values, formula.transposedKeys});
  return target ? patch.op("Expand", {mask, target}) : nullptr;
}

bool fuseMultiHeadAttention(const Node& node, Patch& patch) {
  const auto formula = matchAttention(node);
  if (!formula || !mayFuseFor(patch, formula->queries)) return false;
  const int64_t heads = formula->scores[1].asNumber().value_or(0);
  const int64_t width = formula->values->shape()->back().asNumber().value_or(0);
  if (heads <= 0 || width <= 0 || heads > INT16_MAX || width > INT16_MAX ||
      formula->queries->shape()->back() != width) {
    return false;
  }
  Value* bias = formula->mask ? attentionBias(patch, *formula) : nullptr;
  Value* keys = untransposedKeys(patch, formula->transposedKeys);
  if ((formula->mask && !bias) || !keys || !keys->shape() || keys->shape()->back() != width) return false;
  // Keys and values may stay split into heads, which saves moving those of a cache.
  const bool joins = formula->values->producedBy("Transpose") != nullptr;
  const Values operands{joinedHeads(patch, formula->queries),
                        joins ? joinedHeads(patch, keys) : keys,
                        joins ? joinedHeads(patch, formula->values) : formula->values,
                        nullptr,
                        nullptr,
                        bias};
  Value* joined =
      vendorNode(patch, "MultiHeadAttention", operands, {{"num_heads", heads}, {"scale", formula->scale}})->output();
  // The new Reshapes and Transposes cancel with those around the attention.
  patch.allowMoreNodes();
  Value* split = patch.op("Reshape", {joined, patch.ints({0, 0, heads, width})});
  return patch.replace(node.output(), transpose(patch, split, {0, 2, 1, 3}));
}

constexpr Rule vendorRule(std::string_view name, std::string_view operators, std::string_view identity,
                          bool (*apply)(const Node&, Patch&)) {
  return {name, Exactness::Rounding, identity, operators, apply, 0, true};
}

constexpr std::array kRuntimeFusionRules{
    vendorRule("ort-bias-gelu", "Mul Div Gelu com.microsoft.Gelu com.microsoft.FastGelu",
               "Gelu(x + bias) is BiasGelu, or FastGelu with a bias", fuseBiasGelu),
    vendorRule("ort-gelu", "Mul Div", "Before opset 20, the formulas of Gelu are Gelu and FastGelu", fuseVendorGelu),
    vendorRule("ort-quick-gelu", "Mul", "x * Sigmoid(a * x) = QuickGelu(x)", fuseQuickGelu),
    vendorRule("ort-skip-norm", "Add Mul LayerNormalization RMSNormalization",
               "A layer or RMS normalization of a sum is SkipLayerNormalization or its simplified form", fuseSkipNorm),
    vendorRule("ort-attention", "MatMul", "Attention with a known number and width of heads is MultiHeadAttention",
               fuseMultiHeadAttention),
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
