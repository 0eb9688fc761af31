#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

namespace netlathe {

using Ints = std::vector<int64_t>;

inline std::optional<int64_t> checkedAdd(int64_t a, int64_t b) {
  int64_t sum = 0;
  return __builtin_add_overflow(a, b, &sum) ? std::nullopt : std::optional(sum);
}

inline std::optional<int64_t> checkedMultiply(int64_t a, int64_t b) {
  int64_t product = 0;
  return __builtin_mul_overflow(a, b, &product) ? std::nullopt : std::optional(product);
}

/// The number of elements in a tensor of these sizes; nothing if one is negative or the product overflows.
inline std::optional<int64_t> checkedCount(std::span<const int64_t> dims) {
  std::optional<int64_t> count = 1;
  bool empty = false;
  for (const int64_t dim : dims) {
    if (dim < 0) return std::nullopt;
    empty = empty || dim == 0;
    if (count) count = checkedMultiply(*count, dim);
  }
  return empty ? 0 : count;
}

/// An axis that may count from the end, as an index below `rank`; nothing if it is out of range.
inline std::optional<size_t> checkedAxis(int64_t axis, size_t rank) {
  const auto count = static_cast<int64_t>(rank);
  if (axis < -count || axis >= count) return std::nullopt;
  return static_cast<size_t>(axis < 0 ? axis + count : axis);
}

}  // namespace netlathe
