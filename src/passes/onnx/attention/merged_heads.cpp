// Exports of torch.bmm merge batch and heads into one axis. With the two apart, the reshapes between the products
// cancel, and the attention has the form that the other rules know.

#include <algorithm>
#include <array>
#include <unordered_map>
#include <utility>

#include "passes/onnx/attention/heads.h"
#include "passes/onnx/build.h"
#include "passes/onnx/match.h"
#include "passes/passes.h"
#include "passes/permutation.h"

namespace netlathe {
namespace onnx {
namespace {

constexpr size_t kMergedRank = 3;

/// Any other operand is broadcast over batch and heads alike.
bool hasMergedHeads(const Value* value) {
  return value && value->rank() == kMergedRank && value->shape()->front() != 1;
}

bool treatsMatricesAlone(const Node& node) {
  const auto isKnown = [](const Value* operand) { return !operand || operand->rank().has_value(); };
  if (node.outputs().size() != 1 || !node.has(kPure) || !std::ranges::all_of(node.inputs(), isKnown)) return false;
  if (node.is("Softmax")) return axisOf(node, node.version() < 13 ? 1 : -1) == kMergedRank - 1;
  if (node.is("MatMul")) return std::ranges::all_of(node.inputs(), hasMergedHeads);
  return permutationOf(&node) == Ints{0, 2, 1} || node.has(kElementwise) || node.has(kBroadcasting);
}

/// The values with merged heads that only one of them needs, and those that they are made of.
struct MergedRegion {
  /// Each after those that it is made of.
  Values inner;
  Values entries;
  int64_t heads = 0;

  void grow(Value* value, int depthLeft) {
    if (!hasMergedHeads(value) || std::ranges::count(entries, value) > 0) return;
    const Node* node = value->producer();
    const auto readsElements = [](const Use& use) { return !use.node->is("Shape"); };
    const auto isHere = [value](const Use& use) { return use.node->graph() == value->graph(); };
    if (node && depthLeft > 0 && std::ranges::count_if(value->uses(), readsElements) == 1 &&
        std::ranges::all_of(value->uses(), isHere) && treatsMatricesAlone(*node)) {
      for (Value* operand : node->inputs()) grow(operand, depthLeft - 1);
      inner.push_back(value);
      return;
    }
    if (heads <= 1 && node && node->has(kReshapes)) heads = headSize(node->input(0), kHeadAxis);
    entries.push_back(value);
  }
};

/// The target of a Reshape, if it means the same for an operand of other sizes.
Value* explicitTarget(const Node& node) {
  Value* target = node.is("Reshape") ? node.input(1) : nullptr;
  return target && target->contents && std::ranges::count(*target->contents, Dim(0)) == 0 ? target : nullptr;
}

/// Null unless the first size is proved to be a multiple of the heads.
Value* unmerged(Patch& patch, Value* entry, int64_t heads) {
  const Dims& merged = *entry->shape();
  const Dim batch = floorDivide(merged[0], heads);
  if (batch * heads != merged[0]) return nullptr;
  const Node* merge = entry->producer() && entry->producer()->has(kReshapes) ? entry->producer() : nullptr;
  Value* source = merge ? merge->input(0) : entry;
  if (Value* apart = reshape(patch, source, {batch, heads, merged[1], merged[2]})) return apart;
  Value* sizes = merge ? explicitTarget(*merge) : patch.op("Shape", {entry});
  // The patch replaces Shape nodes, so it cannot read one.
  if (!sizes || (merge && sizes->producedBy("Shape")) || !sizes->contents) return nullptr;
  const Node* parts = split(patch, sizes, 0, {1, 2});
  Value* count =
      sizes->contents->front() == -1 ? parts->output(0) : patch.op("Div", {parts->output(0), patch.ints({heads})});
  Value* target = concat(patch, {count, patch.ints({heads}), parts->output(1)}, 0);
  return merge ? patch.rebuildWith(*merge, 1, target)->output() : patch.op("Reshape", {entry, target});
}

Value* rebuiltApart(Patch& patch, const Node& node, const std::unordered_map<const Value*, Value*>& apart) {
  Values operands = node.inputList();
  for (Value*& operand : operands) operand = hasMergedHeads(operand) ? apart.at(operand) : operand;
  if (node.is("Transpose")) return transpose(patch, operands[0], {0, 1, 3, 2});
  const Attributes attributes =
      node.is("Softmax") ? withAttribute(node.attributes, "axis", int64_t{kWidthAxis}) : node.attributes;
  return patch.rebuild(node, std::move(operands), attributes)->output();
}

bool splitMergedHeads(const Node& node, Patch& patch) {
  constexpr int kDeepest = 6;
  if (!hasMergedHeads(node.input(0)) || !node.output()->shape() || !isDecoder(patch)) return false;
  MergedRegion region;
  region.grow(node.input(0), kDeepest);
  const auto isProduct = [](const Value* value) { return value->producedBy("MatMul") != nullptr; };
  if (region.heads <= 1 || std::ranges::none_of(region.inner, isProduct)) return false;
  std::unordered_map<const Value*, Value*> apart;
  for (Value* entry : region.entries) {
    Value* made = apart[entry] = unmerged(patch, entry, region.heads);
    if (!made) return false;
    if (entry->producer() && entry->producer()->has(kReshapes)) readSizesFrom(patch, {entry}, {made});
  }
  for (Value* value : region.inner) {
    Value* made = apart[value] = rebuiltApart(patch, *value->producer(), apart);
    if (!readSizesFrom(patch, {value}, {made})) return false;
  }
  Value* last = apart.at(node.input(0));
  // Two merged sizes broadcast only if they are equal, which the sizes apart no longer tell.
  const Dims& merged = *node.input(0)->shape();
  const Dims& wanted = *node.output()->shape();
  const bool isApart = wanted == Dims{floorDivide(merged[0], region.heads), region.heads, merged[1], merged[2]};
  Value* result = isApart ? last : reshape(patch, last, wanted);
  if (!result && explicitTarget(node)) result = patch.rebuildWith(node, 0, last)->output();
  // The sizes that this computes are at hand elsewhere, and other rules find them.
  patch.allowMoreNodes();
  return patch.replace(node.output(), result);
}

/// A broadcast that widened the scores would leave more elements than the Reshape has room for.
bool dropReshapeAfterMask(const Node& node, Patch& patch) {
  Value* masked = node.input(0);
  if (masked->rank() != kHeadsRank || node.output()->rank() != kHeadsRank || !masked->producer() ||
      !masked->producer()->has(kBroadcasting) || !node.output()->hasOneUse() ||
      !node.output()->uses()[0].node->is("Softmax")) {
    return false;
  }
  const auto stays = [&](Dim size, Dim wider) {
    return staysWithin(patch, size, wider) && isTakenAsNonzero(patch, size);
  };
  return std::ranges::equal(*node.output()->shape(), *masked->shape(), stays) && patch.replace(node.output(), masked);
}

constexpr std::array kMergedHeadRules{
    Rule{"split-merged-heads", Exactness::Rounding,
         "In a decoder, products of rank 3 take batch and heads as two axes, as they are around them", "",
         splitMergedHeads, kReshapes},
    Rule{"reshape-after-mask", Exactness::Exact,
         "In a decoder, a Reshape that gives masked scores their earlier sizes for the Softmax does nothing", "Reshape",
         dropReshapeAfterMask},
};

}  // namespace
}  // namespace onnx

constinit const Pass kMergedHeadsPass{.name = "merged-heads",
                                      .summary = "Gives attention of rank 3 an axis for its heads",
                                      .rules = onnx::kMergedHeadRules,
                                      .dialect = "onnx"};

}  // namespace netlathe
