#include "memory/placement.h"

#include <algorithm>
#include <numeric>
#include <utility>
#include <vector>

#include "base/error.h"
#include "memory/budget.h"
#include "memory/exact_search.h"
#include "memory/greedy.h"

namespace netlathe {
namespace {

constexpr uint64_t kDefaultSearchSteps = 150'000'000;
constexpr double kStepsPerSecond = 200'000'000;
constexpr double kDefaultSecondsToFit = 60;
constexpr uint64_t kFirstAttemptSteps = 1'000'000;
constexpr uint64_t kEndlessSteps = uint64_t{1} << 60;

Budget budgetFor(const PlacementSettings& settings) {
  // The first plan that fits is the same however long it takes to find.
  if (settings.capacity) return Budget(kEndlessSteps, settings.seconds.value_or(kDefaultSecondsToFit));
  if (!settings.seconds) return Budget(kDefaultSearchSteps);
  const double steps = std::min(*settings.seconds * kStepsPerSecond, static_cast<double>(kEndlessSteps));
  return Budget(static_cast<uint64_t>(steps), *settings.seconds);
}

/// Blocks that can be planned on their own, with the best plan so far.
struct Piece {
  /// Where its offsets count from.
  uint64_t base = 0;
  std::vector<uint32_t> members;
  Blocks blocks;
  std::optional<Timeline> line;
  Offsets offsets;
  uint64_t height = kMaxArenaBytes + 1;

  void add(uint32_t member, const Block& block) {
    members.push_back(member);
    blocks.push_back(block);
  }

  void offer(std::optional<Offsets> plan) {
    if (!plan || base + arenaBytes(blocks, *plan) >= height) return;
    offsets = std::move(*plan);
    height = base + arenaBytes(blocks, offsets);
  }
};

/// Cuts at each time that no block crosses.
void appendCutPieces(const Piece& whole, std::vector<Piece>& pieces) {
  size_t alive = 0;
  for (const BlockEvent& event : eventsOf(whole.blocks)) {
    if (alive == 0) pieces.push_back({.base = whole.base});
    alive = event.isStart ? alive + 1 : alive - 1;
    if (event.isStart) pieces.back().add(whole.members[event.block], whole.blocks[event.block]);
  }
}

/// Places the blocks that meet all others at the bottom, which loses nothing, and returns the rest.
Piece abovePlinth(const Piece& piece, Offsets& offsets) {
  const int64_t firstEnd = std::ranges::min(piece.blocks, {}, &Block::upper).upper;
  const int64_t lastStart = piece.blocks.back().lower;
  Piece rest{.base = piece.base};
  for (size_t i = 0; i < piece.blocks.size(); ++i) {
    if (piece.blocks[i].lower < firstEnd && piece.blocks[i].upper > lastStart) {
      offsets[piece.members[i]] = rest.base;
      rest.base += piece.blocks[i].size;
    } else {
      rest.add(piece.members[i], piece.blocks[i]);
    }
  }
  return rest;
}

/// The blocks that are in none of the pieces get their offsets.
std::vector<Piece> piecesOf(const Blocks& blocks, Offsets& offsets) {
  // Lifetimes that nest would otherwise take a round each.
  constexpr int kMostRounds = 8;
  Piece all;
  for (uint32_t i = 0; i < blocks.size(); ++i) all.add(i, blocks[i]);
  std::vector<Piece> pieces;
  appendCutPieces(all, pieces);
  for (int round = 0; round < kMostRounds; ++round) {
    for (Piece& piece : std::exchange(pieces, {})) {
      if (const Piece rest = abovePlinth(piece, offsets); rest.base > piece.base) {
        appendCutPieces(rest, pieces);
      } else {
        pieces.push_back(std::move(piece));
      }
    }
  }
  return pieces;
}

/// Quick plans first, then exact searches for ever smaller arenas with ever more steps.
class ArenaSearch {
 public:
  ArenaSearch(const Blocks& blocks, const PlacementSettings& settings, Placement& result)
      : budget_(budgetFor(settings)), result_(result) {
    for (const Block& block : blocks) unit_ = std::gcd(unit_, block.size);
    result_.offsets.resize(blocks.size());
    pieces_ = piecesOf(blocks, result_.offsets);
  }

  void run(std::optional<uint64_t> capacity) {
    for (Piece& piece : pieces_) placeQuickly(piece, std::max(result_.lowerBound, capacity.value_or(0)));
    for (uint64_t steps = kFirstAttemptSteps; canGoOn(capacity); steps = std::min(2 * steps, kEndlessSteps)) {
      if (capacity) {
        attempt(*capacity, steps);
      } else {
        narrow(steps);
      }
    }
    for (const Piece& piece : pieces_) {
      for (size_t i = 0; i < piece.members.size(); ++i)
        result_.offsets[piece.members[i]] = piece.base + piece.offsets[i];
    }
    result_.timedOut = budget_.timedOut() && height() > capacity.value_or(result_.provedBound);
  }

 private:
  static void placeQuickly(Piece& piece, uint64_t enough) {
    for (const Fit fit : {Fit::Best, Fit::First}) {
      if (piece.height > enough) piece.offer(placeInTimeOrder(piece.blocks, fit));
    }
    if (piece.height > enough) piece.line = Timeline::of(piece.blocks);
    for (const Precedence precedence : {Precedence::Largest, Precedence::LargestArea, Precedence::Longest}) {
      if (piece.line && piece.height > enough) piece.offer(placeByPrecedence(*piece.line, precedence));
    }
  }

  uint64_t height() const {
    uint64_t highest = result_.lowerBound;
    for (const Piece& piece : pieces_) highest = std::max(highest, piece.height);
    return highest;
  }

  bool canGoOn(std::optional<uint64_t> capacity) const {
    const uint64_t highest = height();
    const uint64_t goal = capacity.value_or(result_.provedBound);
    const auto isStuck = [&](const Piece& piece) { return piece.height == highest && !piece.line; };
    return highest > goal && goal >= result_.provedBound && !budget_.isSpent() &&
           std::ranges::none_of(pieces_, isStuck);
  }

  /// Tries the bound itself, which can mostly be reached, and then halves the gap a few times.
  void narrow(uint64_t steps) {
    uint64_t failed = result_.provedBound;
    if (attempt(failed, 2 * steps)) return;
    for (int misses = 0; misses < 3 && height() > failed + unit_ && !budget_.isSpent();) {
      const uint64_t middle = failed + (height() - failed) / unit_ / 2 * unit_;
      if (attempt(middle, steps)) continue;
      failed = middle;
      ++misses;
    }
  }

  bool attempt(uint64_t capacity, uint64_t steps) {
    capacity -= capacity % unit_;
    budget_.spend(pieces_.size());
    for (Piece& piece : pieces_) {
      if (piece.height <= capacity) continue;
      if (!piece.line) return false;
      SearchOutcome outcome = searchExactly(*piece.line, capacity - piece.base, ++attempts_, steps, budget_);
      if (outcome.isImpossible) result_.provedBound = std::max(result_.provedBound, capacity + unit_);
      if (!outcome.offsets) return false;
      piece.offer(std::move(outcome.offsets));
    }
    return true;
  }

  Budget budget_;
  std::vector<Piece> pieces_;
  Placement& result_;
  /// Every height is a multiple of it.
  uint64_t unit_ = 0;
  uint64_t attempts_ = 0;
};

Blocks alignedBlocks(std::span<const Block> blocks, uint64_t alignment) {
  Blocks aligned(blocks.begin(), blocks.end());
  uint64_t total = 0;
  for (Block& block : aligned) {
    block.size = alignedSize(std::min(block.size, kMaxArenaBytes), std::min(alignment, kMaxArenaBytes));
    total += block.size;
    if (total >= kMaxArenaBytes) fail("the sizes add up to 2^53 bytes or more, which is too large to plan");
  }
  return aligned;
}

}  // namespace

Placement placeBlocks(std::span<const Block> blocks, const PlacementSettings& settings) {
  const Blocks aligned = alignedBlocks(blocks, settings.alignment);
  Placement placement;
  placement.lowerBound = placement.provedBound = peakBytes(aligned);
  if (settings.strategy == Strategy::Search) {
    ArenaSearch(aligned, settings, placement).run(settings.capacity);
  } else {
    const Fit reuse = settings.strategy == Strategy::FirstFit ? Fit::First : Fit::Best;
    placement.offsets = placeInTimeOrder(aligned, settings.strategy == Strategy::NoReuse ? Fit::Never : reuse);
  }
  placement.arenaBytes = arenaBytes(aligned, placement.offsets);
  if (const auto overlap = findOverlap(aligned, placement.offsets)) {
    fail("internal error: the blocks ", overlap->first, " and ", overlap->second, " of the plan overlap");
  }
  return placement;
}

}  // namespace netlathe
