#include "verify/verification.h"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "analysis/steps.h"
#include "ir/traversal.h"
#include "verify/comparison.h"
#include "verify/explorer.h"
#include "verify/latency.h"

namespace netlathe {
namespace {

constexpr double kSingleTolerance = 1e-4;
constexpr double kHalfTolerance = 2e-2;
constexpr double kHalfMinSnr = 30;
constexpr double kQuantizedMinSnr = 10;

bool isHalf(ElementType type) { return type == ElementType::Float16 || type == ElementType::BFloat16; }

/// The coarse numbers in a model.
struct Coarseness {
  bool computesHalves = false;
  bool holdsHalves = false;
  bool isQuantized = false;

  explicit Coarseness(const Model& model) : isQuantized(quantizesActivations(model)) {
    for (const Graph* graph : allGraphs(model)) {
      for (const Node* node : graph->nodes()) add(*node);
    }
  }

  void add(const Node& node) {
    if (node.is("Cast") && isHalf(static_cast<ElementType>(node.intAttribute("to", 0)))) computesHalves = true;
    const bool widensWeight = node.isAnyOf("DEQUANTIZE DENSIFY") || (node.is("Cast") && node.input(0)->tensor);
    const bool isNamedSo = mentionsAny(node.op().type, "quantize qlinear nbits integer bnb4");
    isQuantized = isQuantized || (isNamedSo && node.op().type != "DEQUANTIZE");
    for (const Value* operand : node.inputs()) {
      if (!operand) continue;
      const bool isDeclared = operand->declaration && operand->declaration->type;
      const bool hasHalves = isHalf(isDeclared ? operand->declaration->type->element : operand->element());
      holdsHalves = holdsHalves || hasHalves;
      computesHalves = computesHalves || (hasHalves && !widensWeight);
      const bool isCoarseWeight =
          operand->tensor && elementBits(operand->tensor->type) <= 8 && isInteger(operand->tensor->type);
      isQuantized = isQuantized || (isCoarseWeight && (widensWeight || operand->type.quantization));
    }
  }
};

void chooseThresholds(const Model& original, const Model& changed, const VerifyOptions& options, Verification& result) {
  const Coarseness before(original);
  const Coarseness after(changed);
  const bool roundsToHalves = (after.computesHalves && !before.computesHalves) ||
                              (after.holdsHalves && !before.holdsHalves && !before.computesHalves);
  const double usual = before.computesHalves || after.computesHalves ? kHalfTolerance : kSingleTolerance;
  const bool keepsEveryBit = original.dialect().statesTypes() && quantizesActivations(original);
  result.tolerance = options.tolerance.value_or(keepsEveryBit ? 0 : usual);
  result.minSnr = options.minSnr;
  if (options.minSnr || options.tolerance) return;
  if (roundsToHalves) result.minSnr = kHalfMinSnr;
  if ((after.isQuantized && !before.isQuantized) || options.quantizes) result.minSnr = kQuantizedMinSnr;
}

Strings withoutRepeats(const Strings& names) {
  Strings unique;
  std::set<std::string_view> seen;
  for (const std::string& name : names) {
    if (seen.insert(name).second) unique.push_back(name);
  }
  return unique;
}

/// There is nothing to compare with, but it must run.
Steps runBeyondOriginal(const Contest& contest, const Feed& feed) {
  OpenModel changed(contest, contest.changed, {});
  Reply reply;
  for (Steps run = changed.run(feed, reply); run.step();) co_yield 0;
  contest.result.notes.push_back(reply.failure.empty() ? cat("The result also runs on ", printable(feedText(feed)),
                                                             ", where the original gives nothing to compare.")
                                                       : cat("Beyond the original's sizes, ", reply.failure));
}

Steps verifyEntry(const Contest& contest, std::vector<Sample> samples, TimedRuns& times,
                  std::optional<std::string>& gap) {
  Explorer explorer(contest, std::move(samples));
  for (Steps run = explorer.explore(); run.step();) co_yield 0.4 * run.progress();
  for (Steps run = compareCases(contest, explorer.cases, explorer.hasStrayRuns); run.step();) {
    co_yield 0.4 + (0.4 * run.progress());
  }
  if (explorer.beyondOriginal) {
    for (Steps run = runBeyondOriginal(contest, *explorer.beyondOriginal); run.step();) co_yield 0.8;
  }
  if (!gap) gap = explorer.gap;
  for (Steps run = timeModels(contest, explorer.cases.front(), times); run.step();) co_yield 0.8;
}

Steps verifyEntries(const RunnableModel& original, const RunnableModel& changed, const VerifyOptions& options,
                    Runtimes& runtimes, Verification& result) {
  Runtime& runtime = runtimes.of(original.model());
  result = {.runtimeName = runtime.name(), .provider = options.provider};
  if (&runtimes.of(changed.model()) != &runtime) fail("one model is ONNX, and the other TFLite");
  Run required = runtime.require(options.provider);
  while (!required.isDone()) co_yield 0;
  required.take();
  result.runtime = runtime.version();
  chooseThresholds(original.model(), changed.model(), options, result);

  const Strings keys = original.entryPoints();
  std::vector<Contest> contests;
  std::vector<std::vector<Sample>> samples;
  std::map<const Source*, std::string> misfits;
  for (const std::string& key : keys) {
    Contest& contest =
        contests.emplace_back(Contest{original.enteredAt(key), changed.enteredAt(key), options, runtimes, result});
    contest.outputs = withoutRepeats(contest.original.outputNames());
    samples.push_back(readSamples(contest.original, contest.changed, options.samples, misfits));
    if (samples.back().empty() && !options.samples.empty() && keys.size() > 1) {
      result.notes.push_back(cat("No file fits ", quote(key), ": its inputs are made up."));
    }
  }
  for (const SourceRef& file : options.samples) {
    if (!misfits[file.get()].empty()) fail(misfits[file.get()]);
  }
  TimedRuns times;
  std::optional<std::string> gap;
  for (size_t index = 0; index < keys.size(); ++index) {
    for (Steps run = verifyEntry(contests[index], std::move(samples[index]), times, gap); run.step();) {
      co_yield (static_cast<double>(index) + run.progress()) / static_cast<double>(keys.size());
    }
  }
  if (!times.original.empty()) result.latency = summarizeTimes(times);
  if (gap) fail(*gap);
  result.conclusion = Conclusion::Passed;
}

}  // namespace

Steps verifyModels(const RunnableModel& original, const RunnableModel& changed, VerifyOptions options,
                   Runtimes& runtimes, Verification& result) {
  Steps run = verifyEntries(original, changed, options, runtimes, result);
  const auto advance = [&] {
    try {
      return run.step();
    } catch (const Concluded& end) {
      result.conclusion = end.conclusion;
      result.failure = end.what();
    } catch (const Error& error) {
      result.failure = cat("not checked: ", error.what());
    }
    return false;
  };
  while (advance()) co_yield run.progress();
}

}  // namespace netlathe
