#pragma once

#include <cstdint>
#include <optional>

#include "memory/budget.h"
#include "memory/timeline.h"

namespace netlathe {

struct SearchOutcome {
  std::optional<Offsets> offsets;
  /// It is proved that the blocks do not fit.
  bool isImpossible = false;
};

/// Looks for a plan within `capacity` for about `steps` of the budget. Given enough of them, it finds one or proves
/// that there is none. Another seed makes other guesses.
SearchOutcome searchExactly(const Timeline& line, uint64_t capacity, uint64_t seed, uint64_t steps, Budget& budget);

}  // namespace netlathe
