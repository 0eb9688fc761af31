#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "ir/model.h"
#include "targets/profile.h"

namespace netlathe {

/// A node that the target leaves to the CPU.
struct Fallback {
  /// Its name, or else that of its first result.
  std::string node;
  std::string op;
  std::string reason;
};

struct Support {
  uint64_t nodes = 0;
  std::vector<Fallback> fallbacks;
  /// The fewest groups that the other nodes can run in, summed over all graphs.
  uint64_t partitions = 0;
  /// With those that the runtime adds for its layout.
  uint64_t transposes = 0;
};

/// The model is verified. It is inferred on the way.
Support findSupport(Model& model, const Profile& profile);

}  // namespace netlathe
