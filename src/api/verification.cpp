#include "api/verification.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <set>
#include <utility>

#include "api/sample_inputs.h"
#include "ir/traversal.h"
#include "runtime/made_up_inputs.h"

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
      for (const Value* operand : node->inputs()) {
        const bool isDeclared = operand && operand->declaration && operand->declaration->type;
        if (operand && isHalf(isDeclared ? operand->declaration->type->element : operand->element())) return true;
      }
    }
  }
  return false;
}

Strings namesOfValues(std::span<Value* const> values) {
  Strings names;
  std::set<std::string_view> seen;
  for (const Value* value : values) {
    if (value && seen.insert(value->name).second) names.push_back(value->name);
  }
  return names;
}

Array withFloatType(const Array& array, ElementType type) {
  const bool converts = array.type() != type && isFloat(array.type()) && isFloat(type);
  return converts ? Array::fromDoubles(type, array.dims(), array.toDoubles()) : array;
}

/// The part of `feed` that the model takes, in its float types.
Feed feedFor(const Model& model, const Feed& feed) {
  Feed taken;
  for (const Value* input : model.mainGraph()->inputs()) {
    const auto found = feed.find(input->name);
    if (found == feed.end()) continue;
    const bool isDeclared = input->declaration && input->declaration->type;
    taken[input->name] = isDeclared ? withFloatType(found->second, input->declaration->type->element) : found->second;
  }
  return taken;
}

std::string feedText(const Feed& feed) {
  constexpr size_t kMostNamed = 4;
  Strings parts;
  for (const auto& [name, array] : feed) {
    parts.push_back(cat(name, ": ", Type::tensor(array.type(), toDims(array.dims())).toString()));
  }
  if (parts.size() > kMostNamed) {
    parts.resize(kMostNamed);
    parts.back() = cat("and ", feed.size() - kMostNamed + 1, " more");
  }
  return parts.empty() ? "no inputs" : join(parts);
}

Deviation deviationOf(const Tensors& expected, Tensors actual) {
  if (expected.size() == 1 && actual.size() == 1) actual[0] = withFloatType(actual[0], expected[0].type());
  return measureDeviation(expected, actual);
}

class Verifier {
 public:
  Verifier(RunnableModel& original, RunnableModel& changed, const VerifyOptions& options, FileSystem& files)
      : original_(original),
        changed_(changed),
        options_(options),
        files_(files),
        outputs_(namesOfValues(original.model().mainGraph()->outputs())) {}

  Verification run() {
    const bool isCoarse = usesHalfPrecision(original_.model()) || usesHalfPrecision(changed_.model());
    result_ = {.runtime = runtimeVersion(),
               .provider = options_.provider,
               .tolerance = options_.tolerance.value_or(isCoarse ? kHalfTolerance : kSingleTolerance)};
    sayingNotChecked([&] {
      runOriginal();
      measureNoise();
    });
    try {
      runChanged();
      judge();
    } catch (const Error& error) {
      result_.failure = error.what();
    }
    return std::move(result_);
  }

 private:
  /// The changed model's come first, as they may have fixed sizes.
  std::vector<const Value*> requiredInputs() const {
    const Strings known = namesOfValues(original_.model().mainGraph()->inputs());
    std::vector<const Value*> inputs;
    for (const RunnableModel* side : {&changed_, &original_}) {
      for (const Value* input : side->model().mainGraph()->inputs()) {
        if (input->tensor) continue;
        if (std::ranges::find(known, input->name) == known.end()) {
          fail(printable(original_.name()), " has no input ", quote(input->name));
        }
        inputs.push_back(input);
      }
    }
    return inputs;
  }

  Feed readFeed(const std::string& path) const {
    const std::vector<Datum> sample = readSampleInputs(original_.model(), *openFile(files_, path));
    Feed feed;
    for (size_t index = 0; index < sample.size(); ++index) {
      if (sample[index].array) feed[original_.model().mainGraph()->inputs()[index]->name] = *sample[index].array;
    }
    return feed;
  }

  Outputs runOn(Session& session, const RunnableModel& side, const Feed& feed) const {
    try {
      return session.run(feedFor(side.model(), feed), outputs_);
    } catch (const Error& error) {
      fail(printable(side.name()), " does not run on ", printable(feedText(feed)), ": ", error.what());
    }
  }

  /// Finds the inputs to compare on, and the outputs that they give.
  void runOriginal() {
    const std::vector<const Value*> inputs = requiredInputs();
    for (const std::string& path : options_.inputsFrom) feeds_.push_back(readFeed(path));
    Session session = original_.open(options_.provider, false);
    for (const Feed& feed : feeds_) expected_.push_back(runOn(session, original_, feed));
    std::string firstFailure;
    for (size_t attempt = 0; options_.inputsFrom.empty() && attempt < kInputAttempts && feeds_.size() < 2; ++attempt) {
      Feed feed = makeUpInputs(inputs, attempt);
      try {
        expected_.push_back(runOn(session, original_, feed));
        feeds_.push_back(std::move(feed));
      } catch (const Error& error) {
        if (firstFailure.empty()) firstFailure = error.what();
        // The failed run may have drawn random numbers.
        session = original_.open(options_.provider, false);
        for (const Feed& earlier : feeds_) runOn(session, original_, earlier);
      }
    }
    if (feeds_.empty()) fail(firstFailure, "; give inputs with --inputs-from");
    if (feeds_.size() == 1 && !firstFailure.empty()) result_.notes.emplace_back("The original ran on one guess only.");
  }

  Timing timeRuns(Session& session, const RunnableModel& side) const {
    Timing timing{session.loadSeconds(), INFINITY};
    double spent = 0;
    for (size_t count = 0; count < 2 || (count < kMostTimedRuns && spent < kTimingSeconds); ++count) {
      runOn(session, side, feeds_.back());
      timing.runSeconds = std::min(timing.runSeconds, session.runSeconds());
      spent += session.runSeconds();
    }
    return timing;
  }

  void measureNoise() {
    Session session = original_.open(options_.provider, true);
    for (size_t run = 0; run < feeds_.size(); ++run) {
      const Outputs noisy = runOn(session, original_, withLastBitsChanged(feedFor(original_.model(), feeds_[run])));
      RunCheck& check = checks_.emplace_back(RunCheck{feedText(feeds_[run])});
      for (size_t index = 0; index < outputs_.size(); ++index) {
        check.outputs.push_back({.name = outputs_[index], .noise = deviationOf(expected_[run][index], noisy[index])});
      }
    }
    result_.original = timeRuns(session, original_);
  }

  void runChanged() {
    const Strings present = namesOfValues(changed_.model().mainGraph()->outputs());
    for (const std::string& name : outputs_) {
      if (std::ranges::find(present, name) == present.end()) {
        fail(printable(changed_.name()), " has no output ", quote(name));
      }
    }
    compareOutputs();
    Session session = changed_.open(options_.provider, true);
    result_.changed = timeRuns(session, changed_);
    result_.runs = std::move(checks_);
  }

  void compareOutputs() {
    Session session = changed_.open(options_.provider, false);
    for (size_t run = 0; run < feeds_.size(); ++run) {
      Outputs actual = runOn(session, changed_, feeds_[run]);
      for (size_t index = 0; index < outputs_.size(); ++index) {
        OutputCheck& check = checks_[run].outputs[index];
        check.deviation = deviationOf(expected_[run][index], std::move(actual[index]));
        check.verdict = judgeDeviation(check.deviation, check.noise, result_.tolerance);
      }
    }
  }

  void judge() {
    const OutputCheck* unstable = nullptr;
    std::vector<uint64_t> compared(outputs_.size());
    for (size_t run = 0; run < feeds_.size(); ++run) {
      for (size_t index = 0; index < outputs_.size(); ++index) {
        const OutputCheck& check = result_.runs[run].outputs[index];
        if (check.verdict == Verdict::Differs) {
          fail("the output ", quote(check.name), " differs: ", check.deviation.worst, firstDifference(feeds_[run]));
        }
        if (check.verdict == Verdict::Unstable) unstable = &check;
        compared[index] += check.deviation.compared;
      }
    }
    if (unstable) {
      fail("not checked: the output ", quote(unstable->name), " differs (", unstable->deviation.worst,
           "), but so does the original from itself; give real inputs with --inputs-from");
    }
    if (std::ranges::count(compared, 0U) == std::ssize(compared)) {
      fail("not checked: the outputs hold no finite value; give real inputs with --inputs-from");
    }
    for (size_t index = 0; index < outputs_.size(); ++index) {
      if (compared[index] == 0) result_.notes.push_back(cat(quote(outputs_[index]), " held no finite value."));
    }
  }

  /// Among the results that have the same name in both main graphs. It is only advice, so a failure gives nothing.
  std::string firstDifference(const Feed& feed) try {
    const auto resultsOf = [](const RunnableModel& side) {
      Values results;
      for (const Node* node : runOrder(side.model().mainGraph()).nodes) {
        results.insert(results.end(), node->outputs().begin(), node->outputs().end());
      }
      return namesOfValues(results);
    };
    const Strings kept = resultsOf(changed_);
    const std::set<std::string_view> keptSet(kept.begin(), kept.end());
    Strings shared = resultsOf(original_);
    std::erase_if(shared, [&](const std::string& name) { return name.empty() || !keptSet.contains(name); });
    const auto valuesOf = [&](RunnableModel& side) {
      side.expose(shared);
      return side.open(options_.provider, false).run(feedFor(side.model(), feed), shared);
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

  RunnableModel& original_;
  RunnableModel& changed_;
  const VerifyOptions& options_;
  FileSystem& files_;
  Strings outputs_;
  std::vector<Feed> feeds_;
  /// One of each for each feed.
  std::vector<Outputs> expected_;
  std::vector<RunCheck> checks_;
  Verification result_;
};

}  // namespace

void requireRuntime(const VerifyOptions& options) {
  sayingNotChecked([&] { requireProvider(options.provider); });
}

Verification verifyModels(RunnableModel original, RunnableModel changed, const VerifyOptions& options,
                          FileSystem& files) {
  requireRuntime(options);
  return Verifier(original, changed, options, files).run();
}

}  // namespace netlathe
