#pragma once

// What quantizing learns by running the samples. Each function runs all of them, one at a time.

#include "passes/quantize/plan.h"

namespace netlathe::quantize {

/// Sets `hasHeavyConvolutions`.
Steps weighConvolutions(const Model& model, Plan& plan);

/// Sets `seen` for each weight that it can.
Steps observeInputs(const Model& model, Plan& plan);

/// Sets the fixed ranges. The weights must be balanced.
Steps measureRanges(const Model& model, Plan& plan);

/// Widens the fewest layers that bring the samples within the limit, and gives their error then.
Steps widenToLimit(const Model& model, Plan& plan, double& error);

}  // namespace netlathe::quantize
