#pragma once

// From options to the work of src/verify.

#include <memory>

#include "api/environment.h"
#include "options/options.h"
#include "report/report.h"
#include "verify/verification.h"

namespace netlathe {

VerifyOptions verifyOptionsOf(const Options& options);

/// The model with the changes to its inputs and outputs that `options` asks for. Fails if it has no runtime.
std::unique_ptr<RunnableModel> originalToVerify(const ModelFile& file, bool isAsRead, const Options& options,
                                                const Environment& environment);

/// Adds the verification to the report, and fails unless the models agree.
void verifyOptimized(const RunnableModel& original, const Model& optimized, const Options& options,
                     const Environment& environment, Report& report);

}  // namespace netlathe
