#pragma once

#include "base/steps.h"
#include "passes/half/hazards.h"
#include "rewrite/log.h"

namespace netlathe::half {

/// Gives each unit the precision that it was settled on, with Casts between those that differ.
Steps retypeUnits(Model& model, const Units& units, HalfPrecisionRecord& record, RewriteLog& log);

/// Each f32 weight that fits becomes f16 behind a Cast.
Steps storeWeightsInHalf(Model& model, FitCache& fits, HalfPrecisionRecord& record, RewriteLog& log);

/// Those that the main graph and its subgraphs read.
Values singleConstants(const Model& model);

}  // namespace netlathe::half
