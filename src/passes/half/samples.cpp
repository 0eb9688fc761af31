#include "passes/half/samples.h"

#include <algorithm>
#include <cmath>

#include "analysis/evaluator.h"
#include "kernels/float_format.h"
#include "passes/half/hazards.h"

namespace netlathe::half {
namespace {

/// Other inputs give other values, so those of a sample must stay this far below the limit.
constexpr double kHeadroom = 2;
/// The share of a value that rounding may cost. That of an ordinary value is about 0.0002.
constexpr double kTolerableLoss = 0.01;

/// Of the finite elements. All but `peak` are roots of mean squares.
struct Observation {
  double peak = 0;
  double magnitude = 0;
  /// Around the mean.
  double spread = 0;
  double roundingError = 0;
};

Observation observe(std::span<const float> elements) {
  Observation seen;
  double count = 0;
  double mean = 0;
  for (const double element : elements) {
    if (!std::isfinite(element)) continue;
    const double error = roundTo(ElementType::Float16, element) - element;
    const double offset = element - mean;
    mean += offset / ++count;
    seen.peak = std::max(seen.peak, std::abs(element));
    seen.magnitude += element * element;
    seen.spread += offset * (element - mean);
    seen.roundingError += error * error;
  }
  for (double* sum : {&seen.magnitude, &seen.spread, &seen.roundingError})
    *sum = std::sqrt(*sum / std::max(count, 1.0));
  return seen;
}

class LossSearch {
 public:
  LossSearch(Units& units, const Model& model)
      : units_(units), latest_(model.valueLimit()), isLost_(model.valueLimit()) {}

  void see(const Value* value, std::span<const float> elements, double peak) {
    const Observation& seen = latest_[value->number()] = observe(elements);
    const double signal = seen.spread > 0 ? seen.spread : seen.magnitude;
    if (std::max(seen.peak, peak) * kHeadroom > kLargestHalf || seen.roundingError > kTolerableLoss * signal)
      keep(value);
  }

  /// Each operand may round well, and the result still be of the size of their errors.
  void checkOperands(const Node& node) {
    const bool isPeriodic = node.is("Sin") || node.is("Cos") || node.is("Tan");
    if (!(isPeriodic || node.is("Add") || node.is("Sub") || node.is("Sum")) || !isSingle(node.output())) return;
    const double signal = latest_[node.output()->number()].magnitude;
    const auto drowns = [&](const Value* operand) {
      return signal > 0 && latest_[operand->number()].roundingError > kTolerableLoss * signal;
    };
    if (std::ranges::none_of(node.inputs(), drowns)) return;
    for (const Value* operand : node.inputs()) keep(operand);
  }

 private:
  void keep(const Value* value) {
    if (isLost_[value->number()]) return;
    isLost_[value->number()] = true;
    for (const uint32_t unit : units_.around(value)) units_.list[unit].keepSingle("the sample inputs");
  }

  Units& units_;
  std::vector<Observation> latest_;
  std::vector<bool> isLost_;
};

/// Leaves the reason in `failure` if the runner cannot run the samples.
Steps learnWith(std::unique_ptr<SampleRunner> runner, Units& units, const Model& model, std::string& failure) {
  LossSearch search(units, model);
  const Observer observer{[&search](const Value& value, std::span<const float> elements, double peak) {
                            search.see(&value, elements, peak);
                          },
                          [&search](const Node& node) { search.checkOperands(node); }};
  std::vector<Outputs> expected;
  failure.clear();
  try {
    for (Steps run = runner->observe(observer, expected); run.step();) co_yield run.progress() / 4;
    for (Steps run = keepAmplifiedLossesSingle(units, *runner, expected); run.step();) {
      co_yield (1 + (3 * run.progress())) / 4;
    }
  } catch (const Error& error) {
    failure = error.what();
  }
}

}  // namespace

/// The evaluator comes first, as it is the same everywhere and sees into subgraphs. But a runtime is far faster.
Steps learnFromSamples(Units& units, const Model& model, const HalfPrecisionSettings& settings) {
  constexpr uint64_t kFewSteps = uint64_t{1} << 30;
  if (settings.samples.empty()) co_return;
  std::string declined;
  for (Steps run = learnWith(runnerInEvaluator(model, settings.samples, kFewSteps), units, model, declined);
       run.step();) {
    co_yield run.progress() / 8;
  }
  if (declined.empty()) co_return;
  std::string failed = "there is no runtime here";
  if (settings.runtimes) {
    for (Steps run = learnWith(runnerInRuntime(model, settings.samples, *settings.runtimes), units, model, failed);
         run.step();) {
      co_yield run.progress();
    }
  }
  if (failed.empty()) co_return;
  for (Steps run = learnWith(runnerInEvaluator(model, settings.samples, EvalLimits().steps), units, model, declined);
       run.step();) {
    co_yield run.progress();
  }
  if (!declined.empty()) fail("the sample inputs cannot be evaluated (", declined, ") nor run: ", failed);
}

}  // namespace netlathe::half
