#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "memory/block.h"

namespace netlathe {

enum class Strategy : uint8_t { Search, NoReuse, FirstFit, BestFit };
inline constexpr std::array<std::string_view, 4> kStrategyNames = {"search", "no-reuse", "first-fit", "best-fit"};

struct PlacementSettings {
  Strategy strategy = Strategy::Search;
  /// Of every offset and size; at least 1.
  uint64_t alignment = 1;
  /// The search stops at the first plan that fits.
  std::optional<uint64_t> capacity;
  /// It buys a fixed number of steps for each second. The clock cuts the search short only on a slow machine.
  /// Without it, the search takes a fraction of a second, or up to a minute to reach `capacity`.
  std::optional<double> seconds;
};

struct Placement {
  Offsets offsets;
  uint64_t arenaBytes = 0;
  /// The most bytes that are alive at once, after alignment.
  uint64_t lowerBound = 0;
  /// No arena is smaller than this. The search may prove more than `lowerBound`.
  uint64_t provedBound = 0;
  /// The clock stopped the search, so another run may give another plan.
  bool timedOut = false;
};

/// The plan is checked for overlap. It may exceed the capacity. Throws Error if the sizes are beyond kMaxArenaBytes.
Placement placeBlocks(std::span<const Block> blocks, const PlacementSettings& settings = {});

}  // namespace netlathe
