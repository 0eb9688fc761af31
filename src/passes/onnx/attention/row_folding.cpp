#include "passes/onnx/attention/row_folding.h"

#include <algorithm>
#include <array>
#include <utility>

#include "passes/onnx/attention/mask.h"
#include "passes/onnx/build.h"
#include "passes/permutation.h"

namespace netlathe::onnx {
namespace {

Value* headsAndPositionsSwapped(Patch& patch, Value* x) { return transpose(patch, x, {0, 2, 1, 3}); }

/// Of heads that lie behind their positions. `reorder-columns` and `reorder-rows` move this into the projections.
Value* withHeadsInOrder(Patch& patch, Value* x, const Ints& order) {
  return std::ranges::is_sorted(order) ? x : patch.op("Gather", {x, patch.ints(order)}, {{"axis", int64_t{2}}});
}

Value* withEachRowRepeated(Patch& patch, const Attention& attention, Value* mask) {
  const Dim rows = attention.scores[kPositionAxis];
  if ((*mask->shape())[kPositionAxis] == 1) return mask;
  mask = expandedMask(patch, attention, mask, {1, 1, rows, 1});
  Value* count = mask ? squeeze(patch, sizesAround(patch, attention, {rows * attention.groups}), {0}) : nullptr;
  if (!count) return nullptr;
  const auto number = [&patch](int64_t value) { return patch.scalar(ElementType::Int64, static_cast<double>(value)); };
  Value* indices = patch.op("Div", {patch.op("Range", {number(0), count, number(1)}), number(attention.groups)});
  return patch.op("Gather", {mask, indices}, {{"axis", int64_t{kPositionAxis}}});
}

}  // namespace

bool foldGroups(Patch& patch, Attention& attention, Value*& mask) {
  // The Reshapes infer the number of rows, which they cannot for an empty batch.
  if (!isTakenAsNonzero(patch, attention.scores[kBatchAxis]) || patch.versionOf("Range") == 0) return false;
  if (mask) {
    mask = expandedMask(patch, attention, mask, {});
    mask = mask && (*mask->shape())[kHeadAxis] == 1 ? withEachRowRepeated(patch, attention, mask) : nullptr;
    if (!mask) return false;
  }
  const int64_t heads = attention.heads;
  const int64_t groups = std::exchange(attention.groups, 1);
  const int64_t shared = heads / groups;
  Ints order;
  for (int64_t place = 0; place < heads; ++place) order.push_back((place % shared * groups) + (place / shared));
  Value* apart =
      patch.op("Reshape", {joinedHeads(patch, attention.queries), patch.ints({0, 0, heads, attention.width})});
  Value* rows =
      patch.op("Reshape", {withHeadsInOrder(patch, apart, order), patch.ints({0, -1, shared, attention.width})});
  attention.queries = headsAndPositionsSwapped(patch, rows);
  attention.heads = shared;
  attention.scores[kHeadAxis] = shared;
  attention.scores[kPositionAxis] = attention.scores[kPositionAxis] * groups;
  attention.unfolded = [&patch, heads, order, width = attention.valueWidth](Value* result) {
    Value* parted = patch.op("Reshape", {headsAndPositionsSwapped(patch, result), patch.ints({0, -1, heads, width})});
    return headsAndPositionsSwapped(patch, withHeadsInOrder(patch, parted, inverted(order)));
  };
  return true;
}

bool foldSequences(Patch& patch, Attention& attention, Value*& mask) {
  const Dim sequences = (*attention.keys->shape())[kBatchAxis];
  Value* count = sizesOf(patch, {sequences}, std::array{attention.keys});
  if (!count || !isTakenAsNonzero(patch, sequences)) return false;
  const auto ending = [&patch](Value* sizes, const Ints& rest) { return concat(patch, {sizes, patch.ints(rest)}, 0); };
  Value* queries = joinedHeads(patch, attention.queries);
  if (queries->shape()->front() != attention.scores[kBatchAxis])
    queries = patch.op("Expand", {queries, ending(count, {1, 1})});
  Value* outer = sizesOf(patch, {(*queries->shape())[0], (*queries->shape())[1]},
                         std::array{projectedRows(attention.queries), queries});
  if (mask) mask = expandedMask(patch, attention, mask, {});
  if (!outer || (!mask && !attention.masks.empty())) return false;
  if (mask && (mask->shape()->front() != 1 || (*mask->shape())[kPositionAxis] != 1)) {
    Value* spread = patch.op("Expand", {headsAndPositionsSwapped(patch, mask), ending(outer, {1, 1})});
    mask = headsAndPositionsSwapped(patch, patch.op("Reshape", {spread, ending(count, {-1, 0, 0})}));
  }
  const int64_t heads = attention.heads;
  Value* rows = patch.op("Reshape", {queries, ending(count, {-1, heads * attention.width})});
  attention.queries = splitHeads(patch, rows, heads, attention.width);
  attention.scores[kBatchAxis] = sequences;
  attention.scores[kPositionAxis] = (*rows->shape())[1];
  attention.broadcastsBatch = false;
  const int64_t width = attention.valueWidth;
  attention.unfolded = [&patch, heads, width, target = ending(outer, {heads * width})](Value* result) {
    return splitHeads(patch, patch.op("Reshape", {joinedHeads(patch, result), target}), heads, width);
  };
  return true;
}

}  // namespace netlathe::onnx
