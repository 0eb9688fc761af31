#include "api/optimization.h"

#include <algorithm>
#include <iterator>

#include "api/target.h"
#include "base/error.h"
#include "base/failure.h"
#include "base/stopwatch.h"
#include "base/text.h"
#include "ir/verifier.h"
#include "passes/interface.h"
#include "passes/opset/convert.h"
#include "passes/optimizer.h"
#include "passes/schedule.h"
#include "report/provenance.h"
#include "runtime/sample_inputs.h"
#include "targets/tailoring.h"

namespace netlathe {
namespace {

/// Applies the shapes and values either of the inputs that `options.inputs` makes, or of all others.
void assignInputs(Model& model, const Options& options, bool ofCut) {
  const auto isDue = [&](const Assignment& assignment) {
    const Strings& cut = options.inputs;
    return ofCut == (assignment.name.empty() ? !cut.empty() : std::count(cut.begin(), cut.end(), assignment.name) > 0);
  };
  for (const Assignment& shape : options.inputShapes) {
    if (isDue(shape)) setInputShape(model, shape.name, sizesOf(shape));
  }
  for (const Assignment& value : options.inputValues) {
    if (isDue(value)) setInputValue(model, value.name, elementsOf(value));
  }
}

void changeInterface(Model& model, const Options& options) {
  model.distrustDimNames = options.distrustDimNames;
  keepNodes(model, options.keep);
  // The shapes of the original inputs come first, as the shapes at a cut follow from them.
  assignInputs(model, options, false);
  extractSubgraph(model, options.inputs, options.outputs);
  assignInputs(model, options, true);
  if (options.freezeInitializers) model.freezeDefaults(model.mainGraph());
}

Strings findHints(const Model& model, const Options& options, const RewriteLog& log) {
  Strings hints;
  if (const size_t count = countOverridableDefaults(model); count > 0) {
    hints.push_back(cat(count, count == 1 ? " initializer is also an input" : " initializers are also inputs",
                        ", and so cannot be folded. --freeze-initializers allows it."));
  }
  if (options.stopAfter && log.rewrites.size() >= *options.stopAfter) {
    hints.push_back(log.rewrites.empty()
                        ? "Stopped before the first rewrite."
                        : cat("Stopped after rewrite ", log.rewrites.size(), ", by ", log.rewrites.back().rule, '.'));
  }
  return hints;
}

void appendLog(RewriteLog& log, RewriteLog later) {
  if (log.rewrites.empty()) log.rewrites.swap(later.rewrites);
  std::ranges::move(later.rewrites, std::back_inserter(log.rewrites));
  for (const PassRecord& record : later.passes) {
    auto sum = std::ranges::find(log.passes, record.name, &PassRecord::name);
    if (sum == log.passes.end()) sum = log.passes.insert(sum, {.name = record.name});
    sum->seconds += record.seconds;
    sum->rewrites += record.rewrites;
  }
  log.checks.checked += later.checks.checked;
  for (const auto& [reason, count] : later.checks.uncheckedByReason) log.checks.uncheckedByReason[reason] += count;
}

}  // namespace

Optimization::Optimization(Model& model, std::string name, Options options, const SourceOpener& open,
                           const Pass* userRules)
    : model_(&model),
      name_(std::move(name)),
      options_(std::move(options)),
      userRules_(userRules),
      profile_(loadProfile(options_.target, open)) {
  timed([&] {
    verify(model);
    before_ = summarize(model);
    if (options_.provenance) originals_ = labelAllNodes(model);
    changeInterface(model, options_);
    if (profile_.alignment) model.dataAlignment = static_cast<size_t>(*profile_.alignment);
    planPhases(open);
    while (!passes_ && !phases_.empty()) advance();
  });
}

void Optimization::planPhases(const SourceOpener& open) {
  if (options_.opset) {
    checkTargetOpset(*model_, *options_.opset);
    const auto opset = static_cast<int64_t>(*options_.opset);
    // An older opset wants constants in many places where a newer one takes any value.
    const bool isDown = opset < model_->opsetVersion();
    if (isDown) phases_.push_back(optimizing(fusionsBeyond(opset)));
    phases_.push_back(convertingOpset(opset, !isDown));
  }
  phases_.push_back(optimizing());
  if (!options_.target.empty()) phases_.push_back(placing());
  if (!options_.opset && !profile_.operators && options_.passes.empty() && !options_.exact && !options_.stopAfter) {
    phases_.emplace_back([this] { opsetSaving_ = findOpsetSaving(*model_, options_.skip); });
  }
  if (options_.fp16 || options_.fp16Io || options_.fp16Weights || !options_.inputsFrom.empty()) {
    phases_.push_back(halving(open));
  }
  if (const Schedule schedule = parseSchedule(options_.schedule); schedule != Schedule::File) {
    phases_.emplace_back([this, schedule] { guessedSizes_ = !applySchedule(*model_, schedule); });
  }
  if (!options_.target.empty()) phases_.emplace_back([this] { targetHints_ = targetHints(*model_, profile_); });
}

Optimization::Phase Optimization::optimizing(const Strings& skipped) {
  Strings passes = options_.passes;
  Strings skip = options_.skip;
  tailorRules(profile_, *model_, passes, skip);
  skip.insert(skip.end(), skipped.begin(), skipped.end());
  return [this, passes, skip] { passes_ = startOptimizing(*model_, passes, skip, remainingSettings(), userRules_); };
}

Optimization::Phase Optimization::placing() {
  return [this] {
    Strings passes = options_.passes;
    Strings skip = options_.skip;
    tailorRules(profile_, *model_, passes, skip);
    if (userRules_) {
      // The user's rules take no part here, and the catalogue does not know their names.
      const auto isOwn = [this](std::string_view name) {
        return name == userRules_->name || std::ranges::count(userRules_->rules, name, &Rule::name) > 0;
      };
      std::erase_if(skip, isOwn);
      if (std::erase_if(passes, isOwn) > 0 && passes.empty()) return;
    }
    for (const RewriteLog& log : fitToPlacement(*model_, profile_, passes, skip, remainingSettings())) {
      appendLog(log_, log);
    }
  };
}

RewriteSettings Optimization::remainingSettings() const {
  RewriteSettings settings = options_;
  if (auto& limit = settings.stopAfter) *limit -= std::min<uint64_t>(*limit, log_.rewrites.size());
  return settings;
}

Optimization::Phase Optimization::convertingOpset(int64_t opset, bool mayRetry) {
  return [this, opset, mayRetry] {
    const auto refusal = convertOpset(*model_, opset, log_);
    if (refusal && !mayRetry) fail(*refusal);
    if (refusal) phases_.insert(phases_.begin(), {optimizing(), convertingOpset(opset, false)});
  };
}

Optimization::Phase Optimization::halving(const SourceOpener& open) {
  HalfPrecisionSettings settings{.computes = options_.fp16 || options_.fp16Io,
                                 .changesInterface = options_.fp16Io,
                                 .storesAllWeights = options_.fp16Weights};
  if (!settings.computes && !options_.inputsFrom.empty())
    failUsage("--inputs-from has no effect without --fp16 or --verify");
  if (!open && !options_.inputsFrom.empty()) failUsage("sample inputs cannot be read here");
  std::vector<SourceRef> files;
  for (const std::string& path : options_.inputsFrom) files.push_back(open(path));
  return [this, settings, files]() mutable {
    for (const SourceRef& file : files) settings.samples.push_back(readSampleInputs(*model_, *file));
    halfPrecision_ = convertToHalfPrecision(*model_, settings);
  };
}

void Optimization::advance() {
  if (passes_) {
    if (!passes_->afterPass) passes_->afterPass = afterPass_;
    if (passes_->step()) return;
    appendLog(log_, passes_->takeLog());
    passes_.reset();
  } else {
    const Phase phase = std::move(phases_.front());
    phases_.pop_front();
    phase();
  }
  phasesDone_ += size_t{!passes_};
}

bool Optimization::step() {
  if (passes_ || !phases_.empty()) timed([&] { advance(); });
  const size_t left = phases_.size() + size_t{passes_ != nullptr};
  const double done = static_cast<double>(phasesDone_) + (passes_ ? passes_->progress() : 0);
  progress_ = std::max(progress_, done / static_cast<double>(phasesDone_ + left));
  return left > 0;
}

void Optimization::finish() {
  for (bool more = true; more;) more = step();
}

Report Optimization::report() const {
  Report report{.before = before_, .after = summarize(*model_), .seconds = seconds_, .passes = log_.passes};
  for (const Rewrite& rewrite : log_.rewrites) ++report.rules[rewrite.rule];
  if (options_.checkRewrites) report.checks = log_.checks;
  if (options_.provenance) report.provenance = traceOrigins(*model_, log_, originals_);
  report.halfPrecision = halfPrecision_;
  report.hints = findHints(*model_, options_, log_);
  report.hints.insert(report.hints.end(), targetHints_.begin(), targetHints_.end());
  if (opsetSaving_) {
    report.hints.push_back(cat("--opset ", opsetSaving_->opset, " would save about ", opsetSaving_->nodes,
                               opsetSaving_->nodes == 1 ? " more node, with " : " more nodes, with ",
                               join(opsetSaving_->operators), '.'));
  }
  if (guessedSizes_) report.hints.emplace_back("Some sizes are open, so the order for memory takes each to be 64.");
  return report;
}

void Optimization::timed(const std::function<void()>& work) {
  const Stopwatch watch;
  namingFile(name_, work);
  seconds_ += watch.seconds();
}

}  // namespace netlathe
