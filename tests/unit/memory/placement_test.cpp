#include "memory/placement.h"

#include <gmock/gmock.h>

#include <algorithm>
#include <random>
#include <vector>

#include "memory/allocator.h"
#include "support/text.h"

namespace netlathe {
namespace {

bool livesWith(const Block& a, const Block& b) { return a.lower < b.upper && b.lower < a.upper; }

bool anyPairOverlaps(const Blocks& blocks, const Offsets& offsets) {
  for (size_t a = 0; a < blocks.size(); ++a) {
    for (size_t b = 0; b < a; ++b) {
      const bool shareBytes = offsets[a] < offsets[b] + blocks[b].size && offsets[b] < offsets[a] + blocks[a].size;
      if (shareBytes && livesWith(blocks[a], blocks[b])) return true;
    }
  }
  return false;
}

/// Stacks the blocks in every order, giving up on one that cannot beat `best`.
void stackEveryWay(const Blocks& blocks, Offsets& tops, uint64_t floor, uint64_t& best) {
  if (std::ranges::count(tops, 0) == 0) best = std::min(best, *std::ranges::max_element(tops));
  for (size_t next = 0; next < blocks.size(); ++next) {
    if (tops[next] > 0) continue;
    uint64_t offset = 0;
    for (size_t other = 0; other < blocks.size(); ++other) {
      if (livesWith(blocks[next], blocks[other])) offset = std::max(offset, tops[other]);
    }
    if (offset < floor || offset + blocks[next].size >= best) continue;
    tops[next] = offset + blocks[next].size;
    stackEveryWay(blocks, tops, offset, best);
    tops[next] = 0;
  }
}

/// Fills a strip without any gap, so that the blocks fit in `height` and in no less.
Blocks tiling(std::mt19937& random, int64_t length, uint64_t height) {
  Blocks blocks;
  std::vector<uint64_t> floors(static_cast<size_t>(length));
  for (auto low = floors.begin(); *low < height; low = std::ranges::min_element(floors)) {
    auto end = low + 1;
    while (end != floors.end() && *end == *low && random() % 6 != 0) ++end;
    const uint64_t size = std::min<uint64_t>(1 + random() % (height / 4), height - *low);
    blocks.push_back({low - floors.begin(), end - floors.begin(), size});
    std::fill(low, end, *low + size);
  }
  return blocks;
}

TEST(ArenaAllocator, PicksHolesByItsFitAndMergesNeighbours) {
  for (const Fit fit : {Fit::Never, Fit::First, Fit::Best}) {
    ArenaAllocator arena(fit, 8);
    Offsets offsets;
    for (const uint64_t size : {8, 7, 8, 0, 16, 1}) offsets.push_back(arena.allocate(size));
    EXPECT_EQ(offsets, (Offsets{0, 8, 16, 24, 32, 48}));
    for (const uint64_t offset : {0, 16, 8, 32}) arena.free(offset);
    EXPECT_EQ(arena.allocate(16), fit == Fit::Never ? 56 : fit == Fit::First ? 0 : 32);
    EXPECT_EQ(arena.allocate(24), fit == Fit::Never ? 72 : fit == Fit::First ? 56 : 0);
    EXPECT_EQ(arena.size(), fit == Fit::Never ? 96 : fit == Fit::First ? 80 : 56);
  }
}

TEST(ArenaAllocator, RefusesToFreeWhatIsNotAllocated) {
  ArenaAllocator arena(Fit::First, 1);
  const uint64_t offset = arena.allocate(4);
  EXPECT_EQ(errorOf([&] { arena.free(2); }), "nothing is allocated at offset 2");
  arena.free(offset);
  EXPECT_EQ(errorOf([&] { arena.free(offset); }), "nothing is allocated at offset 0");
}

TEST(Placement, FindsOverlapExactlyWhereAPairHasIt) {
  std::mt19937 random(1);
  for (int round = 0; round < 500; ++round) {
    Blocks blocks;
    Offsets offsets;
    for (int i = 0; i < 5; ++i) {
      const auto lower = static_cast<int64_t>(random() % 6);
      blocks.push_back({lower, lower + 1 + static_cast<int64_t>(random() % 3), 1 + random() % 4});
      offsets.push_back(random() % 12);
    }
    ASSERT_EQ(findOverlap(blocks, offsets).has_value(), anyPairOverlaps(blocks, offsets)) << round;
  }
}

TEST(Placement, SearchEqualsBruteForceAndProvesIt) {
  std::mt19937 random(2);
  int aboveBound = 0;
  for (int round = 0; round < 1500; ++round) {
    Blocks blocks;
    for (int64_t i = 0; i < 5; ++i) {
      blocks.push_back({i % 4, i % 4 + 2 + static_cast<int64_t>(random() % 3 == 0), 1 + random() % 3});
    }
    // Every moment is filled to the same load, which makes gaps costly.
    const uint64_t load = peakBytes(blocks) + 1;
    for (const int64_t time : {0, 1, 3, 4}) {
      uint64_t alive = 0;
      for (const Block& block : blocks) alive += livesWith(block, {time, time + 1}) ? block.size : 0;
      if (time % 4 == 0 || random() % 2 == 0) blocks.push_back({time, time + 1, load - alive});
    }
    Offsets tops(blocks.size());
    const Placement placement = placeBlocks(blocks);
    uint64_t best = placement.arenaBytes;
    if (best > placement.lowerBound) stackEveryWay(blocks, tops, 0, best);
    ASSERT_FALSE(anyPairOverlaps(blocks, placement.offsets)) << round;
    ASSERT_EQ(placement.arenaBytes, best) << round;
    ASSERT_EQ(placement.provedBound, best) << round;
    aboveBound += best > placement.lowerBound;
  }
  EXPECT_GT(aboveBound, 0);
}

TEST(Placement, SearchRecoversPerfectPackingsThatTheOtherStrategiesMiss) {
  std::mt19937 random(3);
  for (int round = 0; round < 20; ++round) {
    const Blocks blocks = tiling(random, 24, 64);
    const Placement placement = placeBlocks(blocks, {.capacity = 64});
    ASSERT_EQ(placement.arenaBytes, 64) << round;
    ASSERT_FALSE(anyPairOverlaps(blocks, placement.offsets));
    ASSERT_EQ(placeBlocks(blocks, {.capacity = 64}).offsets, placement.offsets);
    for (const Strategy strategy : {Strategy::NoReuse, Strategy::FirstFit, Strategy::BestFit}) {
      const Placement simple = placeBlocks(blocks, {.strategy = strategy, .alignment = 3});
      ASSERT_FALSE(anyPairOverlaps(blocks, simple.offsets));
      ASSERT_TRUE(std::ranges::all_of(simple.offsets, [](uint64_t offset) { return offset % 3 == 0; }));
    }
  }
}

TEST(Placement, TakesNoBlocksAndRefusesHugeOnes) {
  EXPECT_EQ(placeBlocks({}).arenaBytes, 0);
  EXPECT_THAT(errorOf([] { placeBlocks(Blocks{{0, 1, ~uint64_t{0}}}); }), testing::HasSubstr("too large"));
}

}  // namespace
}  // namespace netlathe
