#pragma once

#include <unordered_set>

#include "rewrite/log.h"
#include "rewrite/pass.h"
#include "rewrite/patch.h"
#include "rewrite/patch_effect.h"

namespace netlathe {

/// The one place where patches are checked, applied and logged.
class Rewriter {
 public:
  /// `settings.stopAfter` also counts what the log holds already.
  Rewriter(Model& model, const RewriteSettings& settings, RewriteLog& log, std::unordered_set<const Rule*> rules = {});

  Model& model() const { return model_; }
  const RewriteSettings& settings() const { return settings_; }
  RewriteLog& log() const { return log_; }
  WalkMemory& memory() { return memory_; }

  /// The user's limit on rewrites is reached.
  bool isStopped() const { return settings_.stopAfter && log_.rewrites.size() >= *settings_.stopAfter; }
  bool mayApply(const Rule& rule) const { return rules_.contains(&rule) && !isStopped(); }

  Patch startPatch(Graph* graph, bool isRevisit = true) { return {model_, graph, settings_, memory_, isRevisit}; }
  /// Applies the patch if it passes its checks, and discards it otherwise.
  bool commit(const Rule& rule, Patch& patch);
  /// After a `commit` that was refused: why.
  std::string_view refusal() const { return refusal_; }
  void discard(Patch& patch);
  /// The nodes that the last patch added, in an order in which they can run, and then those whose operands it changed.
  const Nodes& touched() const { return touched_; }

  /// Logs a change that a pass made to the model by itself, as no patch could express it.
  void record(const Rule& rule, const Nodes& removed, const Nodes& added);
  /// Before `node` is erased: what had to run after it now runs after all that it waited for.
  void keepOrderAround(const Node& node);

 private:
  bool protectOutputs(Patch& patch);
  /// Null if there is none.
  static const char* faultOfEffect(const Rule& rule, const Patch& patch, const PatchEffect& effect);
  bool mayBurdenTarget(const Rule& rule) const;
  bool mustSpareSteps(const Rule& rule) const;
  void moveOrderingEdges(const Patch& patch, const PatchEffect& effect);
  void apply(Patch& patch, const PatchEffect& effect);
  void appendToLog(const Rule& rule, const Nodes& removed, const Nodes& added);

  Model& model_;
  RewriteSettings settings_;
  std::unordered_set<const Rule*> rules_;
  RewriteLog& log_;
  WalkMemory memory_;
  Nodes touched_;
  const char* refusal_ = nullptr;
};

}  // namespace netlathe
