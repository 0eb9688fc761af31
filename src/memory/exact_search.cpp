// If blocks fit at all, they also fit with each one resting on another or on the ground. So it is enough to fill the
// valleys of the skyline: a block lies on a valley's floor or it does not, and a valley that none lies in rises to its
// lower wall. A failure names the stretch of time that causes it, and the search jumps back over all choices elsewhere.
// It restarts often with other preferences, and turns first to the sections that have failed most.

#include "memory/exact_search.h"

#include <algorithm>
#include <limits>
#include <vector>

#include "base/hash.h"
#include "memory/skyline.h"

namespace netlathe {
namespace {

using Conflict = Skyline::Conflict;

class ExactSearch {
 public:
  ExactSearch(const Timeline& line, uint64_t capacity, uint64_t seed, Budget& budget)
      : line_(line),
        capacity_(capacity),
        budget_(budget),
        random_(seed),
        skyline_(line, capacity, budget),
        blame_(line.sectionCount(), 1),
        candidateSteps_(line.sectionCount() + 1),
        priorities_(line.blockCount()) {}

  SearchOutcome run(uint64_t steps) {
    const uint64_t end = budget_.spent() + steps;
    const uint64_t unit = 50 + line_.blockCount() / 8;
    // The Luby sequence: 1, 1, 2, 1, 1, 2, 4 and so on.
    for (uint64_t round = 1, length = 1;;) {
      restart();
      for (uint64_t failures = 0; failures < length * unit;) {
        if (budget_.spent() >= end || budget_.isSpent()) return {};
        const std::optional<Conflict> conflict = advance();
        if (isComplete_) return {.offsets = skyline_.offsets()};
        if (!conflict) continue;
        ++failures;
        ++blame_[conflict->section];
        if (!backtrack(conflict->cause)) return {.isImpossible = true};
      }
      const bool startsOver = (round & (~round + 1)) == length;
      round += startsOver ? 1 : 0;
      length = startsOver ? 1 : 2 * length;
    }
  }

 private:
  struct Choice {
    size_t mark;
    /// The sections that it changes, and those that rule out its alternative.
    Stretch changes;
    Stretch cause;
    /// The block that was placed, while refusing it is still to be tried.
    std::optional<uint32_t> open;
  };

  /// A level stretch between higher floors.
  struct Valley {
    Stretch stretch;
    uint64_t floor = 0;
    uint64_t wall = 0;
  };

  /// Where to choose next.
  struct Focus {
    Valley valley;
    uint32_t section = 0;
    double cost = std::numeric_limits<double>::infinity();
  };

  uint64_t draw(uint64_t limit) {
    random_ = combineHash(random_, limit);
    return (random_ >> 16) % limit;
  }

  void restart() {
    skyline_.undo(0);
    choices_.clear();
    for (double& blame : blame_) blame = 1 + (blame - 1) * 0.9;
    prefersTightSections_ = draw(2) == 0;
    constexpr double kFitBonuses[] = {1, 2, 32};
    fitBonus_ = kFitBonuses[draw(3)];
    const uint64_t kind = draw(4);
    for (uint32_t block = 0; block < line_.blockCount(); ++block) {
      const double length = line_.spans[block].length();
      const auto size = static_cast<double>(line_.sizes[block]);
      const double priority = kind == 0 ? length : kind == 1 ? size : length * (kind == 2 ? size : tightness(block));
      priorities_[block] = priority * static_cast<double>(1000 + draw(300));
    }
    budget_.spend(uint64_t{8} * line_.blockCount());
  }

  /// Near 1 if the block covers a section that is full, and far below otherwise.
  double tightness(uint32_t block) {
    const Stretch span = line_.spans[block];
    budget_.spend(span.length());
    const uint64_t load = *std::max_element(line_.loads.begin() + span.begin, line_.loads.begin() + span.end);
    double share = static_cast<double>(load) / static_cast<double>(capacity_);
    for (int i = 0; i < 5; ++i) share *= share;
    return share;
  }

  /// Makes one move, or sets `isComplete_`.
  std::optional<Conflict> advance() {
    Focus focus;
    budget_.spend(uint64_t{2} * line_.sectionCount());
    for (Stretch level; level.end < line_.sectionCount();) {
      level = {level.end, level.end + 1};
      if (skyline_.waiting(level.begin) == 0) continue;
      const uint64_t floor = skyline_.floor(level.begin);
      while (skyline_.isJoined(level.end) && skyline_.floor(level.end) == floor) ++level.end;
      const Valley valley{level, floor, std::min(skyline_.floorBefore(level), skyline_.floorAfter(level))};
      if (valley.wall < floor) continue;
      const size_t before = choices_.size();
      const std::optional<Conflict> conflict = survey(valley, focus);
      if (conflict || choices_.size() > before) return conflict;
    }
    isComplete_ = focus.valley.stretch.length() == 0;
    if (isComplete_) return std::nullopt;
    const uint32_t block = favourite(focus);
    choices_.push_back({skyline_.mark(), line_.spans[block], line_.spans[block], block});
    return skyline_.place(block);
  }

  /// Makes the move that the valley forces, if there is one. Otherwise it offers its sections as the focus.
  std::optional<Conflict> survey(const Valley& valley, Focus& focus) {
    const auto [begin, end] = valley.stretch;
    const Stretch walled{begin - (skyline_.isJoined(begin) ? 1 : 0), end + (skyline_.isJoined(end) ? 1 : 0)};
    budget_.spend(uint64_t{3} * (end - begin) + uint64_t{2} * (line_.firstFrom[end] - line_.firstFrom[begin]));
    std::fill(candidateSteps_.begin() + begin, candidateSteps_.begin() + end + 1, 0);
    uint64_t smallest = Skyline::kSky;
    uint64_t smallestRefused = Skyline::kSky;
    for (uint32_t block = line_.firstFrom[begin]; block < line_.firstFrom[end]; ++block) {
      if (skyline_.lowest(block) != valley.floor) continue;
      if (skyline_.isRefused(block)) {
        smallestRefused = std::min(smallestRefused, line_.sizes[block]);
      } else if (line_.spans[block] == walled) {
        // It meets all the blocks that are joined to it, so it may as well lie under them.
        choices_.push_back({skyline_.mark(), walled, walled});
        return skyline_.place(block);
      } else {
        smallest = std::min(smallest, line_.sizes[block]);
        ++candidateSteps_[line_.spans[block].begin];
        --candidateSteps_[line_.spans[block].end];
      }
    }
    if (smallest == Skyline::kSky) {
      // A refused block that fits in the gap could drop into it, and that plan has been ruled out.
      if (valley.wall == Skyline::kSky || smallestRefused <= valley.wall - valley.floor) return Conflict{begin, walled};
      choices_.push_back({skyline_.mark(), valley.stretch, walled});
      return skyline_.raise(valley.stretch, valley.wall);
    }

    const uint64_t leastWaste = std::min(smallest, valley.wall - valley.floor);
    int32_t candidates = 0;
    for (uint32_t section = begin; section < end; ++section) {
      candidates += candidateSteps_[section];
      const bool mayStayEmpty = skyline_.slack(section) >= leastWaste;
      if (candidates == 0 && !mayStayEmpty) return Conflict{section, walled};
      if (candidates == 0) continue;
      const int32_t ways = candidates + (mayStayEmpty ? 1 : 0);
      const uint64_t room = prefersTightSections_ ? skyline_.slack(section) + capacity_ / 64 + 1 : 1;
      const double cost = ways == 1 ? 0 : static_cast<double>(room) * ways / blame_[section];
      if (cost < focus.cost) focus = {valley, section, cost};
    }
    return std::nullopt;
  }

  /// Of the blocks that can lie on the floor of the section. One that keeps the skyline smooth gets a bonus.
  uint32_t favourite(const Focus& focus) const {
    const Stretch stretch = focus.valley.stretch;
    uint32_t best = 0;
    double bestPriority = -1;
    for (const uint32_t block : line_.covering(focus.section)) {
      if (skyline_.lowest(block) != focus.valley.floor || skyline_.isRefused(block)) continue;
      const uint64_t top = focus.valley.floor + line_.sizes[block];
      const auto bonus = [&](uint64_t wall) { return wall == top ? fitBonus_ * fitBonus_ : fitBonus_; };
      double priority = priorities_[block];
      if (line_.spans[block].begin == stretch.begin) priority *= bonus(skyline_.floorBefore(stretch));
      if (line_.spans[block].end == stretch.end) priority *= bonus(skyline_.floorAfter(stretch));
      if (priority > bestPriority) best = block;
      bestPriority = std::max(bestPriority, priority);
    }
    return best;
  }

  /// Takes the other way at the latest choice that has a part in the failure. False if there is none.
  bool backtrack(Stretch cause) {
    for (; !choices_.empty(); choices_.pop_back()) {
      Choice& choice = choices_.back();
      if (!cause.meets(choice.changes)) continue;
      cause.include(choice.cause);
      if (!choice.open) continue;
      skyline_.undo(choice.mark);
      skyline_.refuse(*choice.open);
      choice.open.reset();
      choice.cause = cause;
      return true;
    }
    return false;
  }

  const Timeline& line_;
  uint64_t capacity_;
  Budget& budget_;
  uint64_t random_;
  Skyline skyline_;
  std::vector<Choice> choices_;
  bool isComplete_ = false;
  /// For each section: how often it has failed lately, and how many more candidates cover it than the one before.
  std::vector<double> blame_;
  std::vector<int32_t> candidateSteps_;
  /// The preferences of this restart.
  std::vector<double> priorities_;
  double fitBonus_ = 1;
  bool prefersTightSections_ = false;
};

}  // namespace

SearchOutcome searchExactly(const Timeline& line, uint64_t capacity, uint64_t seed, uint64_t steps, Budget& budget) {
  if (std::ranges::any_of(line.loads, [&](uint64_t load) { return load > capacity; })) return {.isImpossible = true};
  return ExactSearch(line, capacity, seed, budget).run(steps);
}

}  // namespace netlathe
