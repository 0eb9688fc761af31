#pragma once

// Targets as the front ends name and show them.

#include <string>

#include "io/source.h"
#include "options/options.h"
#include "targets/support.h"

namespace netlathe {

/// `target` is the name of a built-in profile, the JSON text of one, or the path of a file for `open`.
Profile loadProfile(const std::string& target, const SourceOpener& open);

/// Sentences for the report of an optimized model.
Strings targetHints(Model& model, const Profile& profile);

struct TargetFit {
  Profile profile;
  Support before;
  Support after;
};

/// Optimizes the model for `options.target` on the way. Messages call it `name`.
TargetFit fitToTarget(Model& model, const std::string& name, const Options& options, const SourceOpener& open);

std::string toJson(const Support& support);
std::string toJson(const TargetFit& fit);

/// The built-in profiles, as a JSON object by name.
std::string describeTargets();

}  // namespace netlathe
