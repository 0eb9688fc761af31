#pragma once

// Checks of the nodes that a user makes, with an edit or a rule.

#include <string>

#include "ir/model.h"

namespace netlathe {

/// Such as "f32[n,3], nothing, i64[]".
std::string describeOperands(const Node& node);

/// Why an inferred node cannot run, in words that follow its description. Empty if nothing is known against it.
std::string findMisfit(const Model& model, const Node& node);

}  // namespace netlathe
