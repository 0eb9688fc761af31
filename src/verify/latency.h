#pragma once

#include <vector>

#include "verify/open_model.h"

namespace netlathe {

/// The seconds of each run of the two models, which took turns.
struct TimedRuns {
  std::vector<double> original;
  std::vector<double> changed;
  double originalLoadSeconds = 0;
  double changedLoadSeconds = 0;
};

/// With the runtime's optimizer on, as a user would run them. It adds to the times of other signatures. Throws
/// Concluded if only the changed model fails so.
Steps timeModels(const Contest& contest, const Case& subject, TimedRuns& times);

/// It claims a change only if chance would hardly show one.
Latency summarizeTimes(const TimedRuns& times);

}  // namespace netlathe
