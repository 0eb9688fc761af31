#pragma once

#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include "memory/budget.h"
#include "memory/timeline.h"

namespace netlathe {

/// A plan that grows from the bottom up. Each section has a floor, below which nothing more is placed.
/// Every change can be undone.
class Skyline {
 public:
  /// The floor beside a stretch that no waiting block leaves, and the lowest place of a block that is placed.
  static constexpr uint64_t kSky = uint64_t{1} << 60;

  /// No section's load is above the capacity.
  Skyline(const Timeline& line, uint64_t capacity, Budget& budget);

  uint64_t floor(uint32_t section) const { return floors_[section]; }
  /// The bytes of the section that wait to be placed.
  uint64_t waiting(uint32_t section) const { return waiting_[section]; }
  /// The bytes of the section that may still be left empty.
  uint64_t slack(uint32_t section) const { return capacity_ - floors_[section] - waiting_[section]; }
  /// Whether a waiting block covers both this section and the one before it.
  bool isJoined(uint32_t section) const { return crossing_[section] > 0; }
  uint64_t floorBefore(Stretch stretch) const { return isJoined(stretch.begin) ? floors_[stretch.begin - 1] : kSky; }
  uint64_t floorAfter(Stretch stretch) const { return isJoined(stretch.end) ? floors_[stretch.end] : kSky; }
  /// The highest floor under the block.
  uint64_t lowest(uint32_t block) const { return lowest_[block]; }
  /// Whether it is known not to lie at its lowest place.
  bool isRefused(uint32_t block) const { return refusedAt_[block] == lowest_[block]; }
  /// Of the blocks that are placed.
  const Offsets& offsets() const { return offsets_; }

  /// Blocks cannot fit in `section`, whatever the state outside `cause`.
  struct Conflict {
    uint32_t section;
    Stretch cause;
  };

  /// At its lowest place.
  std::optional<Conflict> place(uint32_t block);
  std::optional<Conflict> raise(Stretch stretch, uint64_t height);
  /// Rules out its lowest place, for it and for the blocks that equal it.
  void refuse(uint32_t block);

  size_t mark() const { return trail_.size(); }
  void undo(size_t mark);

 private:
  void set(uint64_t& place, uint64_t value) { trail_.emplace_back(&place, std::exchange(place, value)); }
  std::optional<Conflict> check(uint32_t section);

  const Timeline& line_;
  uint64_t capacity_;
  Budget& budget_;
  std::vector<uint64_t> floors_;
  std::vector<uint64_t> waiting_;
  std::vector<uint64_t> crossing_;
  std::vector<uint64_t> lowest_;
  std::vector<uint64_t> refusedAt_;
  Offsets offsets_;
  /// For each section, the block that last showed it to be feasible. It mostly still does.
  std::vector<uint32_t> witnesses_;
  std::vector<std::pair<uint64_t*, uint64_t>> trail_;
};

}  // namespace netlathe
