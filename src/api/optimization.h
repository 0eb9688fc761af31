#pragma once

#include <deque>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "options/options.h"
#include "passes/opset/saving.h"
#include "report/report.h"
#include "rewrite/pass_manager.h"
#include "targets/profile.h"

namespace netlathe {

/// Optimizes a model in place, in short steps. After an Error the model may be half changed: pass a clone to keep it.
class Optimization {
 public:
  /// Verifies the model and makes the changes to its interface that `options` asks for. Messages call it `name`.
  /// `open` opens the files that the options name.
  Optimization(Model& model, std::string name, Options options, const SourceOpener& open = {},
               const Pass* userRules = nullptr);

  /// Its phases point to it.
  Optimization(const Optimization&) = delete;
  Optimization& operator=(const Optimization&) = delete;

  /// False when nothing is left to do.
  bool step();
  /// Takes all the steps that are left.
  void finish();
  /// From 0 to 1.
  double progress() const { return progress_; }
  /// Complete after the last step.
  const RewriteLog& log() const { return log_; }
  /// See `PassManager::afterPass`.
  void afterEachPass(std::function<void(std::string_view pass)> hook) { afterPass_ = std::move(hook); }

  /// After the last step. The sizes of the files are left to the caller.
  Report report() const;

 private:
  /// Changes the model at once, or starts a run of passes. It may put further phases in front of those that wait.
  using Phase = std::function<void()>;

  void planPhases(const SourceOpener& open);
  /// Its passes are those that the user asked for, without `skipped`.
  Phase optimizing(const Strings& skipped = {});
  /// If a node cannot be expressed and `mayRetry` is set, it optimizes and tries once more.
  Phase convertingOpset(int64_t opset, bool mayRetry);
  Phase halving(const SourceOpener& open);
  Phase placing();
  /// With the part of `stopAfter` that is left.
  RewriteSettings remainingSettings() const;
  void advance();
  /// Adds the time of `work` to the report's, and the model's name to its errors.
  void timed(const std::function<void()>& work);

  Model* model_;
  std::string name_;
  Options options_;
  const Pass* userRules_;
  Profile profile_;
  Strings targetHints_;
  bool guessedSizes_ = false;
  Summary before_;
  std::vector<NodeLabel> originals_;
  double seconds_ = 0;
  double progress_ = 0;
  std::deque<Phase> phases_;
  size_t phasesDone_ = 0;
  /// The run that is under way, if any.
  std::unique_ptr<PassManager> passes_;
  std::function<void(std::string_view pass)> afterPass_;
  /// Of the phases that are done.
  RewriteLog log_;
  std::optional<HalfPrecisionRecord> halfPrecision_;
  std::optional<OpsetSaving> opsetSaving_;
};

}  // namespace netlathe
