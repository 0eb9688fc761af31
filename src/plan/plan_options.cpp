#include "plan/plan_options.h"

#include <algorithm>

#include "base/error.h"

namespace netlathe {

PlanOptions::PlanOptions(const Options& options)
    : alignment(options.alignment), inputShapes(options.inputShape), schedule(parseSchedule(options.schedule)) {
  constexpr uint64_t kLargestAlignment = uint64_t{1} << 30;
  if (alignment == 0 || alignment > kLargestAlignment)
    failUsage("--alignment: ", *alignment, " is not between 1 and 2^30");
  if (const auto found = std::ranges::find(kStrategyNames, options.strategy); found != kStrategyNames.end()) {
    memory.placement.strategy = static_cast<Strategy>(found - kStrategyNames.begin());
  }
  if (options.timeLimit) memory.placement.seconds = *options.timeLimit;
  if (options.capacity) memory.placement.capacity = *options.capacity;
  for (const auto& [name, bound] : options.bounds) memory.bounds[name] = parseAmount(bound);
  memory.sharing.inPlace = options.inPlace.value_or(true);
  memory.sharing.views = options.views.value_or(true);
}

}  // namespace netlathe
