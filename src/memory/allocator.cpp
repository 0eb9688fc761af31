#include "memory/allocator.h"

#include <algorithm>
#include <iterator>

#include "base/error.h"
#include "memory/block.h"

namespace netlathe {

uint64_t ArenaAllocator::allocate(uint64_t size) {
  size = alignedSize(size, alignment_);
  const std::optional<uint64_t> hole = fit_ == Fit::First ? firstHole(size) : bestHole(size);
  const uint64_t offset = hole.value_or(top_);
  if (!hole) {
    top_ += size;
    size_ = std::max(size_, top_);
  } else if (const uint64_t rest = removeHole(offset) - size; rest > 0) {
    addHole(offset + size, rest);
  }
  allocated_.emplace(offset, size);
  return offset;
}

void ArenaAllocator::free(uint64_t offset) {
  const auto found = allocated_.find(offset);
  if (found == allocated_.end()) fail("nothing is allocated at offset ", offset);
  uint64_t end = offset + found->second;
  allocated_.erase(found);
  if (fit_ == Fit::Never) return;
  if (holes_.contains(end)) end += removeHole(end);
  if (const auto above = holes_.lower_bound(offset); above != holes_.begin()) {
    const auto [start, size] = *std::prev(above);
    if (start + size == offset) offset -= removeHole(start);
  }
  if (end == top_) {
    top_ = offset;
  } else {
    addHole(offset, end - offset);
  }
}

std::optional<uint64_t> ArenaAllocator::bestHole(uint64_t size) const {
  const auto found = holesBySize_.lower_bound({size, 0});
  return found == holesBySize_.end() ? std::nullopt : std::optional(found->second);
}

/// Walks the holes by offset and the fitting sizes at once. Either walk finds it, and one of them is usually short.
std::optional<uint64_t> ArenaAllocator::firstHole(uint64_t size) const {
  std::optional<uint64_t> lowest;
  auto byOffset = holes_.begin();
  for (auto bySize = holesBySize_.lower_bound({size, 0}); bySize != holesBySize_.end(); ++byOffset) {
    if (byOffset->second >= size) return byOffset->first;
    lowest = std::min(lowest.value_or(bySize->second), bySize->second);
    bySize = holesBySize_.lower_bound({bySize->first + 1, 0});
  }
  return lowest;
}

void ArenaAllocator::addHole(uint64_t offset, uint64_t size) {
  holes_.emplace(offset, size);
  holesBySize_.emplace(size, offset);
}

uint64_t ArenaAllocator::removeHole(uint64_t offset) {
  const uint64_t size = holes_.extract(offset).mapped();
  holesBySize_.erase({size, offset});
  return size;
}

}  // namespace netlathe
