#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "edit/user_rules.h"
#include "io/file_system.h"

namespace netlathe {

class Runtimes;

/// What a front end supplies for one job. Each part is optional.
struct Environment {
  /// Where paths lead.
  FileSystem* files = nullptr;
  /// Gives what an option names, such as a sample, if the front end holds it. Otherwise the name is a path.
  SourceOpener held;
  /// To run models in: see runtime/runtime.h.
  Runtimes* runtimes = nullptr;
  /// See `UserRules`.
  std::string rules;
  UserRules::Caller callRule;
  /// Called at the start, and after each run of a pass that changed the model.
  std::function<void(const Model& model, std::string_view pass)> afterPass;
  /// See `RewriteSettings`.
  bool timesRules = true;

  SourceRef open(const std::string& name) const {
    if (SourceRef source = held ? held(name) : nullptr) return source;
    if (!files) failUsage(quote(name), " is a path, and there are no paths here");
    return openFile(*files, name);
  }
};

}  // namespace netlathe
