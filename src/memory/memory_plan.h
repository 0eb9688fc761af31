#pragma once

// Where each tensor of a model lies while it runs. It asks operators for traits alone, so it serves any dialect.

#include <cstdint>

#include "memory/placement.h"
#include "memory/storage.h"

namespace netlathe {

inline constexpr uint64_t kDefaultAlignment = 16;

struct MemorySettings {
  PlacementSettings placement{.alignment = kDefaultAlignment};
  Sharing sharing;
  Bounds bounds;
};

/// It points into the model. Weights are not in it.
struct MemoryPlan {
  Demand demand;
  /// Of `demand.blocks`.
  Placement placement;
  /// See `SizeResolver::takenAtMost`.
  Strings takenAtMost;

  uint64_t offsetOf(const PlannedTensor& tensor) const { return placement.offsets[tensor.block]; }
};

/// For the present order of a verified and inferred model. Throws Error that names the sizes that are open.
MemoryPlan planMemory(const Model& model, const MemorySettings& settings = {});

}  // namespace netlathe
