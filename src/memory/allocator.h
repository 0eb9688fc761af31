#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <unordered_map>
#include <utility>

namespace netlathe {

/// Which free range serves a request.
enum class Fit : uint8_t {
  /// None: the arena only grows.
  Never,
  /// The lowest that is large enough.
  First,
  /// The smallest that is large enough.
  Best,
};

/// Hands out ranges of an arena that grows as needed, one request after the other.
class ArenaAllocator {
 public:
  ArenaAllocator(Fit fit, uint64_t alignment) : fit_(fit), alignment_(alignment) {}

  /// The offset of `alignedSize(size, alignment)` bytes.
  uint64_t allocate(uint64_t size);
  /// Merges the range with its free neighbours. Throws Error unless an allocation starts at `offset`.
  void free(uint64_t offset);
  /// The most that the arena has ever held.
  uint64_t size() const { return size_; }

 private:
  std::optional<uint64_t> bestHole(uint64_t size) const;
  std::optional<uint64_t> firstHole(uint64_t size) const;
  void addHole(uint64_t offset, uint64_t size);
  /// Returns its size.
  uint64_t removeHole(uint64_t offset);

  Fit fit_;
  uint64_t alignment_;
  uint64_t size_ = 0;
  /// Everything from here on is free.
  uint64_t top_ = 0;
  std::unordered_map<uint64_t, uint64_t> allocated_;
  /// The free ranges below the top: sizes by offset, and pairs of size and offset.
  std::map<uint64_t, uint64_t> holes_;
  std::set<std::pair<uint64_t, uint64_t>> holesBySize_;
};

}  // namespace netlathe
