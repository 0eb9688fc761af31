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

  void see(const Value* value, const Datum& datum) {
    if (!isSingle(value) || !datum.array || datum.array->type() != ElementType::Float32) return;
    const Observation& seen = latest_[value->number()] = observe(datum.array->as<float>());
    const double signal = seen.spread > 0 ? seen.spread : seen.magnitude;
    if (seen.peak * kHeadroom > kLargestHalf || seen.roundingError > kTolerableLoss * signal) keep(value);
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

}  // namespace

Outputs keepObservedLossesSingle(Units& units, const Model& model, const Sample& inputs) {
  LossSearch search(units, model);
  for (size_t index = 0; index < inputs.size(); ++index) search.see(model.mainGraph()->inputs()[index], inputs[index]);
  const auto after = [&search](const Node& node, std::span<Datum> results) {
    for (size_t index = 0; index < results.size(); ++index) search.see(node.output(index), results[index]);
    search.checkOperands(node);
  };
  return evaluateModel(model, inputs, {}, {.after = after});
}

}  // namespace netlathe::half
