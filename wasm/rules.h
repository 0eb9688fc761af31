#pragma once

#include "edit/user_rules.h"
#include "host.h"

namespace netlathe {

/// For the RuleSet of src/rules.ts.
UserRules::Caller callerOf(const val& rules);

}  // namespace netlathe
