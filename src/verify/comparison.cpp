#include "verify/comparison.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "analysis/steps.h"
#include "rewrite/effects.h"
#include "verify/cache_links.h"
#include "verify/feeds.h"
#include "verify/rows.h"

namespace netlathe {
namespace {

constexpr double kNoiseFactor = 10;
constexpr double kNoiseFactorInDecibels = 20;
/// No noise excuses more than this.
constexpr double kLargestExcused = 0.25;
constexpr double kSilentShare = 1e-3;
/// The small elements of a lossy result may be so many decibels worse than the whole.
constexpr double kBalanceMargin = 10;
constexpr double kLeastSameLabels = 0.9;
/// The bits that are flipped to measure noise. The last bit gives the model's own. The others only tell an output that
/// sits on a knife's edge, as a detector's order may, from one that differs.
constexpr unsigned kNoisyBits[] = {0, 0, 3, 4};
/// ONNX Runtime plans its memory as if sizes of one name were equal. Whether a model that relies on broadcasting them
/// runs is luck.
constexpr std::string_view kReuseComplaint = "attempting to re-use buffer";

bool hasState(const Model& model) {
  if (model.dialect().statesTypes()) return true;
  return std::ranges::any_of(model.mainGraph()->nodes(), [](const Node* node) { return !isPure(*node); });
}

double largestMagnitude(const Tensors& tensors) {
  double largest = 0;
  for (const Array& array : tensors) {
    for (const double number : isFloat(array.type()) ? array.toDoubles() : std::vector<double>()) {
      if (std::isfinite(number)) largest = std::max(largest, std::abs(number));
    }
  }
  return largest;
}

bool isApproximation(const Deviation& deviation, double minSnr, bool holdsLabels) {
  if (holdsLabels && deviation.largestError < kUnbounded &&
      static_cast<double>(deviation.sameChoices) >= kLeastSameLabels * static_cast<double>(deviation.choices)) {
    return true;
  }
  return deviation.largestError < kUnbounded && deviation.signalToNoise >= minSnr && deviation.largestError > 0 &&
         deviation.balancedSignalToNoise >= minSnr - kBalanceMargin;
}

class Comparison {
 public:
  Comparison(const Contest& contest, std::vector<Case>& cases)
      : contest_(contest),
        cases_(cases),
        hasState_(hasState(contest.original.model())),
        isQuantized_(quantizesActivations(contest.original.model())) {}

  Steps rerunOriginal() {
    if (!hasState_) co_return;
    OpenModel original(contest_, contest_.original, contest_.outputs);
    for (Case& each : cases_) {
      Reply reply;
      for (Steps run = original.run(each.feedsOfOriginal(), reply); run.step();) co_yield 0;
      if (!reply.failure.empty()) fail(reply.failure);
      each.expected = std::move(reply.outputs);
    }
  }

  Steps runChanged() {
    OpenModel changed(contest_, contest_.changed, contest_.outputs);
    Reply reply;
    for (Steps run = changed.load(reply); run.step();) co_yield 0;
    if (!reply.failure.empty()) throw Concluded(Conclusion::Fails, reply.failure);
    Feed last;
    bool isReuseSeen = false;
    for (Case& each : cases_) {
      Feed feed = each.feed;
      if (!each.fedBack.empty()) feedBack(feed, each.fedBack, reply.outputs.front(), last);
      for (Steps run = changed.run(feed, reply, contest_.patienceFor(each.seconds)); run.step();) co_yield 0;
      if (reply.failure.empty()) {
        addRun(each, reply.outputs.front());
      } else if (each.isExtreme && reply.failure.find(kReuseComplaint) != std::string::npos) {
        isReuseSeen = true;
      } else if (!each.mayBeRefused || reply.isLost) {
        refusal_ = reply.failure;
        break;
      }
      last = std::move(feed);
    }
    if (!isReuseSeen) co_return;
    contest_.result.notes.emplace_back(
        "A size of 1 was not compared with larger ones of its name: the runtime refused it.");
  }

  /// Where a run needs it as an excuse, and for the report.
  Steps measureNoise() {
    auto original = std::make_unique<OpenModel>(contest_, contest_.original, contest_.outputs, true);
    Reply reply;
    for (Steps run = original->load(reply); run.step();) co_yield 0;
    if (!reply.failure.empty()) original = std::make_unique<OpenModel>(contest_, contest_.original, contest_.outputs);
    for (Compared& run : runs_) {
      for (uint32_t turn = 0; turn < (hasState_ ? 1 : std::size(kNoisyBits)); ++turn) {
        const bool isReported = turn == 0 && (hasState_ || &run == runs_.data());
        if (!isReported && run.check.verdict() < Verdict::Unstable) break;
        std::vector<Feed> feeds;
        for (const Feed& feed : run.subject->feedsOfOriginal()) {
          feeds.push_back(withBitChanged(feedFor(contest_.original, feed), kNoisyBits[turn], turn));
        }
        const double limit = contest_.patienceFor(run.subject->seconds);
        for (Steps noisy = original->run(feeds, reply, limit); noisy.step();) co_yield 0;
        if (reply.isLost) co_return;
        if (reply.failure.empty()) addNoise(run, reply.outputs, kNoisyBits[turn] == 0);
      }
      if (run.check.verdict() == Verdict::Differs && !hasState_) break;
    }
  }

  Steps conclude() {
    const Compared* worst = nullptr;
    for (const Compared& run : runs_) {
      const Verdict verdict = run.check.verdict();
      if (verdict == Verdict::Unstable && run.subject->isExtreme) continue;
      contest_.result.runs.push_back(run.check);
      if (!worst || verdict > worst->check.verdict()) worst = &run;
      if (verdict == Verdict::Differs && !hasState_) break;
    }
    const Verdict verdict = worst ? worst->check.verdict() : Verdict::Identical;
    if (verdict != Verdict::Differs && refusal_) throw Concluded(Conclusion::Fails, *refusal_);
    if (verdict < Verdict::Unstable) co_return;
    const OutputCheck& check = *std::ranges::find(worst->check.outputs, verdict, &OutputCheck::verdict);
    if (worst->subject->holdsNaN) {
      fail("only inputs of NaN take ", worst->check.purpose, ", and the models disagree on them",
           contest_.adviceOnInputs());
    }
    const std::string start = cat("the output ", contest_.outputLabel(check.name), " differs");
    if (verdict == Verdict::Unstable) {
      fail(start, " (", check.deviation.worst, "), but so does the original from itself", contest_.adviceOnInputs());
    }
    std::string advice;
    if (contest_.result.minSnr) {
      advice = lossText(check.deviation);
    } else if (worst->subject->rows.empty()) {
      for (Steps run = findFirstDifference(contest_, worst->subject->feed, advice); run.step();) co_yield 0;
    }
    throw Concluded(Conclusion::Differs,
                    cat(start, " on ", printable(worst->check.inputs), ": ", check.deviation.worst, advice));
  }

 private:
  struct Compared {
    const Case* subject;
    RunCheck check;
    /// The rows of the original, put together; otherwise empty.
    Outputs joined;

    const Tensors& expected(size_t output) const { return (joined.empty() ? subject->expected[0] : joined)[output]; }
  };

  void addRun(const Case& subject, const Outputs& actual) {
    Compared& run =
        runs_.emplace_back(&subject, RunCheck{contest_.original.key(), feedText(subject.feed), subject.purpose});
    for (size_t place = 0; place < actual.size() && !subject.rows.empty(); ++place) {
      run.joined.push_back(joinRows(subject.expected, place, actual[place]));
    }
    for (size_t place = 0; place < actual.size(); ++place) {
      const Tensors& expected = run.expected(place);
      OutputCheck check{.name = contest_.outputs[place], .deviation = deviationOf(expected, actual[place])};
      const std::optional<double> minSnr = contest_.result.minSnr;
      const bool holdsLabels = !expected.empty() && !isFloat(expected[0].type());
      const double error = check.deviation.relativeError;
      if (error <= contest_.result.tolerance) {
        check.verdict = error == 0 ? Verdict::Identical : Verdict::Close;
      } else if (minSnr && isApproximation(check.deviation, *minSnr, holdsLabels)) {
        check.verdict = Verdict::Approximate;
      }
      run.check.outputs.push_back(std::move(check));
    }
  }

  void addNoise(Compared& run, const std::vector<Outputs>& noisy, bool isOwn) const {
    for (size_t place = 0; place < run.check.outputs.size(); ++place) {
      OutputCheck& check = run.check.outputs[place];
      const Tensors& expected = run.expected(place);
      const Deviation noise =
          deviationOf(expected, run.joined.empty() ? noisy[0][place] : joinRows(noisy, place, expected));
      if (isOwn && noise.relativeError >= check.noise.relativeError) check.noise = noise;
      const double error = check.deviation.relativeError;
      const bool keepsEveryBit = isQuantized_ && contest_.original.model().dialect().statesTypes();
      const double excused = (isOwn ? kNoiseFactor : 1) * noise.relativeError;
      if (check.verdict < Verdict::Unstable || keepsEveryBit || error > excused) continue;
      const bool isSmall = error <= kLargestExcused || isLostInRounding(expected, check.deviation, place);
      const bool isLikeNoise = isSmall && noise.relativeError < kUnbounded &&
                               check.deviation.signalToNoise >= noise.signalToNoise - kNoiseFactorInDecibels;
      check.verdict = isOwn && isLikeNoise && !isQuantized_ ? Verdict::WithinNoise : Verdict::Unstable;
    }
  }

  /// Whether this run left the output next to nothing, beside what other runs make of it.
  bool isLostInRounding(const Tensors& expected, const Deviation& deviation, size_t output) const {
    double largest = 0;
    for (const Compared& run : runs_) {
      if (!run.subject->isExtreme) largest = std::max(largest, largestMagnitude(run.expected(output)));
    }
    return std::max(largestMagnitude(expected), deviation.largestError) <= kSilentShare * largest;
  }

  std::string lossText(const Deviation& deviation) const {
    const double minSnr = *contest_.result.minSnr;
    if (deviation.largestError == kUnbounded) return {};
    const auto rounded = [](double decibels) { return std::round(decibels * 10) / 10; };
    if (deviation.signalToNoise < minSnr) {
      return cat("; its signal to noise is ", rounded(deviation.signalToNoise), " dB, and --min-snr is ", minSnr);
    }
    return cat("; its small elements have a signal to noise of only ", rounded(deviation.balancedSignalToNoise), " dB");
  }

  const Contest& contest_;
  std::vector<Case>& cases_;
  bool hasState_;
  bool isQuantized_;
  std::vector<Compared> runs_;
  std::optional<std::string> refusal_;
};

}  // namespace

Deviation deviationOf(const Tensors& expected, Tensors actual) {
  if (expected.size() == 1 && actual.size() == 1) actual[0] = withFloatType(actual[0], expected[0].type());
  return measureDeviation(expected, actual);
}

Steps compareCases(const Contest& contest, std::vector<Case>& cases, bool hasStrayRuns) {
  Comparison comparison(contest, cases);
  if (hasStrayRuns) {
    for (Steps run = comparison.rerunOriginal(); run.step();) co_yield 0;
  }
  for (Steps run = comparison.runChanged(); run.step();) co_yield 0.2;
  for (Steps run = comparison.measureNoise(); run.step();) co_yield 0.7;
  for (Steps run = comparison.conclude(); run.step();) co_yield 0.9;
}

}  // namespace netlathe
