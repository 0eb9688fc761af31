#pragma once

#include "ir/model.h"
#include "rewrite/pass_manager.h"

namespace netlathe {

/// Every pass and rule that can be named.
const PassCatalogue& passCatalogue();

/// Adds what the target wants to a request. The user's choices win. Fails if the target is for another kind of model.
PassRequest tailored(PassRequest request, const Model& model);

/// Optimizes a verified model in place, and leaves it fit to be written. The user's `own` pass runs unless it is
/// skipped, as a first stage, so that it sees the graph as the file has it and again after each change.
Steps optimizeModel(Model& model, PassRequest request, RewriteLog& log, const Pass* own = nullptr);

}  // namespace netlathe
