#pragma once

#include <cstdint>
#include <vector>

#include "ir/model.h"

namespace netlathe {

/// The steps in which a value exists. Both ends are included.
struct Lifetime {
  const Value* value;
  uint32_t first;
  /// For an output of the model, the number of steps: it outlives the last one.
  uint32_t last;
};

/// The main graph and all that is inside it, on one time line.
struct Liveness {
  /// The node that runs at each step. One that holds graphs takes, for each of them, the steps of that graph and
  /// then one step to copy its outputs. What the node reads, captures or returns exists during all of those.
  Nodes steps;
  /// Of inputs and results, in the order in which they come to be. A subgraph's inputs last as long as it does.
  std::vector<Lifetime> lifetimes;
};

/// For the present order of the nodes, in which they can run. The model is verified.
Liveness livenessOf(const Model& model);

}  // namespace netlathe
