#pragma once

#include <cstddef>
#include <cstdint>

namespace netlathe {

// Far above what real models need, and low enough that a small file cannot demand much time, memory or stack.
inline constexpr size_t kMaxNesting = 32;
inline constexpr size_t kMaxRank = 64;
inline constexpr int64_t kMaxElements = int64_t{1} << 48;

}  // namespace netlathe
