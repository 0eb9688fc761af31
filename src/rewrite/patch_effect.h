#pragma once

#include <cstdint>

#include "rewrite/patch.h"

namespace netlathe {

/// A patch may add this much stored data: enough for shapes, scalars and a bias.
inline constexpr uint64_t kTinyBytes = 4096;

/// What applying a patch would do, worked out without touching the graph.
struct PatchEffect {
  /// The drafts that the replacements need, in the patch's order.
  Nodes added;
  /// Each before the nodes that it reads.
  Nodes removed;
  Values removedConstants;
  uint64_t addedBytes = 0;
  uint64_t removedBytes = 0;
};

PatchEffect effectOf(const Patch& patch);

}  // namespace netlathe
