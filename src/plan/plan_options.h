#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "options/assignment.h"
#include "passes/schedule.h"

namespace netlathe {

/// What a plan can be asked for.
struct PlanOptions {
  /// Without its alignment, whose default depends on what is planned.
  MemorySettings memory;
  std::optional<uint64_t> alignment;
  std::vector<Assignment> inputShapes;
  Schedule schedule = Schedule::File;

  /// Sets an option, or adds to it, from its flag without "--" and a word of the command line. Throws UsageError.
  void read(std::string_view flag, std::string_view word);
};

/// Reads a JSON object such as {"timeLimit": 2, "bounds": {"boxes": 100}, "inPlace": false}. Throws UsageError.
PlanOptions parsePlanOptions(std::string_view json);

}  // namespace netlathe
