#pragma once

// The inputs and outputs of a model, before and after a change.

#include <string>
#include <vector>

#include "ir/model.h"

namespace netlathe {

struct Port {
  bool isOutput = false;
  std::string name;
  /// The declared types, such as "f32[batch,3]". Empty on the side that lacks the port.
  std::string before;
  std::string after;
};

/// With `before` alone. An input that has a default is left out.
std::vector<Port> portsOf(const Model& model);

/// The inputs, and then the outputs, that either has.
std::vector<Port> comparePorts(std::vector<Port> before, const Model& after);

}  // namespace netlathe
