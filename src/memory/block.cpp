#include "memory/block.h"

#include <algorithm>
#include <iterator>
#include <map>
#include <tuple>

#include "base/sort.h"

namespace netlathe {

uint64_t alignedSize(uint64_t size, uint64_t alignment) {
  return size == 0 ? alignment : ((size - 1) / alignment + 1) * alignment;
}

std::vector<BlockEvent> eventsOf(std::span<const Block> blocks) {
  std::vector<BlockEvent> events;
  events.reserve(2 * blocks.size());
  for (uint32_t i = 0; i < blocks.size(); ++i) {
    events.push_back({blocks[i].lower, true, i});
    events.push_back({blocks[i].upper, false, i});
  }
  sortStably(events, {}, [](const BlockEvent& event) { return std::tie(event.time, event.isStart, event.block); });
  return events;
}

uint64_t peakBytes(std::span<const Block> blocks) {
  uint64_t alive = 0;
  uint64_t peak = 0;
  for (const BlockEvent& event : eventsOf(blocks)) {
    alive = event.isStart ? alive + blocks[event.block].size : alive - blocks[event.block].size;
    peak = std::max(peak, alive);
  }
  return peak;
}

uint64_t arenaBytes(std::span<const Block> blocks, std::span<const uint64_t> offsets) {
  uint64_t top = 0;
  for (size_t i = 0; i < blocks.size(); ++i) top = std::max(top, offsets[i] + blocks[i].size);
  return top;
}

std::optional<std::pair<size_t, size_t>> findOverlap(std::span<const Block> blocks, std::span<const uint64_t> offsets) {
  std::map<uint64_t, size_t> alive;
  for (const BlockEvent& event : eventsOf(blocks)) {
    const uint64_t offset = offsets[event.block];
    if (!event.isStart) {
      alive.erase(offset);
      continue;
    }
    if (const auto above = alive.lower_bound(offset + blocks[event.block].size); above != alive.begin()) {
      const auto [start, other] = *std::prev(above);
      if (start + blocks[other].size > offset) return std::pair<size_t, size_t>(other, event.block);
    }
    alive.emplace(offset, event.block);
  }
  return std::nullopt;
}

Blocks inSections(std::span<const Block> blocks) {
  Blocks result(blocks.begin(), blocks.end());
  int64_t sections = 0;
  bool afterStart = false;
  for (const BlockEvent& event : eventsOf(blocks)) {
    if (afterStart && !event.isStart) ++sections;
    afterStart = event.isStart;
    (event.isStart ? result[event.block].lower : result[event.block].upper) = sections;
  }
  return result;
}

}  // namespace netlathe
