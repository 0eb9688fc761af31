#include "verify/verification.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <map>
#include <set>
#include <utility>

#include "ir/traversal.h"
#include "ops/tflite/dialect.h"
#include "runtime/made_up_inputs.h"
#include "verify/feeds.h"

namespace netlathe {
namespace {

constexpr double kSingleTolerance = 1e-4;
constexpr double kHalfTolerance = 2e-2;
constexpr size_t kMostTimedRuns = 20;
constexpr double kTimingSeconds = 0.5;

using Outputs = std::vector<Tensors>;

void sayingNotChecked(const std::function<void()>& work) {
  try {
    work();
  } catch (const Error& error) {
    fail("not checked: ", error.what());
  }
}

bool isHalf(ElementType type) { return type == ElementType::Float16 || type == ElementType::BFloat16; }

bool usesHalfPrecision(const Model& model) {
  for (const Graph* graph : allGraphs(model)) {
    for (const Node* node : graph->nodes()) {
      if (node->is("Cast") && isHalf(static_cast<ElementType>(node->intAttribute("to", 0)))) return true;
      // It only widens a stored weight.
      if (node->is("DEQUANTIZE") || node->is("DENSIFY")) continue;
      for (const Value* operand : node->inputs()) {
        const bool isDeclared = operand && operand->declaration && operand->declaration->type;
        if (operand && isHalf(isDeclared ? operand->declaration->type->element : operand->element())) return true;
      }
    }
  }
  return false;
}

double suitableTolerance(const Model& original, const Model& changed) {
  if (tflite::isQuantized(original)) return 0;
  return usesHalfPrecision(original) || usesHalfPrecision(changed) ? kHalfTolerance : kSingleTolerance;
}

/// It has no elements that a runtime could return.
bool isResource(const Value* value) { return value != nullptr && value->element() == tflite::kResource; }

Strings namesOfValues(std::span<Value* const> values) {
  Strings names;
  std::set<std::string_view> seen;
  for (const Value* value : values) {
    if (value && seen.insert(value->name).second) names.push_back(value->name);
  }
  return names;
}

Deviation deviationOf(const Tensors& expected, Tensors actual) {
  if (expected.size() == 1 && actual.size() == 1) actual[0] = withFloatType(actual[0], expected[0].type());
  return measureDeviation(expected, actual);
}

/// Compares two models at one entry point, and adds what it finds to `result`.
class Verifier {
 public:
  /// Without `feeds`, it makes some up.
  Verifier(const RunnableModel& original, const RunnableModel& changed, const std::string& key, std::vector<Feed> feeds,
           Verification& result)
      : original_(original.enteredAt(key)),
        changed_(changed.enteredAt(key)),
        key_(key),
        outputs_(namesOfValues(original_.graph().outputs())),
        feeds_(std::move(feeds)),
        result_(result) {}

  /// Whether any value was compared.
  bool run() {
    sayingNotChecked([&] {
      runOriginal();
      measureNoise();
    });
    try {
      runChanged();
      return judge();
    } catch (const Error& error) {
      result_.failure = error.what();
      return false;
    }
  }

 private:
  /// The changed model's come first, as they may have fixed sizes.
  std::vector<const Value*> requiredInputs() const {
    const Strings known = namesOfValues(original_.graph().inputs());
    std::vector<const Value*> inputs;
    for (const RunnableModel* side : {&changed_, &original_}) {
      for (const Value* input : side->graph().inputs()) {
        if (input->tensor) continue;
        if (std::ranges::find(known, input->name) == known.end()) {
          fail(printable(original_.name()), " has no input ", quote(input->name));
        }
        inputs.push_back(input);
      }
    }
    return inputs;
  }

  RunResult runOn(RuntimeSession& session, const RunnableModel& side, const Feed& feed) const {
    try {
      return session.run(feedFor(side, feed), outputs_);
    } catch (const Error& error) {
      fail(printable(side.name()), " does not run on ", printable(feedText(feed)), ": ", error.what());
    }
  }

  /// Finds the inputs to compare on, and the outputs that they give.
  void runOriginal() {
    const std::vector<const Value*> inputs = requiredInputs();
    auto session = original_.open(result_.provider, false);
    for (const Feed& feed : feeds_) expected_.push_back(runOn(*session, original_, feed).outputs);
    if (!feeds_.empty()) return;
    std::string firstFailure;
    for (size_t attempt = 0; attempt < kInputAttempts && feeds_.size() < 2; ++attempt) {
      Feed feed = makeUpInputs(inputs, attempt);
      try {
        expected_.push_back(runOn(*session, original_, feed).outputs);
        feeds_.push_back(std::move(feed));
      } catch (const Error& error) {
        if (firstFailure.empty()) firstFailure = error.what();
        // The failed run may have drawn random numbers.
        session = original_.open(result_.provider, false);
        for (const Feed& earlier : feeds_) runOn(*session, original_, earlier);
      }
    }
    if (feeds_.empty()) fail(firstFailure, "; give inputs with --inputs-from");
    if (feeds_.size() == 1 && !firstFailure.empty()) result_.notes.emplace_back("The original ran on one guess only.");
  }

  void timeRuns(RuntimeSession& session, const RunnableModel& side, Timing& timing) const {
    double shortest = INFINITY;
    double spent = 0;
    for (size_t count = 0; count < 2 || (count < kMostTimedRuns && spent < kTimingSeconds); ++count) {
      const double seconds = runOn(session, side, feeds_.back()).seconds;
      shortest = std::min(shortest, seconds);
      spent += seconds;
    }
    timing = {std::max(timing.loadSeconds, session.loadSeconds()), timing.runSeconds + shortest};
  }

  void measureNoise() {
    const auto session = original_.open(result_.provider, true);
    for (size_t run = 0; run < feeds_.size(); ++run) {
      const Outputs noisy = runOn(*session, original_, withLastBitsChanged(feedFor(original_, feeds_[run]))).outputs;
      RunCheck& check = checks_.emplace_back(RunCheck{key_, feedText(feeds_[run])});
      for (size_t index = 0; index < outputs_.size(); ++index) {
        check.outputs.push_back({.name = outputs_[index], .noise = deviationOf(expected_[run][index], noisy[index])});
      }
    }
    timeRuns(*session, original_, result_.original);
  }

  void runChanged() {
    const Strings present = namesOfValues(changed_.graph().outputs());
    for (const std::string& name : outputs_) {
      if (std::ranges::find(present, name) == present.end()) {
        fail(printable(changed_.name()), " has no output ", quote(name));
      }
    }
    compareOutputs();
    const auto session = changed_.open(result_.provider, true);
    timeRuns(*session, changed_, result_.changed);
    result_.runs.insert(result_.runs.end(), checks_.begin(), checks_.end());
  }

  void compareOutputs() {
    const bool isExact = tflite::isQuantized(original_.model());
    const auto session = changed_.open(result_.provider, false);
    for (size_t run = 0; run < feeds_.size(); ++run) {
      Outputs actual = runOn(*session, changed_, feeds_[run]).outputs;
      for (size_t index = 0; index < outputs_.size(); ++index) {
        OutputCheck& check = checks_[run].outputs[index];
        check.deviation = deviationOf(expected_[run][index], std::move(actual[index]));
        check.verdict = judgeDeviation(check.deviation, isExact ? Deviation() : check.noise, result_.tolerance);
      }
    }
  }

  bool judge() {
    const OutputCheck* unstable = nullptr;
    std::vector<uint64_t> compared(outputs_.size());
    for (size_t run = 0; run < feeds_.size(); ++run) {
      for (size_t index = 0; index < outputs_.size(); ++index) {
        const OutputCheck& check = checks_[run].outputs[index];
        if (check.verdict == Verdict::Differs) {
          fail("the output ", outputLabel(check.name), " differs: ", check.deviation.worst,
               firstDifference(feeds_[run]));
        }
        if (check.verdict == Verdict::Unstable) unstable = &check;
        compared[index] += check.deviation.compared;
      }
    }
    if (unstable) {
      fail("not checked: the output ", outputLabel(unstable->name), " differs (", unstable->deviation.worst,
           "), but so does the original from itself; give real inputs with --inputs-from");
    }
    for (size_t index = 0; index < outputs_.size(); ++index) {
      if (compared[index] == 0) result_.notes.push_back(cat(outputLabel(outputs_[index]), " held no finite value."));
    }
    return std::ranges::count(compared, 0U) < std::ssize(compared);
  }

  std::string outputLabel(const std::string& name) const {
    return key_.empty() ? quote(name) : cat(quote(name), " of ", quote(key_));
  }

  /// Among the results that have the same name in both graphs. It is only advice, so a failure gives nothing.
  std::string firstDifference(const Feed& feed) try {
    const auto resultsOf = [](const RunnableModel& side) {
      Values results;
      for (const Node* node : runOrder(&side.graph()).nodes) {
        results.insert(results.end(), node->outputs().begin(), node->outputs().end());
      }
      std::erase_if(results, isResource);
      return namesOfValues(results);
    };
    const Strings kept = resultsOf(changed_);
    const std::set<std::string_view> keptSet(kept.begin(), kept.end());
    Strings shared = resultsOf(original_);
    std::erase_if(shared, [&](const std::string& name) { return name.empty() || !keptSet.contains(name); });
    const auto valuesOf = [&](RunnableModel& side) {
      side.expose(shared);
      return side.open(result_.provider, false)->run(feedFor(side, feed), shared).outputs;
    };
    const Outputs expected = valuesOf(original_);
    const Outputs actual = valuesOf(changed_);
    for (size_t index = 0; index < shared.size(); ++index) {
      const Deviation deviation = deviationOf(expected[index], actual[index]);
      if (deviation.relativeError <= result_.tolerance) continue;
      return cat("; the first value that differs is ", quote(shared[index]), ": ", deviation.worst);
    }
    return {};
  } catch (const Error&) {
    return {};
  }

  RunnableModel original_;
  RunnableModel changed_;
  std::string key_;
  Strings outputs_;
  std::vector<Feed> feeds_;
  /// One of each for each feed.
  std::vector<Outputs> expected_;
  std::vector<RunCheck> checks_;
  Verification& result_;
};

}  // namespace

void requireRuntime(const Model& model, const VerifyOptions& options) {
  sayingNotChecked([&] { runtimeFor(model).require(options.provider).take(); });
}

Verification verifyModels(const RunnableModel& original, const RunnableModel& changed, const VerifyOptions& options,
                          FileSystem& files) {
  const Runtime& runtime = runtimeFor(original.model());
  if (&runtimeFor(changed.model()) != &runtime) fail("not checked: one model is ONNX, and the other TFLite");
  requireRuntime(original.model(), options);
  Verification result{.runtimeName = runtime.name(),
                      .runtime = runtime.version(),
                      .provider = options.provider,
                      .tolerance = options.tolerance.value_or(suitableTolerance(original.model(), changed.model()))};
  const Strings keys = original.entryPoints();
  std::vector<std::vector<Feed>> feeds(keys.size());
  std::map<std::string, std::string> misfits;
  for (size_t index = 0; index < keys.size() && !options.inputsFrom.empty(); ++index) {
    feeds[index] = readFeeds(original.enteredAt(keys[index]), options.inputsFrom, files, misfits);
    if (feeds[index].empty())
      result.notes.push_back(cat("No file fits ", quote(keys[index]), ": its inputs are made up."));
  }
  for (const auto& [path, failure] : misfits) {
    if (!failure.empty()) fail("not checked: ", failure);
  }
  bool hasCompared = false;
  for (size_t index = 0; index < keys.size() && !result.failure; ++index) {
    hasCompared = Verifier(original, changed, keys[index], std::move(feeds[index]), result).run() || hasCompared;
  }
  if (!hasCompared && !result.failure) {
    result.failure = "not checked: the outputs hold no finite value; give real inputs with --inputs-from";
  }
  return result;
}

}  // namespace netlathe
