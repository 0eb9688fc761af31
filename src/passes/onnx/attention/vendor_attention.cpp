// Attention as the operators that ONNX Runtime has in the domain com.microsoft.

#include <algorithm>
#include <array>
#include <utility>

#include "passes/onnx/attention/lowerings.h"
#include "passes/onnx/attention/mask.h"
#include "passes/onnx/attention/row_folding.h"
#include "passes/onnx/build.h"
#include "passes/onnx/shapes/size_builder.h"
#include "passes/onnx/vendor.h"
#include "passes/passes.h"
#include "targets/release.h"

namespace netlathe {
namespace onnx {
namespace {

std::optional<Attention> describeForVendor(const Node& node, const Patch& patch) {
  auto attention = mayFuseFor(patch, node.output()) ? describeAttention(node, patch) : std::nullopt;
  // Older releases crash on an empty batch, which a detector that finds nothing has.
  const bool fits =
      attention && attention->width == attention->valueWidth &&
      (!attention->scores[kBatchAxis].dependsOnData() || provablyAtMost(1, attention->scores[kBatchAxis]));
  return fits ? attention : std::nullopt;
}

bool lowerToMultiHead(Patch& patch, Attention attention) {
  const bool withCache = attention.keyCache.has_value();
  Value* bias = addedMask(patch, attention);
  if (attention.cap > 0 ||
      (attention.groups > 1 && (attention.broadcastsBatch || !foldGroups(patch, attention, bias))) ||
      (attention.broadcastsBatch && !foldSequences(patch, attention, bias))) {
    return false;
  }
  // Older releases refuse or misread a bias that is broadcast over batches or heads.
  const size_t firstSpanned = isForRecentRuntime(patch.target()) ? kPositionAxis : kBatchAxis;
  if (bias) bias = spreadMask(patch, attention, bias, firstSpanned);
  if (!bias && !attention.masks.empty()) return false;
  Value* keys = withCache ? attention.keyCache->fresh : untransposedKeys(patch, attention);
  Value* values = withCache ? attention.valueCache->fresh : attention.values;
  // Keys and values may stay split into heads, which saves moving those of an encoder.
  const bool joins = withCache || values->producedBy("Transpose");
  Values operands{joinedHeads(patch, attention.queries),
                  joins ? joinedHeads(patch, keys) : keys,
                  joins ? joinedHeads(patch, values) : values,
                  nullptr,
                  nullptr,
                  bias};
  if (withCache) operands.insert(operands.end(), {attention.keyCache->past, attention.valueCache->past});
  const Attributes attributes{{"num_heads", attention.heads}, {"scale", attention.scale}};
  return replaceAttention(patch, attention,
                          *vendorNode(patch, "MultiHeadAttention", operands, attributes, withCache ? 3 : 1));
}

bool fuseGroupedMultiHeadAttention(const Node& node, Patch& patch) {
  const auto attention = describeForVendor(node, patch);
  return attention && attention->groups > 1 && lowerToMultiHead(patch, *attention);
}

// Not among the other fusions, as CUDA's kernel takes as many new keys as there are queries.
constexpr std::array kVendorGroupRules{
    waiting(vendorRule("ort-grouped-attention", "MatMul Reshape",
                       "Attention with grouped heads is MultiHeadAttention, with each group's query heads as rows",
                       fuseGroupedMultiHeadAttention)),
};

Value* asInt32(Patch& patch, Value* sizes) {
  return patch.op("Cast", {sizes}, {{"to", static_cast<int64_t>(ElementType::Int32)}});
}

}  // namespace

bool fuseMultiHeadAttention(const Node& node, Patch& patch) {
  const auto attention = describeForVendor(node, patch);
  return attention && attention->groups == 1 && !attention->keyCache && lowerToMultiHead(patch, *attention);
}

bool fuseCachedMultiHeadAttention(const Node& node, Patch& patch) {
  const auto attention = describeForVendor(node, patch);
  return attention && attention->groups == 1 && attention->keyCache && lowerToMultiHead(patch, *attention);
}

bool fuseGroupQueryAttention(const Node& node, Patch& patch) {
  constexpr int64_t kWidthStep = 8;
  constexpr int64_t kWidest = 256;
  auto attention = describeForVendor(node, patch);
  if (!attention || !attention->keyCache || attention->width % kWidthStep != 0 || attention->width > kWidest)
    return false;
  const Dim batch = attention->scores[kBatchAxis];
  const bool isRecent = isForRecentRuntime(patch.target());
  // After a cache the operator takes several positions only of one sequence, and older releases misread even those.
  const bool takesStep = attention->scores[kPositionAxis] == 1 || (batch == 1 && isRecent);
  if (!takesStep || (attention->cap > 0 && !isRecent) || !isCausal(patch, *attention, addedMask(patch, *attention)))
    return false;
  const Cache& keys = *attention->keyCache;
  const Cache& values = *attention->valueCache;
  SizeBuilder sizes(patch, true);
  for (Value* source : {keys.past, keys.fresh}) sizes.addSource(source);
  Dim total = attention->scores[kWidthAxis];
  // A cache whose buffer the past and the present share is longer than what it holds.
  if (Value* counter = positionCounter(patch)) {
    sizes.addSource(counter);
    total = minimum(total, counter->shape()->back());
  }
  Value* lastPosition = sizes.build(std::array{total - 1}, false);
  Value* length = sizes.build(std::array{total}, true);
  Value* sequences = sizes.build(std::array{batch}, false);
  if (!lastPosition || !length || !sequences) return false;
  const Values operands{joinedHeads(patch, attention->queries),
                        joinedHeads(patch, keys.fresh),
                        joinedHeads(patch, values.fresh),
                        keys.past,
                        values.past,
                        patch.op("Expand", {asInt32(patch, lastPosition), sequences}),
                        asInt32(patch, length)};
  Attributes attributes{{"num_heads", attention->heads},
                        {"kv_num_heads", attention->heads / attention->groups},
                        {"scale", attention->scale}};
  if (attention->cap > 0) attributes.push_back({"softcap", attention->cap});
  // Each query sees itself, so no row is hidden.
  attention->zeroesNaN = false;
  return replaceAttention(patch, *attention,
                          *vendorNode(patch, "GroupQueryAttention", operands, std::move(attributes), 3));
}

}  // namespace onnx

constinit const Pass kVendorGroupsPass{.name = "ort-groups",
                                       .summary = "Gives grouped heads to the attention of ONNX Runtime on a CPU",
                                       .rules = onnx::kVendorGroupRules,
                                       .dialect = "onnx"};

}  // namespace netlathe
