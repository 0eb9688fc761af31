#pragma once

// From options to the work of src/verify.

#include <memory>

#include "api/session.h"
#include "verify/runnable_model.h"
#include "verify/verification.h"

namespace netlathe {

/// What `netlathe verify` does. `madeWith` has the options that `changed` was optimized with, if any: the original
/// then gets the same inputs and outputs. A failed check is no Error: see `result`.
Steps verifySessions(const Session& original, const Session& changed, Options options, Environment environment,
                     Verification& result, std::optional<Options> madeWith = std::nullopt);

/// The verification of one optimization.
class ResultCheck {
 public:
  /// Keeps the model as it is now.
  ResultCheck(const Session& session, const Options& options, const Environment& environment);

  /// Fails if there is no runtime, so that this is known before any long work.
  Steps requireRuntime();
  /// Adds the verification to the report, and fails unless it passed.
  Steps run(const Model& optimized, Report& report);

 private:
  Runtimes& runtimes_;
  VerifyOptions options_;
  RunnableModel original_;
};

}  // namespace netlathe
