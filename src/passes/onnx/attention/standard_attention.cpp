// Attention as the operator of opset 23, in the forms that every release of ONNX Runtime which has it reads alike.

#include <algorithm>
#include <utility>

#include "passes/onnx/attention/lowerings.h"
#include "passes/onnx/attention/mask.h"
#include "passes/onnx/attention/row_folding.h"
#include "passes/onnx/build.h"
#include "passes/onnx/match.h"

namespace netlathe::onnx {
namespace {

/// ONNX Runtime gives zeros for a row that holds only the lowest float, where a Softmax gives equal weights, and for
/// one that holds only -inf, where it gives NaN. A row's weights stay if all of its elements move alike.
Value* withHiddenRowsKept(Patch& patch, const Attention& attention, Value* mask, const MaskElements& elements) {
  const ElementType type = mask->element();
  const double lastBit = type == ElementType::Float16 ? 0x1p-11 : 0x1p-24;
  if (elements.minusInfinity && !attention.zeroesNaN) {
    Value* greatest = reduce(patch, "ReduceMax", mask, {-1}, true);
    return patch.op("Sub", {mask, patch.op("Mul", {greatest, patch.scalar(type, 2 * lastBit)})});
  }
  // Half of the lowest float is still not the lowest once the model is converted to half precision.
  return elements.lowest ? patch.op("Mul", {mask, patch.scalar(type, elements.bias ? 1 - lastBit : 0.5)}) : mask;
}

Value* standardMask(Patch& patch, const Attention& attention, Value* mask) {
  const MaskElements elements = possibleElements(mask);
  // Releases 1.23 and 1.24 cap the mask too. A hidden key then keeps a weight of exp(-cap - greatest score).
  constexpr float kLeastHidingCap = 30;
  if (attention.cap > 0 && (elements.bias || attention.cap < kLeastHidingCap)) return nullptr;
  return mask->rank() == 0 ? nullptr : withHiddenRowsKept(patch, attention, mask, elements);
}

bool lowerToStandard(const Node& node, Patch& patch, bool withCache) {
  auto attention =
      mayMake(patch, "Attention", node.output()->element()) ? describeAttention(node, patch) : std::nullopt;
  // The runtime's operator refuses empty operands, which MatMul takes.
  const auto isNonzero = [&patch](Dim size) { return isTakenAsNonzero(patch, size); };
  if (!attention || (withCache && !attention->keyCache) || !std::ranges::all_of(attention->scores, isNonzero)) {
    return false;
  }
  Attributes attributes{{"scale", attention->scale}};
  Value* added = addedMask(patch, *attention);
  // Kernels that never store the scores take no mask. Each query sees itself, so no row is hidden.
  if (withCache && attention->cap == 0 && isCausal(patch, *attention, added)) {
    if (attention->scores[kPositionAxis] != 1) attributes.push_back({"is_causal", int64_t{1}});
    attention->masks.clear();
    attention->zeroesNaN = false;
  }
  Value* mask = attention->masks.empty() ? nullptr : standardMask(patch, *attention, added);
  if (!mask && !attention->masks.empty()) return false;
  if (attention->broadcastsBatch && !foldSequences(patch, *attention, mask)) return false;
  if (mask) {
    // The operator broadcasts a mask only over batches and heads.
    mask = spreadMask(patch, *attention, mask, kPositionAxis);
    // Releases 1.23 and 1.24 refuse a mask for each of the grouped heads.
    if (!mask || (attention->groups > 1 && (*mask->shape())[kHeadAxis] != 1)) return false;
  }
  if (attention->cap > 0) attributes.push_back({"softcap", attention->cap});
  if (attention->widensSoftmax) attributes.push_back({"softmax_precision", static_cast<int64_t>(ElementType::Float32)});
  if (!withCache) {
    const Values operands{attention->queries, untransposedKeys(patch, *attention), attention->values, mask};
    return replaceAttention(patch, *attention, *patch.node("Attention", operands, 1, std::move(attributes)));
  }
  const Cache& keys = *attention->keyCache;
  const Cache& values = *attention->valueCache;
  Values operands{attention->queries, keys.fresh, values.fresh};
  if (std::ranges::all_of(operands, joinsFreely)) {
    for (Value*& operand : operands) operand = joinedHeads(patch, operand);
    attributes.push_back({"q_num_heads", attention->heads});
    attributes.push_back({"kv_num_heads", attention->heads / attention->groups});
  }
  operands.insert(operands.end(), {mask, keys.past, values.past});
  return replaceAttention(patch, *attention, *patch.node("Attention", operands, 3, std::move(attributes)));
}

}  // namespace

bool fuseAttention(const Node& node, Patch& patch) { return lowerToStandard(node, patch, false); }

bool fuseCachedAttention(const Node& node, Patch& patch) { return lowerToStandard(node, patch, true); }

}  // namespace netlathe::onnx
