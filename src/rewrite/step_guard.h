#pragma once

// Keeps rules that change rounding away from the values that reach a step. See `StepOperands`.

#include "rewrite/patch_effect.h"

namespace netlathe {

/// Whether the patch replaces such a value, or computes one anew for a node that it rebuilds.
bool touchesStepOperand(const Patch& patch, const PatchEffect& effect);

/// After any patch is applied. `touched` are the nodes that it added, and those whose operands it changed.
void followStepOperands(const Patch& patch, const Nodes& touched);

}  // namespace netlathe
