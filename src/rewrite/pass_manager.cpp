#include "rewrite/pass_manager.h"

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>

#include "analysis/inference.h"
#include "base/error.h"
#include "base/stopwatch.h"
#include "ir/names.h"
#include "ir/traversal.h"
#include "ir/verifier.h"
#include "rewrite/selection.h"
#include "rewrite/walk.h"

namespace netlathe {
namespace {

constexpr size_t kNodesPerStep = 512;
/// No model is known to need a tenth of this. It ends the run if rules ever undo each other.
constexpr size_t kMaxRuns = 500;

bool hasLocalRules(const Pass* pass) {
  return std::ranges::any_of(pass->rules, [](const Rule& rule) { return rule.apply || rule.outside; });
}

class StagedManager final : public PassManager {
 public:
  StagedManager(Model& model, Selection selection, const RewriteSettings& settings, std::function<void(Model&)> finish)
      : stages_(std::move(selection.stages)),
        rewriter_(model, settings, std::move(selection.rules)),
        finish_(std::move(finish)) {
    for (const auto& stage : stages_) {
      for (const Pass* pass : stage) {
        if (!recordOf(pass)) rewriter_.log().passes.push_back({.name = pass->name});
      }
    }
  }

  bool step() override {
    if (finished_) return false;
    if (runs_ == 0 && !walk_ && (afterPass || rewriter_.settings().validateEachPass)) separatePasses();
    if (!walk_ && (stage_ == stages_.size() || rewriter_.isStopped() || runs_ == kMaxRuns)) {
      if (!factsAreFresh_) inferModel(model());
      finish_(model());
      finished_ = true;
      return false;
    }
    if (!walk_) startStage();
    if (!walk_ || !walk_->advance(kNodesPerStep)) endStage();
    // How many runs there will be is not known, but each has less to do than the one before.
    const double runs = static_cast<double>(runs_) + (walk_ ? walk_->progress() : 0);
    progress_ = std::max(progress_, 1 - std::pow(0.6, runs));
    return true;
  }

  double progress() const override { return finished_ ? 1 : progress_; }
  const RewriteLog& log() const override { return rewriter_.log(); }
  RewriteLog takeLog() override { return std::move(rewriter_.log()); }

 private:
  Model& model() const { return rewriter_.model(); }

  PassRecord* recordOf(const Pass* pass) {
    std::vector<PassRecord>& records = rewriter_.log().passes;
    const auto found = std::ranges::find(records, pass->name, &PassRecord::name);
    return found == records.end() ? nullptr : &*found;
  }

  /// To name a culprit, each pass needs a walk of its own.
  void separatePasses() {
    for (const auto& stage : std::exchange(stages_, {})) {
      for (const Pass* pass : stage) stages_.push_back({pass});
    }
  }

  void startStage() {
    rewritesAtStart_ = log().rewrites.size();
    std::vector<Walk::Entry> entries;
    for (const Pass* pass : stages_[stage_]) {
      if (pass->needsStaticShapes) requireStaticInputs(*pass);
      if (hasLocalRules(pass)) entries.push_back({pass, recordOf(pass)});
    }
    if (!entries.empty() || !factsAreFresh_) walk_.emplace(rewriter_, std::move(entries), factsAreFresh_);
  }

  void requireStaticInputs(const Pass& pass) const {
    for (const Value* input : model().mainGraph()->inputs()) {
      if (input->declaration && input->declaration->type && typeOf(*input->declaration->type).staticShape()) continue;
      fail("the pass ", quote(pass.name), " needs static shapes, but the input ", quote(input->name),
           " has none; fix it with --input-shape");
    }
  }

  void endStage() {
    walk_.reset();
    for (const Pass* pass : stages_[stage_]) {
      if (!pass->run) continue;
      const Stopwatch stopwatch;
      const size_t before = log().rewrites.size();
      pass->run(rewriter_);
      recordOf(pass)->seconds += stopwatch.seconds();
      recordOf(pass)->rewrites += log().rewrites.size() - before;
    }
    rewriter_.memory().clear();
    factsAreFresh_ = log().rewrites.size() == rewritesAtStart_;
    if (!factsAreFresh_) observe(*stages_[stage_][0]);
    runs_ += size_t{!factsAreFresh_};
    stage_ = factsAreFresh_ ? stage_ + 1 : 0;
  }

  void observe(const Pass& pass) {
    if (!afterPass && !rewriter_.settings().validateEachPass) return;
    assignNames(model());
    if (const auto fault = rewriter_.settings().validateEachPass ? findFault(model()) : std::nullopt) {
      fail("the pass ", quote(pass.name), " broke the graph: ", *fault);
    }
    for (Graph* graph : allGraphs(model())) sortNodes(model(), graph);
    if (afterPass) afterPass(pass.name);
  }

  std::vector<std::vector<const Pass*>> stages_;
  Rewriter rewriter_;
  std::function<void(Model&)> finish_;
  std::optional<Walk> walk_;
  size_t stage_ = 0;
  /// Runs of a stage that changed something.
  size_t runs_ = 0;
  size_t rewritesAtStart_ = 0;
  /// The last walk changed nothing, so its facts are what a new reading of the model would give.
  bool factsAreFresh_ = false;
  bool finished_ = false;
  double progress_ = 0;
};

}  // namespace

std::unique_ptr<PassManager> makePassManager(Model& model, const PassCatalogue& catalogue, const Strings& passes,
                                             const Strings& skip, const RewriteSettings& settings,
                                             std::function<void(Model&)> finish) {
  Selection selection = selectRules(catalogue, model.dialect().name(), passes, skip, settings.exact);
  return std::make_unique<StagedManager>(model, std::move(selection), settings, std::move(finish));
}

}  // namespace netlathe
