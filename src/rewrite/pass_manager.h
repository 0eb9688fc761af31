#pragma once

#include <functional>
#include <memory>
#include <string_view>

#include "rewrite/log.h"
#include "rewrite/pass.h"
#include "rewrite/settings.h"

namespace netlathe {

/// Runs passes over a model in short steps, so that its caller can report progress, or stop.
class PassManager {
 public:
  PassManager() = default;
  PassManager(const PassManager&) = delete;
  PassManager& operator=(const PassManager&) = delete;
  virtual ~PassManager() = default;

  /// False when nothing is left to do. The model computes the same after every step, and can be written
  /// after the last.
  virtual bool step() = 0;
  /// From 0 to 1; it never falls.
  virtual double progress() const = 0;
  virtual const RewriteLog& log() const = 0;
  /// After the last step.
  virtual RewriteLog takeLog() = 0;

  /// Called with the model in a state that can be printed, after each run of a pass that changed it.
  std::function<void(std::string_view pass)> afterPass;
};

/// `passes` and `skip` name rules, passes or pipelines of the catalogue; no `passes` means its default pipeline.
/// An unknown name is a UsageError. `finish` runs last, on a model whose facts are inferred.
std::unique_ptr<PassManager> makePassManager(Model& model, const PassCatalogue& catalogue, const Strings& passes,
                                             const Strings& skip, const RewriteSettings& settings,
                                             std::function<void(Model&)> finish);

}  // namespace netlathe
