#pragma once

#include "ir/node.h"

namespace netlathe {

/// Whether the inferred sizes of its operands, with its attributes, prove that no run of the node can succeed.
/// Inference describes the runs that do succeed, so it does not tell when there is none.
bool hasSizeClash(const Node& node);

/// The part of that which ranks alone prove, so that no runtime forgives it for an empty operand.
bool hasRankClash(const Node& node);

}  // namespace netlathe
