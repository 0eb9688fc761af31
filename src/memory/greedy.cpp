#include "memory/greedy.h"

#include <algorithm>
#include <numeric>
#include <utility>
#include <vector>

#include "base/sort.h"

namespace netlathe {

Offsets placeInTimeOrder(std::span<const Block> blocks, Fit fit) {
  ArenaAllocator allocator(fit, 1);
  Offsets offsets(blocks.size());
  for (const BlockEvent& event : eventsOf(blocks)) {
    if (event.isStart) {
      offsets[event.block] = allocator.allocate(blocks[event.block].size);
    } else {
      allocator.free(offsets[event.block]);
    }
  }
  return offsets;
}

std::optional<Offsets> placeByPrecedence(const Timeline& line, Precedence precedence) {
  const auto rank = [&](uint32_t block) {
    const auto size = static_cast<double>(line.sizes[block]);
    const double length = line.spans[block].length();
    if (precedence == Precedence::Longest) return std::pair(-length, -size);
    return std::pair(precedence == Precedence::Largest ? -size : -size * length, 0.0);
  };
  std::vector<uint32_t> order(line.blockCount());
  std::iota(order.begin(), order.end(), 0);
  sortStably(order, {}, rank);

  const uint64_t mostMeetings = 4'000'000 + uint64_t{64} * line.blockCount();
  uint64_t meetings = 0;
  Offsets offsets(order.size(), kMaxArenaBytes);
  std::vector<std::pair<uint64_t, uint64_t>> taken;
  for (const uint32_t block : order) {
    taken.clear();
    meetings += line.forEachMeeting(line.spans[block], [&](uint32_t other) {
      if (offsets[other] != kMaxArenaBytes) taken.emplace_back(offsets[other], offsets[other] + line.sizes[other]);
    });
    if (meetings > mostMeetings) return std::nullopt;
    std::ranges::sort(taken);
    uint64_t offset = 0;
    for (const auto& [start, end] : taken) {
      if (start >= offset + line.sizes[block]) break;
      offset = std::max(offset, end);
    }
    offsets[block] = offset;
  }
  return offsets;
}

}  // namespace netlathe
