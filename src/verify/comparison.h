#pragma once

#include <vector>

#include "verify/open_model.h"

namespace netlathe {

/// Runs the changed model on the cases, and adds them to the result. Throws Concluded or Error unless all pass.
/// With `hasStrayRuns`, an original that has state is first run afresh.
Steps compareCases(const Contest& contest, std::vector<Case>& cases, bool hasStrayRuns);

/// Sets `advice` to a clause about the first value that differs, among those that have one name in both graphs.
Steps findFirstDifference(const Contest& contest, const Feed& feed, std::string& advice);

/// Floats of another type are converted first.
Deviation deviationOf(const Tensors& expected, Tensors actual);

}  // namespace netlathe
