#pragma once

// Copies of elements, for arrays of every type. The caller has checked each axis, size and position.

#include <cstdint>
#include <optional>
#include <span>

#include "kernels/array.h"

namespace netlathe {

/// An array seen as [outer, size, inner] around one axis. All are 0 for an array without elements.
struct AxisBlocks {
  size_t outer = 0;
  size_t size = 0;
  size_t inner = 0;
};
AxisBlocks blocksAround(const Array& array, size_t axis);

/// Both arrays have one type.
void copyElements(Array& target, size_t to, const Array& source, size_t from, size_t count = 1);

/// The first element of `value` in every place.
Array filledArray(const Array& value, Ints dims);

/// Axis i of the result is axis `permutation[i]` of `source`.
Array permuteAxes(const Array& source, std::span<const int64_t> permutation);

/// `count` positions of one axis: `first`, `first + step` and so on.
Array sliceAxis(const Array& source, size_t axis, int64_t first, int64_t count, int64_t step = 1);

/// The given positions of one axis. A negative one stands for the first element of `fill`, or for zero without it.
Array takeFromAxis(const Array& source, size_t axis, std::span<const int64_t> positions, const Array* fill = nullptr);

/// The runs of elements that begin at `starts` and together fill `dims`.
Array takeRuns(const Array& source, std::span<const int64_t> starts, Ints dims);

/// Nothing unless there are parts, and they have one type and differ along `axis` alone.
std::optional<Array> joinAlongAxis(std::span<const Array* const> parts, size_t axis);

}  // namespace netlathe
