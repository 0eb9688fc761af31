#include <algorithm>
#include <array>
#include <optional>
#include <utility>
#include <vector>

#include "ops/onnx/accessors.h"
#include "passes/onnx/build.h"
#include "passes/onnx/formulas.h"
#include "passes/onnx/match.h"
#include "passes/onnx/pattern.h"
#include "passes/onnx/pieces.h"
#include "passes/passes.h"
#include "tensor/compare.h"
#include "tensor/recipes.h"

namespace netlathe {
namespace onnx {
namespace {

/// Whether `part` is the first or the second half of the last axis of `x`, which has twice `half` positions.
bool isHalfOf(const Value* part, const Value* x, int64_t half, size_t which) {
  const Node* node = part->producer();
  Dims sizes = *x->shape();
  sizes.back() = half;
  if (!node || node->input(0) != x || part->type.shape != sizes) return false;
  if (node->is("Split")) return node->outputs().size() == 2 && part->resultIndex() == which;
  const auto slices = node->is("Slice") ? slicedAxes(*node) : std::nullopt;
  return slices && slices->size() == 1 && (*slices)[0].step == 1 &&
         sliceSpan((*slices)[0], 2 * half).first == (which == 0 ? 0 : half);
}

/// One half of a table whose last axis holds the same numbers twice, perhaps with other axes of size 1.
Value* repeatedHalf(Patch& patch, const Value* table, int64_t half, int stepsLeft = 6) {
  if (!table->shape() || table->rank() == 0 || table->shape()->back() != 2 * half || stepsLeft == 0) return nullptr;
  const size_t last = *table->rank() - 1;
  if (table->constant()) {
    const TensorRef first = slicedTensor(table->tensor, last, 0, half);
    const TensorRef second = slicedTensor(table->tensor, last, half, 2 * half);
    return first && second && sameTensor(*first, *second) ? patch.constant(first) : nullptr;
  }
  const Node* node = table->producer();
  if (!node) return nullptr;
  if (node->is("Concat")) {
    return node->inputs().size() == 2 && node->input(0) == node->input(1) && axisOf(*node, 0) == last ? node->input(0)
                                                                                                      : nullptr;
  }
  const bool isElementwise =
      node->is("Cos") || node->is("Sin") || node->is("Cast") ||
      (node->is("Mul") && numberBeside(node->input(1), node->input(0)) && node->input(1)->rank() == 0);
  Value* source =
      isElementwise || node->has(kReshapes) ? repeatedHalf(patch, node->input(0), half, stepsLeft - 1) : nullptr;
  return source && isElementwise ? patch.rebuildWith(*node, 0, source)->output() : source;
}

/// The operator wants a row for each batch and position.
Value* rotationTable(Patch& patch, const Value* table, Value* x, int64_t half) {
  if (!broadcastsInto(table, x)) return nullptr;
  Dims sizes = *table->shape();
  sizes.insert(sizes.begin(), kHeadsRank - sizes.size(), 1);
  const Dims& heads = *x->shape();
  if (sizes[1] != 1 || sizes[2] != heads[2]) return nullptr;
  Value* rows = reshape(patch, repeatedHalf(patch, table, half), {sizes[0], sizes[2], half});
  if (!rows || sizes[0] == heads[0]) return rows;
  Value* target = sizesOf(patch, {heads[0], 1, 1}, std::array{x});
  return target ? patch.op("Expand", {rows, target}) : nullptr;
}

bool fuseRotation(const Node& node, Patch& patch) {
  static const Pattern kRotation("Add(Mul(turned:Concat(Neg(second), first), sin), Mul(x, cos))");
  const auto match = kRotation.match(node);
  if (!match || !isFloat(node.output()->element()) || !hasKernel(patch, "RotaryEmbedding", node.output()->element()))
    return false;
  const Node* source = (*match)["first"]->producer();
  Value* x = source ? source->input(0) : nullptr;
  if (!x || (x != (*match)["x"] && x != (*match)["cos"]) || x->rank() != kHeadsRank) return false;
  const int64_t width = x->shape()->back().asNumber().value_or(0);
  const int64_t half = width / 2;
  if (half <= 0 || width % 2 != 0 || !sameShape((*match)["turned"]->type, x->type) ||
      !isHalfOf((*match)["first"], x, half, 0) || !isHalfOf((*match)["second"], x, half, 1)) {
    return false;
  }
  Value* cos = rotationTable(patch, (*match)[x == (*match)["x"] ? "cos" : "x"], x, half);
  Value* sin = rotationTable(patch, (*match)["sin"], x, half);
  return cos && sin && sameShape(cos->type, sin->type) &&
         patch.replace(node.output(), patch.op("RotaryEmbedding", {x, cos, sin}));
}

/// Every layer reads the same table, so all of them then share one product with the signs.
bool negateTableInstead(const Node& node, Patch& patch) {
  static const Pattern kTurned("Mul(turned:Concat(Neg(second), first), table)");
  constexpr int64_t kMaxWidth = 512;
  const auto match = patch.versionOf("RotaryEmbedding") == 0 ? kTurned.match(node) : std::nullopt;
  if (!match) return false;
  const Value* turned = (*match)["turned"];
  Value* table = (*match)["table"];
  const Node& join = *turned->producer();
  if (!isFloat(turned->element()) || !turned->shape() || !broadcastsInto(table, turned) ||
      sameShape(table->type, turned->type))
    return false;
  const size_t last = *turned->rank() - 1;
  const auto width = axisOf(join, 0) == last ? staticSize(turned, last) : std::nullopt;
  const auto negated = width ? staticSize((*match)["second"], last) : std::nullopt;
  if (!negated || *width > kMaxWidth) return false;
  std::vector<double> signs(static_cast<size_t>(*negated), -1);
  signs.resize(static_cast<size_t>(*width), 1);
  Value* signedTable = patch.op("Mul", {table, patch.constant(Array::fromDoubles(turned->element(), {*width}, signs))});
  Value* swapped = patch.rebuild(join, {(*match)["second"], (*match)["first"]})->output();
  return patch.replace(node, patch.rebuild(node, {swapped, signedTable}));
}

bool fuseAttention(const Node& node, Patch& patch) {
  const auto formula = hasKernel(patch, "Attention", node.output()->element()) ? matchAttention(node) : std::nullopt;
  if (!formula || formula->mayBeEmpty) return false;
  // The operator broadcasts the mask only over batches and heads.
  const Value* mask = formula->mask;
  const Dims& scores = formula->scores;
  if (mask && (mask->rank() < 2 || !std::equal(scores.end() - 2, scores.end(), mask->shape()->end() - 2))) return false;
  const Values operands{formula->queries, untransposedKeys(patch, formula->transposedKeys), formula->values,
                        formula->mask};
  return patch.replace(node.output(), patch.op("Attention", operands, {{"scale", formula->scale}}));
}

/// The operand of the product with stored weights that `value` holds the results of, scaled, shifted or moved.
const Value* projectedRows(const Value* value) {
  constexpr int kLongestChain = 12;
  for (int step = 0; step < kLongestChain && value->producer(); ++step) {
    const Node& node = *value->producer();
    if (node.is("MatMul") || node.is("MatMulInteger")) return node.input(1)->constant() ? node.input(0) : nullptr;
    const bool isAffine = node.is("Add") || node.is("Mul") || node.is("Div");
    const size_t side = isAffine && !node.is("Div") && node.input(0)->constant() ? 1 : 0;
    const bool passes = isAffine ? node.input(1 - side)->constant() || node.input(1 - side)->rank() == 0
                                 : node.has(kReshapes) || node.is("Transpose") || node.is("Split") || node.is("Cast");
    if (!passes) return nullptr;
    value = node.input(side);
  }
  return nullptr;
}

/// Adding such a fill rounds a score away as well as Where drops it, unless the score is NaN or infinite. In
/// self-attention the same row then spoils the values, and with them the result, in either form.
bool maskByAdding(const Node& node, Patch& patch) {
  static const Pattern kWeighted("MatMul(Softmax(masked:Where(c, a, b)), v)");
  static const Pattern kScores("Product(#scale, MatMul(q, k))");
  constexpr double kLeastOverwhelming = -1e30;
  const auto weighted = node.output()->element() == ElementType::Float32 ? kWeighted.match(node) : std::nullopt;
  const Node* where = weighted ? (*weighted)["masked"]->producer() : nullptr;
  if (!where || where->graph() != node.graph()) return false;
  const size_t side = where->input(1)->constant() ? 2 : 1;
  Value* scores = where->input(side);
  const bool overwhelms = numberBeside(where->input(3 - side), scores).value_or(0) <= kLeastOverwhelming;
  const auto product = overwhelms ? kScores.match(scores) : std::nullopt;
  const Value* rows = product ? projectedRows((*weighted)["v"]) : nullptr;
  if (!rows || projectedRows((*product)["q"]) != rows || projectedRows((*product)["k"]) != rows) return false;
  Value* term = patch.rebuildWith(*where, side, patch.scalar(ElementType::Float32, 0))->output();
  // All layers then share the term.
  patch.allowMoreNodes();
  return patch.replace(where->output(), patch.op("Add", {scores, term}));
}

constexpr std::array kAttentionRules{
    Rule{"fuse-rotary-embedding", Exactness::Rounding,
         "x * cos + Concat(-second half, first half) * sin is RotaryEmbedding, if both tables repeat one half", "Add",
         fuseRotation},
    Rule{"rotary-signs", Exactness::Exact,
         "Where the opset lacks RotaryEmbedding, that Neg moves into the smaller table", "Mul", negateTableInstead},
    Rule{"fuse-attention", Exactness::Rounding, "MatMul(Softmax(s * MatMul(q, Transpose(k)) + mask), v) is Attention",
         "MatMul", fuseAttention},
    Rule{.name = "mask-as-term",
         .exactness = Exactness::Rounding,
         .identity = "In self-attention, Where(c, fill, scores) = scores + Where(c, fill, 0) for a fill of -1e30 or "
                     "less, which rounds any score below 1e22 away; it adds a node",
         .operators = "MatMul",
         .apply = maskByAdding,
         .onRequest = true},
};

}  // namespace
}  // namespace onnx

constinit const Pass kAttentionPass{.name = "attention",
                                    .summary = "Replaces the arithmetic of attention by its operators",
                                    .rules = onnx::kAttentionRules,
                                    .dialect = "onnx"};

}  // namespace netlathe
