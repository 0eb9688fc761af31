#pragma once

#include "ir/model.h"
#include "targets/profile.h"

namespace netlathe {

/// Adds what the profile wants, and what follows from the operators that it lacks, to the user's `passes` and `skip`.
/// The user's choices win. Fails if the profile is for another kind of model.
void tailorRules(const Profile& profile, const Model& model, Strings& passes, Strings& skip);

}  // namespace netlathe
