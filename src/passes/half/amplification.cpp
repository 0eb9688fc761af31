// Each value may round well, and the model still amplify those errors from layer to layer. That shows only at the
// outputs, so this runs the samples as f16 would, and finds the stretches of the graph whose rounding costs most.

#include <algorithm>
#include <cmath>
#include <limits>

#include "passes/half/samples.h"

namespace netlathe::half {
namespace {

/// Of an output. It is a cosine of 0.9998, which leaves room for inputs that fare worse than the samples.
constexpr double kTolerableOutputLoss = 0.02;
/// Each costs one more run of the samples.
constexpr size_t kStretches = 8;

struct Stretch {
  std::vector<Unit*> units;
  double weights = 0;
  /// If it alone is rounded.
  double loss = 0;
};

/// The error over the magnitude, of the elements that should be finite.
double lossOf(const Datum& expected, const Datum& actual) {
  if (!expected.array || expected.array->type() != ElementType::Float32) return 0;
  if (!actual.array || actual.array->type() != ElementType::Float32 || actual.array->dims() != expected.array->dims())
    return 0;
  const auto wanted = expected.array->as<float>();
  const auto found = actual.array->as<float>();
  double magnitude = 0;
  double error = 0;
  for (size_t index = 0; index < wanted.size(); ++index) {
    const double element = wanted[index];
    if (!std::isfinite(element)) continue;
    magnitude += element * element;
    error += (found[index] - element) * (found[index] - element);
  }
  if (magnitude == 0) return 0;
  return std::isfinite(error) ? std::sqrt(error / magnitude) : std::numeric_limits<double>::infinity();
}

class HalfSimulation {
 public:
  HalfSimulation(SampleRunner& runner, std::span<const Outputs> expected) : runner_(runner), expected_(expected) {}

  /// The worst loss of any output, if these stretches compute in f16.
  Steps measure(std::span<const Stretch> stretches, double& loss) {
    std::vector<const Unit*> rounded;
    for (const Stretch& stretch : stretches) rounded.insert(rounded.end(), stretch.units.begin(), stretch.units.end());
    std::vector<Outputs> actual;
    for (Steps run = runner_.runRounded(std::move(rounded), actual); run.step();) {
      co_yield (runs_ + run.progress()) / ((2 * kStretches) + 1);
    }
    ++runs_;
    loss = 0;
    for (size_t sample = 0; sample < actual.size(); ++sample) {
      for (size_t index = 0; index < actual[sample].size(); ++index) {
        loss = std::max(loss, lossOf(expected_[sample][index], actual[sample][index]));
      }
    }
  }

 private:
  SampleRunner& runner_;
  std::span<const Outputs> expected_;
  double runs_ = 0;
};

std::vector<Stretch> openStretches(Units& units) {
  std::vector<Unit*> open;
  for (Unit& unit : units.list) {
    if (unit.precision == Precision::Open && unit.node && !unit.passesValue()) open.push_back(&unit);
  }
  std::vector<Stretch> stretches(std::min(kStretches, open.size()));
  for (size_t index = 0; index < open.size(); ++index) {
    Stretch& stretch = stretches[index * stretches.size() / open.size()];
    stretch.units.push_back(open[index]);
    for (const Use& read : open[index]->reads) {
      if (isWeight(valueOf(read))) stretch.weights += static_cast<double>(valueOf(read)->tensor->count());
    }
  }
  return stretches;
}

}  // namespace

/// It keeps nothing if half of the weights are not enough, as when a detector's boxes change their order.
Steps keepAmplifiedLossesSingle(Units& units, SampleRunner& runner, std::span<const Outputs> expected) {
  HalfSimulation simulation(runner, expected);
  std::vector<Stretch> all = openStretches(units);
  const std::span<Stretch> stretches = all;
  double loss = 0;
  for (Steps run = simulation.measure(stretches, loss); run.step();) co_yield run.progress();
  if (loss <= kTolerableOutputLoss) co_return;
  double allWeights = 0;
  for (Stretch& stretch : stretches) {
    for (Steps run = simulation.measure({&stretch, 1}, stretch.loss); run.step();) co_yield run.progress();
    allWeights += stretch.weights;
  }
  // Even a stretch without weights costs something: it runs more slowly.
  const auto gain = [&](const Stretch& stretch) {
    return stretch.loss / (1 + stretch.weights + (allWeights / kStretches));
  };
  double keptWeights = 0;
  size_t kept = 0;
  for (; loss > kTolerableOutputLoss && kept < stretches.size(); ++kept) {
    std::swap(stretches[kept], *std::ranges::max_element(stretches.subspan(kept), {}, gain));
    keptWeights += stretches[kept].weights;
    if (keptWeights > allWeights / 2) co_return;
    const auto rest = stretches.subspan(kept + 1);
    if (std::ranges::any_of(rest, [](const Stretch& stretch) { return stretch.loss > kTolerableOutputLoss; })) continue;
    for (Steps run = simulation.measure(rest, loss); run.step();) co_yield run.progress();
  }
  for (const Stretch& stretch : stretches.first(kept)) {
    for (Unit* unit : stretch.units) unit->keepSingle("errors that the model amplifies");
  }
}

}  // namespace netlathe::half
