#pragma once

#include <memory>

#include "ir/model.h"
#include "rewrite/pass_manager.h"

namespace netlathe {

/// Every pass and rule that can be named.
const PassCatalogue& passCatalogue();

/// An optimization of a verified model, in place. `passes` and `skip` name rules, passes or pipelines; no `passes`
/// means the default pipeline. An unknown name is a UsageError. The user's `own` pass runs unless it is skipped, as a
/// first stage, so that it sees the graph as the file has it and again after each change.
std::unique_ptr<PassManager> startOptimizing(Model& model, const Strings& passes, const Strings& skip,
                                             const RewriteSettings& settings, const Pass* own = nullptr);

}  // namespace netlathe
