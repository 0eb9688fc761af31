#include <algorithm>
#include <array>
#include <optional>
#include <utility>

#include "ops/onnx/accessors.h"
#include "passes/onnx/attention/lowerings.h"
#include "passes/onnx/attention/mask.h"
#include "passes/onnx/attention/rotation.h"
#include "passes/onnx/build.h"
#include "passes/onnx/match.h"
#include "passes/onnx/pattern.h"
#include "passes/onnx/pieces.h"
#include "passes/passes.h"

namespace netlathe {
namespace onnx {
namespace {

/// Every layer reads the same table, so all of them then share one product with the signs.
bool negateTableInstead(const Node& node, Patch& patch) {
  static const Pattern kTurned("Mul(turned:Concat(Neg(second), first), table)");
  constexpr int64_t kMaxWidth = 512;
  const auto match = patch.versionOf("RotaryEmbedding") == 0 ? kTurned.match(node) : std::nullopt;
  if (!match) return false;
  const Value* turned = (*match)["turned"];
  Value* table = (*match)["table"];
  const Node& join = *turned->producer();
  if (!isFloat(turned->element()) || !turned->shape() || sameShape(table->type, turned->type)) return false;
  const bool servesAllHeads = headSize(table, kHeadAxis) == 1 && headSize(turned, kHeadAxis) > 1;
  if (!servesAllHeads && !broadcastsInto(table, turned)) return false;
  const size_t last = *turned->rank() - 1;
  const auto width = axisOf(join, 0) == last ? staticSize(turned, last) : std::nullopt;
  const auto negated = width ? staticSize((*match)["second"], last) : std::nullopt;
  if (!negated || *width > kMaxWidth) return false;
  Value* signedTable = patch.op("Mul", {table, patch.constant(rotationSigns(turned->element(), *negated, *width))});
  Value* swapped = patch.rebuild(join, {(*match)["second"], (*match)["first"]})->output();
  return patch.replace(node, patch.rebuild(node, {swapped, signedTable}));
}

/// Whether the node does the same to each column of operand 0, however many there are.
bool ignoresKeyCount(const Node& node) {
  if (node.is("Gather")) return node.input(1)->rank() == 1 && axisOf(node, 0) != kWidthAxis;
  if (node.is("Expand"))
    return node.input(1)->contents && !node.input(1)->contents->empty() && node.input(1)->contents->back() == 1;
  const auto isNumber = [](const Value* operand) { return operand->constant() && operand->tensor->count() == 1; };
  return std::ranges::all_of(node.inputs().subspan(1), isNumber);
}

/// Each layer cuts the mask to the length of its own cache. All then share what is computed before the cut.
bool cutMaskLater(const Node& node, Patch& patch) {
  const Node* cut = node.input(0)->producedBy("Slice");
  if (!cut || !ignoresKeyCount(node)) return false;
  Value* whole = cut->input(0);
  if (whole->rank() != kHeadsRank || !whole->producer() || whole->hasOneUse() || node.output()->rank() != kHeadsRank) {
    return false;
  }
  const auto slices = slicedAxes(*cut);
  if (!slices || slices->size() != 1) return false;
  const auto& [axis, start, end, step] = slices->front();
  if (axis != kWidthAxis || start != 0 || end.isNumber() || step != 1 || !isDecoder(patch)) return false;
  return patch.replace(node, patch.rebuildWith(*cut, 0, patch.rebuildWith(node, 0, whole)->output()));
}

/// A row of weights is NaN as a whole, and so is its row of results, which is shorter than a cache.
bool guardResult(const Node& node, Patch& patch) {
  Value* weights = node.input(0)->hasOneUse() ? unguardedWeights(node.input(0)) : nullptr;
  return weights && normalizesKeys(*weights->producer()) && node.input(1)->rank() == kHeadsRank && isDecoder(patch) &&
         patch.replace(node.output(), withoutNaN(patch, patch.rebuildWith(node, 0, weights)->output()));
}

/// The weights are NaN in the rows that the mask hides altogether, so the mask tells which those are.
bool guardByMask(const Node& node, Patch& patch) {
  const Node* between = node.input(0)->producer();
  Value* guarded = between && between->isAnyOf("Cast Reshape") ? between->input(0) : node.input(0);
  Value* weights = guarded->graph() == node.graph() ? unguardedWeights(guarded) : nullptr;
  const Node* softmax = weights ? weights->producer() : nullptr;
  const Node* sum = softmax ? soleProducer(softmax->input(0), "Add") : nullptr;
  if (!sum || !normalizesKeys(*softmax)) return false;
  const MaskElements elements = possibleElements(sum->input(1));
  // In half precision a score plus the lowest float may overflow.
  if (!elements.minusInfinity && sum->output()->element() == ElementType::Float32)
    return patch.replace(guarded, weights);
  if (elements.bias || elements.lowest || sum->input(1)->rank() == 0) return false;
  Value* mask = sum->input(1);
  Value* zero = patch.scalar(mask->element(), 0);
  Value* seesKey =
      patch.op("Greater", {reduce(patch, "ReduceMax", mask, {-1}, true), patch.scalar(mask->element(), -1)});
  Value* logits = patch.op("Add", {sum->input(0), patch.op("Where", {seesKey, mask, zero})});
  patch.allowMoreNodes();
  return patch.replace(guarded, patch.op("Where", {seesKey, patch.rebuildWith(*softmax, 0, logits)->output(), zero}));
}

/// Adding such a fill rounds a score away as well as Where drops it, unless the score is NaN or infinite. In
/// self-attention the same row then spoils the values, and with them the result, in either form.
bool maskByAdding(const Node& node, Patch& patch) {
  static const Pattern kWeighted("MatMul(Softmax(masked:Where(c, a, b)), v)");
  static const Pattern kScores("Product(#scale, MatMul(q, k))");
  const auto weighted = kWeighted.match(node);
  const Node* where = weighted ? (*weighted)["masked"]->producer() : nullptr;
  if (!where || where->graph() != node.graph()) return false;
  const size_t side = where->input(1)->constant() ? 2 : 1;
  Value* scores = where->input(side);
  const auto product = isOverwhelmingFill(where->input(3 - side), scores) ? kScores.match(scores) : std::nullopt;
  const Value* rows = product ? projectedRows((*weighted)["v"]) : nullptr;
  if (!rows || projectedRows((*product)["q"]) != rows || projectedRows((*product)["k"]) != rows) return false;
  Value* term = patch.rebuildWith(*where, side, patch.scalar(ElementType::Float32, 0))->output();
  // All layers then share the term.
  patch.allowMoreNodes();
  return patch.replace(where->output(), patch.op("Add", {scores, term}));
}

constexpr std::array kAttentionRules{
    Rule{"fuse-rotary-embedding", Exactness::Rounding,
         "Pairs (a, b) that become (a * cos - b * sin, b * cos + a * sin) are RotaryEmbedding, as halves or as "
         "neighbours",
         "Add Concat Reshape", fuseRotation},
    Rule{"partial-rotary-embedding", Exactness::Exact,
         "RotaryEmbedding of the front of each head, joined with the rest, is one of the whole head", "Concat",
         widenRotation},
    Rule{"rotary-signs", Exactness::Exact,
         "Where the opset lacks RotaryEmbedding, that Neg moves into the smaller table", "Mul", negateTableInstead},
    waiting({"fuse-cached-attention", Exactness::Rounding, "Attention takes in the Concats that extend its cache",
             "MatMul Reshape", fuseCachedAttention}),
    waiting({"fuse-attention", Exactness::Rounding,
             "MatMul(Softmax(s * MatMul(q, Transpose(k)) + mask), v) is Attention, also with grouped heads or a cap",
             "MatMul Reshape", fuseAttention}),
    waiting({"scale-rotary-tables", Exactness::Rounding,
             "The scale of a decoder's attention moves into the rotary tables of its queries, which all layers share",
             "Attention com.microsoft.MultiHeadAttention", scaleRotaryTables}),
    Rule{.name = "scale-queries",
         .exactness = Exactness::Rounding,
         .identity = "Without such tables, that scale is a Mul of the queries; it adds a node",
         .operators = "Attention com.microsoft.MultiHeadAttention",
         .apply = scaleQueries,
         .onRequest = true,
         .waits = true},
    Rule{"cut-mask-later", Exactness::Exact,
         "A decoder's mask is converted, scaled or repeated once, before each layer cuts it to the length of its cache",
         "Where Mul Div Max Expand Gather", cutMaskLater},
    Rule{.name = "guard-result",
         .exactness = Exactness::Rounding,
         .identity = "In a decoder, the 0 for weights that are NaN moves behind their product with the values",
         .operators = "MatMul",
         .apply = guardResult,
         .onRequest = true,
         .waits = true},
    Rule{.name = "guard-by-mask",
         .exactness = Exactness::Rounding,
         .identity =
             "A mask of a few numbers tells without IsNaN which rows of weights become 0, if any; it may add nodes",
         .operators = "MatMul",
         .apply = guardByMask,
         .onRequest = true,
         .waits = true},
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
