#include "passes/onnx/attention/description.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "passes/onnx/build.h"
#include "passes/onnx/match.h"
#include "passes/onnx/pattern.h"
#include "passes/permutation.h"

namespace netlathe::onnx {
namespace {

/// What lies between the first product and the Softmax.
struct Logits {
  HeadProduct product;
  double cap = 0;
  std::vector<MaskStep> masks;
};

bool isOnlyReadHere(const Value* value) {
  return value->hasOneUse() && value->uses()[0].node->graph() == value->graph();
}

/// Looks through a Cast between half and single precision.
Value* beforeFloatCast(Value* value, ElementType from) {
  const Node* cast = soleProducer(value, "Cast");
  return cast && cast->input(0)->element() == from ? cast->input(0) : value;
}

Value* withoutFactors(Value* value, double& scale) {
  constexpr int kMostFactors = 3;
  for (int count = 0; count < kMostFactors && isOnlyReadHere(value); ++count) {
    Value* operand = withoutFactor(value, scale);
    if (!operand) break;
    value = operand;
  }
  return value;
}

std::optional<Logits> matchScores(Value* value) {
  double scale = 1;
  double cap = 0;
  value = withoutFactors(value, scale);
  if (const Node* tanh = soleProducer(value, "Tanh")) {
    cap = scale;
    value = withoutFactors(tanh->input(0), scale);
  }
  auto product = isOnlyReadHere(value) && cap >= 0 ? matchHeadProduct(value, true) : std::nullopt;
  if (!product) return std::nullopt;
  product->scale *= scale;
  return Logits{std::move(*product), cap, {}};
}

std::optional<Logits> matchLogits(Value* value, int stepsLeft) {
  if (auto logits = matchScores(value)) return logits;
  const Node* node = isOnlyReadHere(value) && stepsLeft > 0 ? value->producer() : nullptr;
  double factor = 1;
  const Value* unscaled = node ? withoutFactor(value, factor) : nullptr;
  if (!node || !(unscaled || node->isAnyOf("Add Where") || (node->is("Max") && node->inputs().size() == 2))) {
    return std::nullopt;
  }
  const size_t first = node->is("Where") ? 1 : 0;
  for (size_t side = first; side < first + 2; ++side) {
    Value* scores = node->input(side);
    const Value* other = node->input((2 * first) + 1 - side);
    if (unscaled ? scores != unscaled : !node->is("Add") && !isOverwhelmingFill(other, scores)) continue;
    auto logits = matchLogits(scores, stepsLeft - 1);
    if (!logits || factor <= 0 || (logits->masks.empty() && !node->isAnyOf("Add Where"))) continue;
    logits->product.scale *= factor;
    logits->cap *= factor;
    logits->masks.push_back({node, side});
    return logits;
  }
  return std::nullopt;
}

std::optional<Cache> cacheOf(const HeadProduct& product, const Graph* graph) {
  const Node* join = product.shared->producedBy("Concat");
  if (!join || join->graph() != graph || join->inputs().size() != 2 || axisOf(*join, 0) != kPositionAxis ||
      join->input(0)->kind() != ValueKind::Input || !product.shared->isOutput() ||
      join->input(0)->rank() != kHeadsRank || join->input(1)->rank() != kHeadsRank) {
    return std::nullopt;
  }
  Cache cache{join->input(0), join->input(1), product.shared, product.steps};
  cache.steps.push_back(cache.present);
  for (const Value* step : cache.steps) {
    const auto readsElements = [&](const Use& use) {
      return !use.node->is("Shape") && !(step == cache.present && use.node->isReturn());
    };
    if (std::ranges::count_if(step->uses(), readsElements) != 1) return std::nullopt;
  }
  return cache;
}

bool haveFittingSizes(const Attention& attention, const Dims& logits, const Patch& patch) {
  const Dims& scores = attention.scores;
  // A Concat in a branch proves nothing about its operands, so the new positions speak for a cache.
  const Dims& keys = *(attention.keyCache ? attention.keyCache->fresh : attention.keys)->shape();
  const Dims& values = *(attention.valueCache ? attention.valueCache->fresh : attention.values)->shape();
  const Dim keyCount = keys[attention.keysAreTransposed ? kWidthAxis : kPositionAxis];
  const auto arePaired = [&patch](Dim a, Dim b) {
    return a == b || (!a.isNumber() && !provablyDifferent(a, b) && isDecoder(patch));
  };
  const bool batchFits = attention.keyCache || staysWithin(patch, scores[kBatchAxis], logits[kBatchAxis]);
  const bool spansKeys = logits[kWidthAxis] == scores[kWidthAxis] || (isDecoder(patch) && scores[kWidthAxis] != 1);
  return batchFits && spansKeys && (keys[kBatchAxis] == scores[kBatchAxis] || attention.broadcastsBatch) &&
         logits[kHeadAxis] == attention.heads && !provablyDifferent(logits[kBatchAxis], scores[kBatchAxis]) &&
         staysWithin(patch, scores[kPositionAxis], logits[kPositionAxis]) &&
         arePaired(values[kBatchAxis], keys[kBatchAxis]) && arePaired(values[kPositionAxis], keyCount);
}

/// A fill drops a score that is NaN, and a term does not. Where keys and values come from the same rows as the
/// queries, such a row spoils the values too, and with them the result in either form.
bool mayAddInsteadOfFilling(const Attention& attention) {
  const auto fills = [](const MaskStep& step) { return step.node->isAnyOf("Where Max"); };
  if (std::ranges::none_of(attention.masks, fills)) return true;
  const Value* rows = projectedRows(attention.queries);
  return rows && projectedRows(attention.keyCache ? attention.keyCache->fresh : attention.keys) == rows &&
         projectedRows(attention.valueCache ? attention.valueCache->fresh : attention.values) == rows;
}

}  // namespace

bool isOverwhelmingFill(const Value* fill, const Value* scores) {
  constexpr double kLeastOverwhelming = -1e30;
  return scores->element() == ElementType::Float32 && numberBeside(fill, scores).value_or(0) <= kLeastOverwhelming;
}

bool normalizesKeys(const Node& softmax) {
  return softmax.input(0)->rank() == kHeadsRank && axisOf(softmax, softmax.version() < 13 ? 1 : -1) == kWidthAxis;
}

Value* unguardedWeights(Value* guarded) {
  static const Pattern kGuarded("Where(IsNaN(weights), 0, weights:Softmax(logits))");
  const auto match = kGuarded.match(guarded);
  return match ? (*match)["weights"] : nullptr;
}

std::optional<Attention> describeAttention(const Node& node, const Patch& patch) {
  constexpr int kMostMaskSteps = 4;
  const auto weighted = matchHeadProduct(node.output(), false);
  if (!weighted || weighted->isTransposed || !isOnlyReadHere(weighted->rows)) return std::nullopt;
  const ElementType type = node.output()->element();
  Value* weights = beforeFloatCast(weighted->rows, ElementType::Float32);
  Value* unguarded = isOnlyReadHere(weights) ? unguardedWeights(weights) : nullptr;
  const Node* softmax = unguarded ? unguarded->producer() : soleProducer(weights, "Softmax");
  if (!softmax || !normalizesKeys(*softmax)) return std::nullopt;
  auto logits = matchLogits(beforeFloatCast(softmax->input(0), type), kMostMaskSteps);
  if (!logits || logits->product.groups != weighted->groups) return std::nullopt;
  const HeadProduct& product = logits->product;
  const Dims& queries = *product.rows->shape();
  const size_t keyAxis = product.isTransposed ? kPositionAxis : kWidthAxis;
  Attention attention{
      .result = node.output(),
      .queries = product.rows,
      .keys = product.shared,
      .values = weighted->shared,
      .keysAreTransposed = !product.isTransposed,
      .heads = headSize(product.rows, kHeadAxis),
      .groups = product.groups,
      .width = headSize(product.rows, kWidthAxis),
      .valueWidth = headSize(weighted->shared, kWidthAxis),
      .scores = {queries[kBatchAxis], queries[kHeadAxis], queries[kPositionAxis], (*product.shared->shape())[keyAxis]},
      .scale = static_cast<float>(product.scale),
      .cap = static_cast<float>(logits->cap),
      .masks = std::move(logits->masks),
      .zeroesNaN = unguarded != nullptr,
      .widensSoftmax = weights->element() != type,
      .keyCache = product.isTransposed ? cacheOf(product, node.graph()) : std::nullopt,
      .valueCache = cacheOf(*weighted, node.graph())};
  if (!attention.keyCache || !attention.valueCache) attention.keyCache = attention.valueCache = std::nullopt;
  const Dim sequences = (*attention.keys->shape())[kBatchAxis];
  if (!attention.keyCache && sequences != queries[kBatchAxis] && isDecoder(patch)) {
    attention.broadcastsBatch = true;
    attention.scores[kBatchAxis] = broadcast(queries[kBatchAxis], sequences);
  }
  const bool isOrdinary = attention.queries->element() == type && attention.width > 0 && attention.valueWidth > 0 &&
                          headSize(attention.keys, kPositionAxis + kWidthAxis - keyAxis) == attention.width &&
                          std::isnormal(attention.scale) && attention.scale > 0;
  if (!isOrdinary || !haveFittingSizes(attention, *softmax->input(0)->shape(), patch) ||
      !mayAddInsteadOfFilling(attention)) {
    return std::nullopt;
  }
  return attention;
}

Value* untransposedKeys(Patch& patch, const Attention& attention) {
  if (!attention.keysAreTransposed) return attention.keys;
  const auto earlier = permutationOf(attention.keys->producer());
  Ints permutation = earlier.value_or(axisRange(0, kHeadsRank));
  std::swap(permutation[kPositionAxis], permutation[kWidthAxis]);
  return transpose(patch, earlier ? attention.keys->producer()->input(0) : attention.keys, permutation);
}

Value* withoutNaN(Patch& patch, Value* x) {
  return patch.op("Where", {patch.op("IsNaN", {x}), patch.scalar(x->element(), 0), x});
}

bool replaceAttention(Patch& patch, const Attention& attention, const Node& fused) {
  // Reshapes and Transposes cancel with those around the attention, and the layers share what the mask needs.
  patch.allowMoreNodes();
  if (fused.outputs().size() > 1) {
    size_t result = 1;
    for (const Cache& cache : {*attention.keyCache, *attention.valueCache}) {
      // The mask is often cut to the length of the present keys, which the operator now gives only after reading it.
      if (!readSizesFrom(patch, cache.steps, {cache.past, cache.fresh})) return false;
      patch.replace(cache.present, fused.output(result++));
    }
  }
  // A row of weights that are NaN gives a row of results that are. Some runtimes give zeros by themselves.
  Value* result = attention.zeroesNaN ? withoutNaN(patch, fused.output()) : fused.output();
  if (result->rank() != kHeadsRank) result = splitHeads(patch, result, attention.heads, attention.valueWidth);
  return patch.replace(attention.result, attention.unfolded ? attention.unfolded(result) : result);
}

}  // namespace netlathe::onnx
