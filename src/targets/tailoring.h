#pragma once

#include <vector>

#include "ir/model.h"
#include "rewrite/log.h"
#include "rewrite/settings.h"
#include "targets/profile.h"

namespace netlathe {

/// Adds what the profile wants, and what follows from the operators that it lacks, to the user's `passes` and `skip`.
/// The user's choices win. Fails if the profile is for another kind of model.
void tailorRules(const Profile& profile, const Model& model, Strings& passes, Strings& skip);

/// The rewrites that depend on where the target places each node. They come last, as other rules would undo them.
/// `passes` and `skip` are tailored. Gives the log of each run of rules.
std::vector<RewriteLog> fitToPlacement(Model& model, const Profile& profile, const Strings& passes, const Strings& skip,
                                       RewriteSettings settings);

}  // namespace netlathe
