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

PassRecord* recordOf(RewriteLog& log, const Pass* pass) {
  const auto found = std::ranges::find(log.passes, pass->name, &PassRecord::name);
  return found == log.passes.end() ? &log.passes.emplace_back(PassRecord{.name = pass->name}) : &*found;
}

/// To name a culprit, each pass needs a walk of its own.
std::vector<Stage> separated(const std::vector<Stage>& stages) {
  std::vector<Stage> single;
  for (const auto& [passes, waits] : stages) {
    for (const Pass* pass : passes) single.push_back({{pass}, waits});
  }
  return single;
}

/// With `factsAreFresh`, the last walk changed nothing, so its facts are what a new reading of the model would give.
Steps runStage(Rewriter& rewriter, const Stage& stage, bool factsAreFresh) {
  RewriteLog& log = rewriter.log();
  std::vector<Walk::Entry> entries;
  for (const Pass* pass : stage.passes) {
    if (hasLocalRules(pass)) entries.push_back({pass, recordOf(log, pass), stage.waits});
  }
  if (!entries.empty() || !factsAreFresh) {
    for (Walk walk(rewriter, std::move(entries), factsAreFresh); walk.advance(kNodesPerStep);) co_yield walk.progress();
  }
  for (const Pass* pass : stage.passes) {
    if (!pass->run || stage.waits) continue;
    const Stopwatch stopwatch;
    const size_t before = log.rewrites.size();
    pass->run(rewriter);
    recordOf(log, pass)->seconds += stopwatch.seconds();
    recordOf(log, pass)->rewrites += log.rewrites.size() - before;
  }
  rewriter.memory().clear();
}

void observe(Model& model, const Pass& pass, const PassRequest& request) {
  assignNames(model);
  if (const auto fault = request.settings.validateEachPass ? findFault(model) : std::nullopt) {
    fail("the pass ", quote(pass.name), " broke the graph: ", *fault);
  }
  for (Graph* graph : allGraphs(model)) sortNodes(model, graph);
  if (request.afterPass) request.afterPass(pass.name);
}

}  // namespace

Steps runPasses(Model& model, const PassCatalogue& catalogue, PassRequest request, RewriteLog& log) {
  Selection selection =
      selectRules(catalogue, model.dialect().name(), request.passes, request.skip, request.settings.exact);
  const bool isObserved = request.afterPass || request.settings.validateEachPass;
  const auto stages = isObserved ? separated(selection.stages) : selection.stages;
  Rewriter rewriter(model, request.settings, log, std::move(selection.rules));
  // Walks point to the records, so all are made first.
  for (const auto& stage : stages) {
    for (const Pass* pass : stage.passes) recordOf(log, pass);
  }
  bool factsAreFresh = false;
  for (size_t stage = 0, runs = 0; stage < stages.size() && !rewriter.isStopped() && runs < kMaxRuns;) {
    const size_t before = log.rewrites.size();
    Steps run = runStage(rewriter, stages[stage], factsAreFresh);
    for (bool more = true; more;) {
      more = run.step();
      // How many runs there will be is not known, but each has less to do than the one before.
      co_yield 1 - std::pow(0.6, static_cast<double>(runs) + (more ? run.progress() : 0));
    }
    factsAreFresh = log.rewrites.size() == before;
    if (!factsAreFresh && isObserved) observe(model, *stages[stage].passes[0], request);
    runs += size_t{!factsAreFresh};
    stage = factsAreFresh ? stage + 1 : 0;
  }
  if (!factsAreFresh) inferModel(model);
}

}  // namespace netlathe
