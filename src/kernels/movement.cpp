#include "kernels/movement.h"

#include <algorithm>
#include <cstring>
#include <utility>

#include "kernels/strides.h"

namespace netlathe {

AxisBlocks blocksAround(const Array& array, size_t axis) {
  if (array.count() == 0) return {};
  AxisBlocks blocks{.outer = 1, .size = static_cast<size_t>(array.dims()[axis])};
  for (size_t before = 0; before < axis; ++before) blocks.outer *= static_cast<size_t>(array.dims()[before]);
  blocks.inner = array.count() / blocks.outer / blocks.size;
  return blocks;
}

void copyElements(Array& target, size_t to, const Array& source, size_t from, size_t count) {
  if (count == 0) return;
  if (source.type() == ElementType::String) {
    std::ranges::copy(source.strings().subspan(from, count), target.strings().subspan(to).begin());
  } else {
    const size_t item = source.itemSize();
    std::memcpy(target.bytes().data() + (to * item), source.bytes().data() + (from * item), count * item);
  }
}

Array filledArray(const Array& value, Ints dims) {
  Ints strides(dims.size(), 0);
  return stridedCopy(value, std::move(dims), std::move(strides));
}

Array permuteAxes(const Array& source, std::span<const int64_t> permutation) {
  const Ints sourceStrides = rowMajorStrides(source.dims());
  Ints dims;
  Ints strides;
  for (const int64_t axis : permutation) {
    dims.push_back(source.dims()[static_cast<size_t>(axis)]);
    strides.push_back(sourceStrides[static_cast<size_t>(axis)]);
  }
  return stridedCopy(source, std::move(dims), std::move(strides));
}

Array sliceAxis(const Array& source, size_t axis, int64_t first, int64_t count, int64_t step) {
  Ints dims = source.dims();
  Ints strides = rowMajorStrides(dims);
  const int64_t start = count > 0 ? first * strides[axis] : 0;
  dims[axis] = count;
  if (count > 1) strides[axis] *= step;
  return stridedCopy(source, std::move(dims), std::move(strides), start);
}

Array takeFromAxis(const Array& source, size_t axis, std::span<const int64_t> positions, const Array* fill) {
  Ints dims = source.dims();
  dims[axis] = static_cast<int64_t>(positions.size());
  Array result = fill ? filledArray(*fill, std::move(dims)) : Array(source.type(), std::move(dims));
  const AxisBlocks from = blocksAround(source, axis);
  size_t to = 0;
  for (size_t outer = 0; outer < from.outer && result.count() > 0; ++outer) {
    for (const int64_t position : positions) {
      const size_t row = (outer * from.size) + static_cast<size_t>(position);
      if (position >= 0) copyElements(result, to, source, row * from.inner, from.inner);
      to += from.inner;
    }
  }
  return result;
}

Array takeRuns(const Array& source, std::span<const int64_t> starts, Ints dims) {
  Array result(source.type(), std::move(dims));
  for (size_t run = 0; run < starts.size(); ++run) {
    const size_t length = result.count() / starts.size();
    copyElements(result, run * length, source, static_cast<size_t>(starts[run]), length);
  }
  return result;
}

std::optional<Array> joinAlongAxis(std::span<const Array* const> parts, size_t axis) {
  if (parts.empty() || axis >= parts[0]->rank()) return std::nullopt;
  Ints dims = parts[0]->dims();
  std::optional<int64_t> total = 0;
  for (const Array* part : parts) {
    if (part->type() != parts[0]->type() || part->rank() != dims.size()) return std::nullopt;
    dims[axis] = part->dims()[axis];
    total = checkedAdd(*total, dims[axis]);
    if (!total || part->dims() != dims) return std::nullopt;
  }
  dims[axis] = *total;
  Array result(parts[0]->type(), std::move(dims));
  const AxisBlocks to = blocksAround(result, axis);
  size_t offset = 0;
  for (const Array* part : parts) {
    const AxisBlocks from = blocksAround(*part, axis);
    const size_t run = from.size * from.inner;
    for (size_t outer = 0; outer < from.outer; ++outer) {
      copyElements(result, (outer * to.size * to.inner) + offset, *part, outer * run, run);
    }
    offset += run;
  }
  return result;
}

}  // namespace netlathe
