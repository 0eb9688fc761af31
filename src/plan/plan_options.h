#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "options/options.h"
#include "passes/schedule.h"

namespace netlathe {

/// What a plan can be asked for.
struct PlanOptions {
  /// Throws UsageError.
  explicit PlanOptions(const Options& options = {});

  /// Without its alignment, whose default depends on what is planned.
  MemorySettings memory;
  std::optional<uint64_t> alignment;
  std::vector<Assignment> inputShapes;
  Schedule schedule = Schedule::File;
};

}  // namespace netlathe
