#pragma once

#include <functional>
#include <span>
#include <string_view>

#include "api/environment.h"
#include "base/steps.h"
#include "options/options.h"
#include "report/report.h"
#include "rewrite/pass_manager.h"

namespace netlathe {

/// One optimization of a verified model, in place.
struct Job {
  Model& model;
  const Options& options;
  const Environment& environment;
  const Profile& target;
  const Pass* userRules;
  Report& report;
  RewriteLog log;

  /// The passes that the user and the target ask for.
  PassRequest passes() const;
};

/// A named change to the whole model. It logs what it does, and leaves the model verified.
struct Transform {
  std::string_view name;
  std::string_view summary;
  bool (*isWanted)(const Options&);
  Steps (*run)(Job&);
};

/// In the order in which they run.
std::span<const Transform> allTransforms();

/// Runs the transforms that the options ask for. After an Error the model may be half changed.
Steps runPipeline(Job& job);

}  // namespace netlathe
