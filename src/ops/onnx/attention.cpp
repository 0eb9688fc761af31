#include <array>
#include <cmath>
#include <cstdint>
#include <optional>
#include <string_view>
#include <utility>

#include "kernels/linear_algebra.h"
#include "kernels/math.h"
#include "kernels/strides.h"
#include "ops/onnx/families.h"
#include "ops/onnx/layer_support.h"
#include "ops/onnx/linear_attention.h"
#include "ops/onnx/shape_rules.h"

namespace netlathe::onnx {
namespace {

/// A query, key or value is [batch, heads, length, width], or [batch, length, heads * width].
struct HeadSizes {
  Dim batch;
  Dim heads;
  Dim length;
  Dim width;
};

HeadSizes headSizesOf(const Node& node, size_t index) {
  const Value* x = node.input(index);
  const Dim batch = sizeAlong(x, 0);
  if (knownRank(x) != size_t{3}) return {batch, sizeAlong(x, 1), sizeAlong(x, 2), sizeAlong(x, 3)};
  const Dim heads = countAttribute(node, index == 0 ? "q_num_heads" : "kv_num_heads");
  return {batch, heads, sizeAlong(x, 1), floorDivide(sizeAlong(x, 2), heads)};
}

Dim attendedLength(const Node& node) {
  return headSizesOf(node, 1).length + (node.input(4) ? sizeAlong(node.input(4), 2) : Dim(0));
}

void inferAttention(InferContext& context) {
  const Node& node = context.node();
  const HeadSizes query = headSizesOf(node, 0);
  const HeadSizes key = headSizesOf(node, 1);
  const HeadSizes value = headSizesOf(node, 2);
  const Dim total = attendedLength(node);
  std::optional<Dims> dims;
  if (knownRank(node.input(0)) == size_t{3}) dims = Dims{query.batch, query.length, query.heads * value.width};
  if (knownRank(node.input(0)) == size_t{4}) dims = Dims{query.batch, query.heads, query.length, value.width};
  context.setTensor(0, context.element(0), std::move(dims));
  context.setTensor(1, context.element(0), Dims{query.batch, key.heads, total, key.width});
  context.setTensor(2, context.element(2), Dims{query.batch, value.heads, total, value.width});
  context.setTensor(3, context.element(0), Dims{query.batch, query.heads, query.length, total});
}

Dim attentionMultiplyAdds(const Node& node) {
  const HeadSizes query = headSizesOf(node, 0);
  return query.batch * query.heads * query.length * attendedLength(node) * (query.width + headSizesOf(node, 2).width);
}

/// Operand `index` as [batch, heads, length, width].
Reals splitHeads(EvalContext& context, size_t index, std::string_view headsAttribute) {
  Reals x = realOperand(context, index);
  if (x.rank() == 4) return x;
  const int64_t heads = context.node().intAttribute(headsAttribute, 0);
  if (x.rank() != 3 || heads < 1 || heads > x.dims[2]) decline("operand ", index, " does not split into heads");
  const Ints dims{x.dims[0], x.dims[1], heads, x.dims[2] / heads};
  return permuted(reshaped(std::move(x), dims), {0, 2, 1, 3});
}

/// Sets result 0 in the layout of operand 0.
void setHeadsOutput(EvalContext& context, const Reals& y) {
  const Ints packed{y.dims[0], y.dims[2], y.dims[1] * y.dims[3]};
  setRealOutput(context, 0, context.input(0).rank() == 4 ? y : reshaped(permuted(y, {0, 2, 1, 3}), packed));
}

Reals keysWithPast(EvalContext& context, size_t index) {
  const Reals fresh = splitHeads(context, index, "kv_num_heads");
  return context.datum(index + 3) ? joined(realOperandOfRank(context, index + 3, 4), fresh, 2) : fresh;
}

/// Neighbouring heads of `a` share one head of `b`.
Reals groupedHeadProduct(EvalContext& context, Reals a, Reals b) {
  const Ints dims{a.dims[0], a.dims[1], a.dims[2], b.dims[3]};
  if (a.dims[0] != b.dims[0] || b.dims[1] == 0 || a.dims[1] % b.dims[1] != 0) decline("the heads do not pair up");
  reserveResult(context, dims);
  spendOnLoops(context, {a.count(), b.dims[3]});
  a.dims = {a.dims[0], b.dims[1], a.dims[1] / b.dims[1] * a.dims[2], a.dims[3]};
  return reshaped(matrixProduct(a, b), dims);
}

/// A mask may stop short of the last keys, which it then hides.
Reals attentionMask(EvalContext& context, int64_t total) {
  Reals mask = realOperand(context, 3);
  if (context.input(3).type() == ElementType::Bool) {
    for (double& value : mask.values) value = value != 0 ? 0 : -math::kInfinity;
  }
  if (mask.rank() == 0 || mask.dims.back() >= total) return mask;
  if (mask.dims.back() == 1) decline("runtimes disagree on whether a mask of one column broadcasts");
  Ints missing = mask.dims;
  missing.back() = total - mask.dims.back();
  reserveResult(context, missing);
  return joined(mask, Reals(missing, -math::kInfinity), mask.rank() - 1);
}

/// What is added to scores of these sizes: the mask, and -inf for each key that a query may not see.
Reals attentionBias(EvalContext& context, const Ints& dims) {
  const Node& node = context.node();
  Reals bias(dims);
  if (context.datum(3)) bias += attentionMask(context, dims[3]);
  const Reals lengths = realOperandOfShape(context, 6, {dims[0]}, static_cast<double>(dims[3]));
  const int64_t past = context.datum(4) ? context.input(4).dims()[2] : 0;
  const bool isCausal = node.intAttribute("is_causal", 0) != 0;
  if (isCausal && context.datum(4) && dims[2] == 1 && dims[3] > past + 1) {
    decline("runtimes disagree on which of several new keys a single query sees");
  }
  const int64_t left = node.intAttribute("left_window_size", -1);
  const int64_t right = isCausal ? 0 : node.intAttribute("right_window_size", -1);
  for (StrideWalker walk(dims, {}); !walk.done(); walk.next()) {
    const Ints& at = walk.position();
    if (lengths[at[0]] < 0 || lengths[at[0]] > static_cast<double>(dims[3])) decline("a length is out of range");
    const auto length = static_cast<int64_t>(lengths[at[0]]);
    const int64_t behind = at[2] + (context.datum(6) ? length - dims[2] : past) - at[3];
    if (at[3] >= length || (left >= 0 && behind > left) || (right >= 0 && -behind > right)) {
      bias[walk.index()] = -math::kInfinity;
    }
  }
  return bias;
}

void evaluateAttention(EvalContext& context) {
  const Node& node = context.node();
  const bool hasPast = context.datum(4) != nullptr;
  if (hasPast != (context.datum(5) != nullptr) || (hasPast && context.datum(6))) decline("the cache is incomplete");
  const Reals query = splitHeads(context, 0, "q_num_heads");
  const Reals keys = keysWithPast(context, 1);
  const Reals values = keysWithPast(context, 2);
  const int64_t exposed = node.output(3) ? node.intAttribute("qk_matmul_output_mode", 0) : -1;
  const double cap = node.floatAttribute("softcap", 0);
  if (node.output(3) && (exposed < 0 || exposed > 3 || (exposed == 0 && cap > 0))) {
    decline("runtimes disagree on these exposed scores");
  }

  Reals scores = groupedHeadProduct(context, query, transposedMatrices(keys));
  scores *= node.attribute("scale") ? node.floatAttribute("scale", 1) : 1 / std::sqrt(query.dims[3]);
  declineUnlessFinite(scores);
  if (cap > 0) {
    for (double& score : scores.values) score = cap * math::tanh(score / cap);
  }
  if (exposed == 0 || exposed == 1) setRealOutput(context, 3, scores);
  scores += attentionBias(context, scores.dims);
  if (exposed == 2) setRealOutput(context, 3, scores);
  Reals weights = softmax(scores, {scores.dims[0], scores.dims[1], scores.dims[2], 1});
  // A query that sees no key gives zeros.
  combineInto(weights, scores, [](double weight, double score) { return score == -math::kInfinity ? 0 : weight; });
  if (exposed == 3) setRealOutput(context, 3, weights);

  setHeadsOutput(context, groupedHeadProduct(context, std::move(weights), values));
  setRealOutput(context, 1, keys);
  if (node.output(2)) context.setOutput(2, values.toArray(context.input(2).type()));
}

/// For each batch and position, the row of the caches that holds its angles.
Ints rotaryRows(const EvalContext& context, int64_t batch, int64_t length, int64_t pairs) {
  const Ints& cache = context.input(1).dims();
  const Array* positions = context.optionalInput(3);
  const bool fits = positions ? positions->dims() == Ints{batch, length} && cache.size() == 2 && cache[1] == pairs
                              : cache == Ints{batch, length, pairs};
  if (!fits) decline("the caches do not fit the operand");
  Ints rows = positions ? positions->toInts() : Ints(static_cast<size_t>(batch * length));
  for (size_t index = 0; index < rows.size(); ++index) {
    if (!positions) rows[index] = static_cast<int64_t>(index);
    if (positions && (rows[index] < 0 || rows[index] >= cache[0])) decline("a position is out of range");
  }
  return rows;
}

void evaluateRotaryEmbedding(EvalContext& context) {
  Reals x = splitHeads(context, 0, "num_heads");
  const int64_t width = x.dims[3];
  const int64_t stated = context.node().intAttribute("rotary_embedding_dim", 0);
  const int64_t rotated = stated == 0 ? width : stated;
  if (rotated < 1 || rotated > width || rotated % 2 != 0) decline("rotary_embedding_dim does not fit the operand");
  const int64_t pairs = rotated / 2;
  const Ints rows = rotaryRows(context, x.dims[0], x.dims[2], pairs);
  const Reals cosines = realOperand(context, 1);
  const Reals sines = realOperandOfShape(context, 2, cosines.dims);
  const bool isInterleaved = context.node().intAttribute("interleaved", 0) != 0;
  const Ints strides = rowMajorStrides(x.dims);
  for (StrideWalker walk({x.dims[0], x.dims[1], x.dims[2], pairs},
                         {{strides[0], strides[1], strides[2], isInterleaved ? 2 : 1}, {x.dims[2], 0, 1, 0}});
       !walk.done(); walk.next()) {
    const int64_t angle = (rows[walk.offset(1)] * pairs) + walk.position()[3];
    double& real = x[walk.offset(0)];
    double& imaginary = x[walk.offset(0) + static_cast<size_t>(isInterleaved ? 1 : pairs)];
    const double turned = (cosines[angle] * real) - (sines[angle] * imaginary);
    imaginary = (sines[angle] * real) + (cosines[angle] * imaginary);
    real = turned;
  }
  setHeadsOutput(context, x);
}

}  // namespace

OpDefs attentionOps() {
  static constexpr auto kOps = std::to_array<OpDef>({
      {"Attention", kLayerTraits, inferAttention, evaluateAttention, nullptr, attentionMultiplyAdds},
      {"LinearAttention", kLayerTraits, inferLinearAttention, evaluateLinearAttention, nullptr,
       linearAttentionMultiplyAdds},
      {"RotaryEmbedding", kLayerTraits, inferSameAsInput, evaluateRotaryEmbedding},
  });
  return kOps;
}

}  // namespace netlathe::onnx
