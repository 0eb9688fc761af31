#include <algorithm>
#include <cmath>
#include <limits>

#include "ir/clone.h"
#include "passes/quantize/calibration.h"
#include "passes/quantize/forms.h"
#include "passes/quantize/samples.h"

namespace netlathe::quantize {
namespace {

/// The length of the difference over that of `expected`.
double relativeError(const Array& expected, const Array& actual) {
  constexpr double kUnbounded = std::numeric_limits<double>::infinity();
  if (expected.dims() != actual.dims()) return kUnbounded;
  const std::vector<double> wanted = expected.toDoubles();
  const std::vector<double> got = actual.toDoubles();
  double signal = 0;
  double noise = 0;
  for (size_t index = 0; index < wanted.size(); ++index) {
    if (!std::isfinite(wanted[index])) continue;
    if (!std::isfinite(got[index])) return kUnbounded;
    signal += wanted[index] * wanted[index];
    noise += (got[index] - wanted[index]) * (got[index] - wanted[index]);
  }
  return noise == 0 ? 0 : std::sqrt(noise / signal);
}

/// Of the float outputs; without any, of the integers.
double largestError(const RunResult& expected, const RunResult& actual) {
  std::optional<double> ofFloats;
  double ofIntegers = 0;
  for (size_t output = 0; output < expected.outputs.size(); ++output) {
    const Tensors& wanted = expected.outputs[output];
    const Tensors& got = actual.outputs[output];
    if (wanted.size() != got.size()) return std::numeric_limits<double>::infinity();
    for (size_t index = 0; index < wanted.size(); ++index) {
      const ElementType type = wanted[index].type();
      if (isFloat(type)) ofFloats = std::max(ofFloats.value_or(0), relativeError(wanted[index], got[index]));
      if (isInteger(type)) ofIntegers = std::max(ofIntegers, relativeError(wanted[index], got[index]));
    }
  }
  return ofFloats.value_or(ofIntegers);
}

/// Runs the samples with the plan as it is, and stops at the first that is beyond the limit.
Steps tryPlan(const Model& model, LoadedModel& original, const Plan& plan, double& error) {
  const std::unique_ptr<Model> trial = cloneModel(model);
  RewriteLog unused;
  applyPlan(plan, model, *trial, unused);
  // Only with its optimizer does the runtime compute in integers.
  LoadedModel quantized(*plan.settings.runtimes, *trial, {.optimizes = true});
  error = 0;
  for (const SourceRef& file : plan.settings.samples) {
    RunResult expected;
    RunResult actual;
    for (Steps run = runSample(model, original, *file, expected); run.step();) co_yield 0;
    for (Steps run = runSample(model, quantized, *file, actual); run.step();) co_yield 0;
    error = std::max(error, largestError(expected, actual));
    if (error > plan.settings.maxError) break;
    co_yield 0;
  }
}

}  // namespace

Steps widenToLimit(const Model& model, Plan& plan, double& error) {
  const std::vector<Widening> steps = rankWidenings(plan);
  const auto take = [&](size_t count) {
    for (size_t index = steps.size(); index-- > 0;) plan.weights[steps[index].weight].rung = steps[index].rung - 1;
    for (const Widening& step : std::span(steps).first(count)) plan.weights[step.weight].rung = step.rung;
  };
  LoadedModel original(*plan.settings.runtimes, model);
  // Fewer steps than `tooFew` are not enough. All of them give the float model, which has no error.
  size_t tooFew = 0;
  size_t enough = steps.size();
  error = 0;
  for (double progress = 0; tooFew < enough; progress += (1 - progress) / 4) {
    const size_t count = tooFew == 0 ? 0 : (tooFew + enough) / 2;
    take(count);
    double found = 0;
    for (Steps trial = tryPlan(model, original, plan, found); trial.step();) co_yield progress;
    if (found > plan.settings.maxError) {
      tooFew = count + 1;
    } else {
      enough = count;
      error = found;
    }
  }
  take(enough);
}

}  // namespace netlathe::quantize
