#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "memory/block.h"

namespace netlathe {

/// Sections from `begin` up to but not including `end`.
struct Stretch {
  uint32_t begin = 0;
  uint32_t end = 0;

  uint32_t length() const { return end - begin; }
  bool meets(Stretch other) const { return begin < other.end && other.begin < end; }
  void include(Stretch other) {
    if (other.begin < begin) begin = other.begin;
    if (other.end > end) end = other.end;
  }
  friend bool operator==(Stretch, Stretch) = default;
};

/// Blocks, indexed by the sections that they cover.
struct Timeline {
  /// `blocks` are sorted by their start. Nothing if the index would take too much memory.
  static std::optional<Timeline> of(std::span<const Block> blocks);

  uint32_t blockCount() const { return static_cast<uint32_t>(spans.size()); }
  uint32_t sectionCount() const { return static_cast<uint32_t>(loads.size()); }
  std::span<const uint32_t> covering(uint32_t section) const {
    return {covers.data() + coverStarts[section], covers.data() + coverStarts[section + 1]};
  }
  /// Calls `visit` once for each block that meets the stretch, and returns their number.
  template <typename Visit>
  uint64_t forEachMeeting(Stretch stretch, Visit visit) const {
    for (const uint32_t block : covering(stretch.begin)) visit(block);
    for (uint32_t block = firstFrom[stretch.begin + 1]; block < firstFrom[stretch.end]; ++block) visit(block);
    return covering(stretch.begin).size() + firstFrom[stretch.end] - firstFrom[stretch.begin + 1];
  }

  /// For each block.
  std::vector<Stretch> spans;
  std::vector<uint64_t> sizes;
  /// For each section, the bytes that are alive.
  std::vector<uint64_t> loads;
  /// For each section and for the end, the first block that starts there or later.
  std::vector<uint32_t> firstFrom;
  std::vector<uint32_t> coverStarts;
  std::vector<uint32_t> covers;
};

}  // namespace netlathe
