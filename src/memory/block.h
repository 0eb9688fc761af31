#pragma once

// The allocation problem, which knows nothing of graphs.

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <utility>
#include <vector>

namespace netlathe {

/// Bytes that stay in one place from the time `lower` up to but not including `upper`, which is later.
struct Block {
  int64_t lower = 0;
  int64_t upper = 0;
  uint64_t size = 0;
};

using Blocks = std::vector<Block>;
/// One for each block.
using Offsets = std::vector<uint64_t>;

/// The sizes of a problem add up to no more than this, so no sum overflows and JavaScript holds each exactly.
inline constexpr uint64_t kMaxArenaBytes = uint64_t{1} << 53;

/// A multiple of `alignment`, and at least one unit, so that every block has an address of its own.
uint64_t alignedSize(uint64_t size, uint64_t alignment);

/// The most bytes that are alive at once. No arena is smaller.
uint64_t peakBytes(std::span<const Block> blocks);

uint64_t arenaBytes(std::span<const Block> blocks, std::span<const uint64_t> offsets);

/// Two blocks that hold the same byte at the same time, if there are any.
std::optional<std::pair<size_t, size_t>> findOverlap(std::span<const Block> blocks, std::span<const uint64_t> offsets);

struct BlockEvent {
  int64_t time;
  bool isStart;
  uint32_t block;
};

/// Each start and end by time, and at one time the ends first.
std::vector<BlockEvent> eventsOf(std::span<const Block> blocks);

/// The same problem on the shortest time line from 0 that keeps which blocks meet. Each of its times is a section.
Blocks inSections(std::span<const Block> blocks);

}  // namespace netlathe
