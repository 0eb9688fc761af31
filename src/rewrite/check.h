#pragma once

#include "rewrite/log.h"
#include "rewrite/pass.h"
#include "rewrite/patch.h"

namespace netlathe {

/// Evaluates the old and the new values of a patch that is about to be applied, on seeded random inputs, and counts
/// it in `record`. Throws an Error that names the rule and the node if they differ.
void checkRewrite(const Rule& rule, const Patch& patch, const Nodes& removed, const Nodes& added, CheckRecord& record);

}  // namespace netlathe
