#pragma once

// Targets as the front ends name and show them.

#include <string>

#include "api/session.h"
#include "io/source.h"

namespace netlathe {

/// `target` is the name of a built-in profile, the JSON text of one, or the path of a file.
Profile loadProfile(const std::string& target, const Environment& environment);

struct TargetFit {
  Profile profile;
  Support before;
  Support after;
};

/// Optimizes the model for `options.target` on the way.
TargetFit fitToTarget(Session& session, const Options& options, const Environment& environment);

std::string toJson(const Support& support);
std::string toJson(const TargetFit& fit);

/// The built-in profiles, as a JSON object by name.
std::string describeTargets();

}  // namespace netlathe
