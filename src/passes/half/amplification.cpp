// Each value may round well, and the model still amplify those errors from layer to layer. That shows only at the
// outputs, so this runs the samples as f16 would, and finds the stretches of the graph whose rounding costs most.

#include <algorithm>
#include <cmath>
#include <limits>

#include "analysis/evaluator.h"
#include "kernels/cast.h"
#include "passes/half/hazards.h"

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

void roundThroughHalf(Datum& datum) {
  if (datum.array)
    datum = Datum::tensor(castArray(castArray(*datum.array, ElementType::Float16), ElementType::Float32));
}

/// The error over the magnitude, of the elements that should be finite.
double lossOf(const Datum& expected, const Datum& actual) {
  if (!expected.array || expected.array->type() != ElementType::Float32) return 0;
  if (actual.array->dims() != expected.array->dims()) return 0;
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
  HalfSimulation(const Model& model, std::span<const Sample> samples, std::span<const Outputs> expected)
      : model_(model), samples_(samples), expected_(expected) {}

  /// The worst of any output, if these stretches compute in f16.
  double loss(std::span<const Stretch> stretches) const {
    std::vector<const Unit*> rounded(model_.nodeLimit());
    for (const Stretch& stretch : stretches) {
      for (const Unit* unit : stretch.units) rounded[unit->node->number()] = unit;
    }
    EvalHooks hooks;
    hooks.before = [&rounded](const Node& node, std::span<Datum> operands) {
      if (!rounded[node.number()]) return;
      for (const Use& read : rounded[node.number()]->reads) roundThroughHalf(operands[read.index]);
    };
    hooks.after = [&rounded](const Node& node, std::span<Datum> results) {
      if (!rounded[node.number()]) return;
      for (const Value* result : rounded[node.number()]->defines) roundThroughHalf(results[result->resultIndex()]);
    };
    double worst = 0;
    for (size_t sample = 0; sample < samples_.size(); ++sample) {
      const Outputs actual = evaluateModel(model_, samples_[sample], {}, hooks);
      for (size_t index = 0; index < actual.size(); ++index) {
        worst = std::max(worst, lossOf(expected_[sample][index], actual[index]));
      }
    }
    return worst;
  }

 private:
  const Model& model_;
  std::span<const Sample> samples_;
  std::span<const Outputs> expected_;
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

/// Moves the stretches that must stay in f32 to the front, and gives their number. That is 0 if half of the weights
/// are not enough, as when a detector's boxes change their order.
size_t chooseStretches(const HalfSimulation& simulation, std::span<Stretch> stretches) {
  double allWeights = 0;
  for (Stretch& stretch : stretches) {
    stretch.loss = simulation.loss({&stretch, 1});
    allWeights += stretch.weights;
  }
  // Even a stretch without weights costs something: it runs more slowly.
  const auto gain = [&](const Stretch& stretch) {
    return stretch.loss / (1 + stretch.weights + (allWeights / kStretches));
  };
  double keptWeights = 0;
  for (size_t kept = 0; kept < stretches.size(); ++kept) {
    std::swap(stretches[kept], *std::ranges::max_element(stretches.subspan(kept), {}, gain));
    keptWeights += stretches[kept].weights;
    if (keptWeights > allWeights / 2) break;
    const auto rest = stretches.subspan(kept + 1);
    const auto isTolerable = [](const Stretch& stretch) { return stretch.loss <= kTolerableOutputLoss; };
    if (std::ranges::all_of(rest, isTolerable) && simulation.loss(rest) <= kTolerableOutputLoss) return kept + 1;
  }
  return 0;
}

}  // namespace

void keepAmplifiedLossesSingle(Units& units, const Model& model, std::span<const Sample> samples,
                               std::span<const Outputs> expected) {
  if (samples.empty()) return;
  const HalfSimulation simulation(model, samples, expected);
  std::vector<Stretch> stretches = openStretches(units);
  if (simulation.loss(stretches) <= kTolerableOutputLoss) return;
  const size_t kept = chooseStretches(simulation, stretches);
  for (const Stretch& stretch : std::span(stretches).first(kept)) {
    for (Unit* unit : stretch.units) unit->keepSingle("errors that the model amplifies");
  }
}

}  // namespace netlathe::half
