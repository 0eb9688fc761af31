// Proves that positions along one axis of a table hold the same entries, by following them back to where they are one.

#include <algorithm>
#include <map>
#include <tuple>
#include <utility>
#include <vector>

#include "ops/onnx/accessors.h"
#include "passes/onnx/attention/rotation.h"
#include "passes/onnx/match.h"
#include "passes/onnx/pieces.h"
#include "passes/permutation.h"
#include "tensor/compare.h"
#include "tensor/recipes.h"

namespace netlathe::onnx {
namespace {

using PositionPairs = std::vector<std::pair<int64_t, int64_t>>;

/// Every layer asks about the same stored table.
struct ComparedTables {
  std::map<std::tuple<uint32_t, size_t, PositionPairs>, bool> verdicts;
};

bool storesEqualEntries(const TensorRef& table, size_t axis, const PositionPairs& pairs) {
  for (size_t index = 0; index < pairs.size();) {
    const auto [a, b] = pairs[index];
    int64_t run = 0;
    for (; index < pairs.size() && pairs[index] == std::pair(a + run, b + run); ++index) ++run;
    const TensorRef first = slicedTensor(table, axis, a, a + run);
    const TensorRef second = slicedTensor(table, axis, b, b + run);
    if (!first || !second || !sameTensor(*first, *second)) return false;
  }
  return true;
}

/// Position p becomes `offset + (p / divisor % period) * step`.
struct PositionMap {
  int64_t divisor = 1;
  int64_t period = INT64_MAX;
  int64_t offset = 0;
  int64_t step = 1;

  PositionPairs operator()(PositionPairs pairs) const {
    const auto moved = [this](int64_t position) { return offset + (position / divisor % period * step); };
    for (auto& [a, b] : pairs) std::tie(a, b) = std::pair(moved(a), moved(b));
    return pairs;
  }
};

class EqualEntries {
 public:
  explicit EqualEntries(const Patch& patch) : patch_(patch) {}

  bool holdIn(const Value* value, size_t axis, PositionPairs pairs) {
    std::erase_if(pairs, [](const auto& pair) { return pair.first == pair.second; });
    if (pairs.empty()) return true;
    const int64_t size = staticSize(value, axis).value_or(0);
    const auto isInside = [size](const auto& pair) {
      return std::min(pair.first, pair.second) >= 0 && std::max(pair.first, pair.second) < size;
    };
    if (--stepsLeft_ < 0 || !std::ranges::all_of(pairs, isInside)) return false;
    if (value->constant()) {
      const auto [entry, isNew] =
          patch_.remembered<ComparedTables>().verdicts.try_emplace({value->number(), axis, pairs});
      if (isNew) entry->second = storesEqualEntries(value->tensor, axis, pairs);
      return entry->second;
    }
    const Node* node = value->producer();
    if (!node || !node->input(0) || !node->input(0)->shape()) return false;
    if (node->has(kElementwise) || node->is("Expand")) return holdBroadcast(node->input(0), *value, axis, pairs);
    if (node->has(kBroadcasting)) {
      return std::ranges::all_of(node->inputs(),
                                 [&](const Value* each) { return holdBroadcast(each, *value, axis, pairs); });
    }
    if (node->has(kReshapes)) return holdReshaped(node->input(0), *value->shape(), axis, pairs);
    return holdMoved(*node, value, axis, pairs);
  }

 private:
  bool holdBroadcast(const Value* operand, const Value& result, size_t axis, const PositionPairs& pairs) {
    if (!operand || !operand->shape()) return false;
    const size_t depth = *result.rank() - axis;
    if (operand->rank() < depth || staticSize(operand, *operand->rank() - depth) == 1) return true;
    return holdIn(operand, *operand->rank() - depth, pairs);
  }

  /// The axis may be made of several of the source, as when each entry is repeated in place.
  bool holdReshaped(const Value* source, std::span<const Dim> to, size_t axis, const PositionPairs& pairs) {
    const std::span<const Dim> from = *source->shape();
    const Dim after = product(to.subspan(axis + 1));
    size_t end = from.size();
    while (end > 0 && product(from.subspan(end)) != after) --end;
    int64_t spanned = 1;
    for (; end > 0 && spanned < to[axis].number(); --end) {
      const int64_t size = staticSize(source, end - 1).value_or(0);
      if (size <= 0 || size > to[axis].number() || !holdIn(source, end - 1, PositionMap{spanned, size}(pairs)))
        return false;
      spanned *= size;
    }
    return spanned == to[axis].number();
  }

  bool holdMoved(const Node& node, const Value* result, size_t axis, const PositionPairs& pairs) {
    const Value* source = node.input(0);
    if (const auto permutation = permutationOf(&node)) {
      return holdIn(source, static_cast<size_t>((*permutation)[axis]), pairs);
    }
    if (node.isAnyOf("Gather GatherND")) return holdGathered(node, axis, pairs);
    const int64_t size = source->rank() == result->rank() ? staticSize(source, axis).value_or(0) : 0;
    if (size <= 0) return false;
    const auto isSource = [source](const Value* part) { return part == source; };
    if (node.is("Tile") || (node.is("Concat") && std::ranges::all_of(node.inputs(), isSource))) {
      return holdIn(source, axis, PositionMap{.period = size}(pairs));
    }
    if (const auto piece = node.is("Split") ? pieceOf(result, patch_) : std::nullopt) {
      return holdIn(source, axis, PositionMap{.offset = piece->axis == axis ? piece->start : 0}(pairs));
    }
    const auto slices = node.is("Slice") ? slicedAxes(node) : std::nullopt;
    if (!slices) return false;
    const auto cut = std::ranges::find(*slices, axis, &AxisSlice::axis);
    if (cut == slices->end()) return holdIn(source, axis, pairs);
    const auto first = sliceSpan(*cut, size).first.asNumber();
    return first && holdIn(source, axis, PositionMap{.offset = *first, .step = cut->step}(pairs));
  }

  bool holdGathered(const Node& gather, size_t axis, const PositionPairs& pairs) {
    const Value* source = gather.input(0);
    const size_t depth = *gather.output()->rank() - axis;
    const auto gathered = gather.is("Gather") ? axisOf(gather, 0) : std::nullopt;
    if (gathered && depth < *source->rank() - *gathered) return holdIn(source, *source->rank() - depth, pairs);
    // Each row of constant indices names a position on each of some axes of the source.
    constexpr int64_t kMostIndices = 4096;
    const Tensor* indices = gather.input(1)->constant();
    const bool isListed = gathered ? axis == *gathered : axis == 0 && gather.intAttribute("batch_dims", 0) == 0;
    if (!indices || !isListed || indices->dims.size() != (gathered ? 1 : 2) || indices->count() > kMostIndices)
      return false;
    const Ints rows = indices->load().toInts();
    const int64_t length = gathered ? 1 : indices->dims[1];
    for (int64_t column = 0; column < length; ++column) {
      const auto listed = [&](int64_t position) { return rows[static_cast<size_t>((position * length) + column)]; };
      PositionPairs earlier;
      for (const auto& [a, b] : pairs) earlier.emplace_back(listed(a), listed(b));
      if (!holdIn(source, axis + static_cast<size_t>(column), std::move(earlier))) return false;
    }
    return true;
  }

  const Patch& patch_;
  int stepsLeft_ = 64;
};

}  // namespace

bool repeatsInPairs(const Value* table, bool isInterleaved, const Patch& patch) {
  const int64_t half = table->shape()->back().number() / 2;
  PositionPairs pairs;
  for (int64_t index = 0; index < half; ++index) {
    pairs.push_back(isInterleaved ? std::pair(2 * index, (2 * index) + 1) : std::pair(index, half + index));
  }
  return EqualEntries(patch).holdIn(table, *table->rank() - 1, std::move(pairs));
}

}  // namespace netlathe::onnx
