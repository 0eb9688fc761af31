#include "verify/rows.h"

#include <algorithm>

#include "kernels/movement.h"

namespace netlathe {
namespace {

/// After the last row comes the first again.
Array takeRows(const Array& array, size_t axis, int64_t start, int64_t count) {
  const int64_t size = array.dims()[axis];
  Ints positions;
  for (int64_t row = start; size > 0 && row < start + count; ++row) positions.push_back(row % size);
  return takeFromAxis(array, axis, positions);
}

Array joinLike(const std::vector<const Array*>& parts, const Array& actual) {
  const Array& first = *parts.front();
  if (first.rank() != actual.rank()) return first;
  for (size_t axis = 0; axis < first.rank(); ++axis) {
    if (first.dims()[axis] == actual.dims()[axis]) continue;
    std::optional<Array> joined = joinAlongAxis(parts, axis);
    if (!joined) break;
    // Only the rows that filled up the last part may be missing.
    const int64_t surplus = joined->dims()[axis] - actual.dims()[axis];
    const bool isFilled = surplus > 0 && surplus < parts.back()->dims()[axis];
    return isFilled ? sliceAxis(*joined, axis, 0, actual.dims()[axis]) : std::move(*joined);
  }
  // Without an axis for the batch, it can stand only for what all rows have in common.
  const auto other = std::ranges::find_if(parts, [&](const Array* part) { return *part != first; });
  return other == parts.end() ? first : joinAlongAxis(parts, 0).value_or(**other);
}

}  // namespace

std::vector<Feed> splitIntoRows(const InputSpace& space, const Feed& feed, int64_t rowsEach) {
  std::vector<Feed> parts;
  for (int64_t start = 0, rows = 1; start < rows; start += rowsEach) {
    Feed& part = parts.emplace_back(feed);
    for (const InputSlot& input : space.inputs) {
      Array& array = part.at(input.value->name);
      for (size_t axis = 0; axis < std::min(input.sizes.size(), array.rank()); ++axis) {
        if (!input.sizes[axis] || space.sizes[*input.sizes[axis]].role != SizeRole::Batch) continue;
        rows = std::max(rows, array.dims()[axis]);
        array = takeRows(array, axis, start, rowsEach);
      }
    }
  }
  return parts;
}

void fillUpBatch(const InputSpace& space, const InputSlot& input, Array& array) {
  for (size_t axis = 0; axis < std::min(input.sizes.size(), array.rank()); ++axis) {
    const std::optional<int64_t> rows = input.sizes[axis] ? space.sizes[*input.sizes[axis]].inChanged : std::nullopt;
    if (rows && *rows != array.dims()[axis]) array = takeRows(array, axis, 0, *rows);
  }
}

Tensors joinRows(const std::vector<Outputs>& parts, size_t output, const Tensors& actual) {
  const auto hasOtherCount = [&](const Outputs& part) { return part[output].size() != actual.size(); };
  if (std::ranges::any_of(parts, hasOtherCount)) return parts.front()[output];
  Tensors joined;
  for (size_t index = 0; index < actual.size(); ++index) {
    std::vector<const Array*> arrays;
    for (const Outputs& part : parts) arrays.push_back(&part[output][index]);
    joined.push_back(joinLike(arrays, actual[index]));
  }
  return joined;
}

}  // namespace netlathe
