#pragma once

#include <functional>
#include <string_view>

#include "base/steps.h"
#include "rewrite/log.h"
#include "rewrite/pass.h"
#include "rewrite/settings.h"

namespace netlathe {

struct PassRequest {
  /// These name rules, passes or pipelines; no `passes` means the default pipeline. An unknown name is a UsageError.
  Strings passes;
  Strings skip;
  RewriteSettings settings;
  /// Called with the model in a state that can be printed, after each run of a pass that changed it.
  std::function<void(std::string_view pass)> afterPass;
};

/// The model computes the same after every step. After the last, its facts are inferred and the log is complete.
Steps runPasses(Model& model, const PassCatalogue& catalogue, PassRequest request, RewriteLog& log);

}  // namespace netlathe
