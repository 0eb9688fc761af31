#include "api/session.h"

#include <utility>

#include "api/hints.h"
#include "api/pipeline.h"
#include "api/target.h"
#include "api/verifying.h"
#include "base/failure.h"
#include "base/stopwatch.h"
#include "edit/edit.h"
#include "inspect/snapshot.h"
#include "ir/clone.h"
#include "ir/traversal.h"
#include "ir/verifier.h"
#include "passes/interface.h"
#include "report/provenance.h"

namespace netlathe {
namespace {

constexpr size_t kMostUndoSteps = 50;
/// A progress of 1 says that the next step is the last.
constexpr double kNearlyDone = 0.99;

}  // namespace

Summary Session::summary() const {
  Summary summary = summarize(model());
  if (isAsRead_) summary.fileBytes = file_.byteSize();
  return summary;
}

Inspection Session::inspect(const Options& options) {
  Inspection inspection;
  namingFile(name(), [&] { inspection = inspectModel(*workingFile().model, options); });
  if (isAsRead_) inspection.summary.fileBytes = file_.byteSize();
  return inspection;
}

PlanReport Session::planMemory(const Options& options) {
  const PlanOptions planning(options);
  PlanReport plan;
  requireSound();
  namingFile(name(), [&] { plan = planMemoryOf(*workingFile().model, planning); });
  return plan;
}

Support Session::support(const Profile& target, const Options& options) {
  requireSound();
  Model& subject = *workingFile().model;
  Support support;
  namingFile(name(), [&] {
    for (const Assignment& shape : options.inputShape) setInputShape(subject, shape.name, sizesOf(shape));
    support = findSupport(subject, target);
  });
  return support;
}

Difference Session::diff(const Session& later) const {
  Difference difference = diffModels(*file_.model, *later.file_.model);
  difference.before.fileBytes = file_.byteSize();
  difference.after.fileBytes = later.file_.byteSize();
  return difference;
}

Steps Session::optimize(Options options, Environment environment) {
  requireSound();
  report_ = {.before = summary()};
  report_.hints = std::exchange(mergeNotes_, {});
  const auto check = options.verify ? std::make_unique<ResultCheck>(*this, options, environment) : nullptr;
  if (check) {
    for (Steps run = check->requireRuntime(); run.step();) co_yield 0;
  }
  const double share = check ? kNearlyDone / 4 : kNearlyDone;
  Model& subject = *workingFile().model;
  std::string changes;
  Steps run = rewrite(subject, options, environment, changes);
  for (bool more = true; more;) {
    const Stopwatch watch;
    namingFile(name(), [&] { more = run.step(); });
    report_.seconds += watch.seconds();
    co_yield share* run.progress();
  }
  if (check) {
    for (run = check->run(subject, report_); run.step();) co_yield share + ((kNearlyDone - share) * run.progress());
  }
  co_yield 1;
  advanceToWorkingFile(std::move(changes));
}

Steps Session::rewrite(Model& model, const Options& options, const Environment& environment, std::string& changes) {
  rules_ = environment.callRule ? std::make_unique<UserRules>(environment.rules, environment.callRule, model) : nullptr;
  const Profile target = loadProfile(options.target, environment);
  std::vector<Port> portsBefore = portsOf(model);
  const std::vector<NodeLabel> originals = options.provenance ? labelAllNodes(model) : std::vector<NodeLabel>();
  const std::optional<Numbering> idsBefore = worksInPlace ? std::nullopt : std::optional(Numbering(model));
  Job job{model, options, environment, target, rules_ ? &rules_->pass() : nullptr, report_};
  for (Steps run = runPipeline(job); run.step();) co_yield run.progress();

  report_.after = summarize(model);
  report_.ports = comparePorts(std::move(portsBefore), model);
  report_.passes = job.log.passes;
  for (const Rewrite& each : job.log.rewrites) ++report_.rules[each.rule];
  if (options.checkRewrites) report_.checks = job.log.checks;
  if (options.provenance) report_.provenance = traceOrigins(model, job.log, originals);
  addHints(job);
  for (std::string& hint : rules_ ? rules_->hints() : Strings()) report_.hints.push_back(std::move(hint));
  if (idsBefore) changes = describeChanges(model, *idsBefore, job.log);
}

Steps Session::edit(std::string edits, std::vector<PayloadRef> buffers) {
  Editing editing(model(), edits, std::move(buffers));
  std::unique_ptr<Model> edited;
  while (!(edited = editing.step())) co_yield kNearlyDone* editing.progress();
  co_yield 1;
  (worksInPlace ? file_ : copy_).model = std::move(edited);
  advanceToWorkingFile({});
}

bool Session::undo() {
  if (history_.empty()) return false;
  file_.model = std::move(history_.back().model);
  changes_ = std::move(history_.back().changes);
  isAsRead_ = history_.back().isAsRead;
  isKnownSound_ = false;
  history_.pop_back();
  return true;
}

void Session::requireSound() {
  if (!isKnownSound_) namingFile(name(), [&] { verify(model()); });
  isKnownSound_ = true;
}

ModelFile& Session::workingFile() {
  if (worksInPlace) return file_;
  copy_ = {cloneModel(model()), file_.format, file_.sources};
  // `keep` holds for one optimization.
  for (const Graph* graph : allGraphs(*copy_.model)) {
    for (Node* node : graph->nodes()) node->kept = false;
  }
  return copy_;
}

void Session::advanceToWorkingFile(std::string changes) {
  if (!worksInPlace) {
    if (history_.size() == kMostUndoSteps) history_.erase(history_.begin());
    history_.push_back(
        {std::exchange(file_.model, std::move(copy_.model)), std::exchange(changes_, std::move(changes)), isAsRead_});
  }
  isAsRead_ = false;
  isKnownSound_ = true;
}

}  // namespace netlathe
