#pragma once

// Demands that tie an operator's attributes and operands to each other.

#include <span>
#include <string_view>

#include "ir/node.h"

namespace netlathe {

struct Tie {
  /// With spaces between them.
  std::string_view operators;
  /// A clause that says what is wrong.
  std::string_view fault;
  /// It is asked only once the node meets the demands of demands.h.
  bool (*isBroken)(const Node&);
};

std::span<const Tie> onnxTies();
std::span<const Tie> tfliteTies();

}  // namespace netlathe
