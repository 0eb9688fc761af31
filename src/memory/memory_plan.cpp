#include "memory/memory_plan.h"

#include "base/error.h"

namespace netlathe {

MemoryPlan planMemory(const Model& model, const MemorySettings& settings) {
  SizeResolver sizes(model, settings.bounds);
  const Storage storage(model, sizes, settings.sharing);
  if (const std::string missing = sizes.describeMissing(); !missing.empty()) fail(missing);
  MemoryPlan plan{.demand = demandOf(model, storage), .takenAtMost = sizes.takenAtMost()};
  plan.placement = placeBlocks(plan.demand.blocks, settings.placement);
  return plan;
}

}  // namespace netlathe
