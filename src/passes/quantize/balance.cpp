// Moving the spread between a layer's input channels to where rounding does the least harm.

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "kernels/float_format.h"
#include "kernels/math.h"
#include "passes/quantize/plan.h"

namespace netlathe::quantize {
namespace {

/// One for each column or channel.
using Squares = std::vector<double>;

/// Factors cost a node and four bytes each, so they must divide the square of the error by this.
constexpr double kLeastGain = 1.05;

double sumOf(const Squares& squares) { return std::accumulate(squares.begin(), squares.end(), 0.0); }

/// Raises them by a share of their mean, so that a dead channel decides nothing.
Squares withFloor(Squares squares, double share = 1.0 / 256) {
  const double floor = (share * sumOf(squares) / static_cast<double>(squares.size())) + 1e-30;
  for (double& square : squares) square += floor;
  return squares;
}

Squares squaresOf(std::span<const float> numbers) {
  Squares squares;
  for (const double number : numbers) squares.push_back(number * number);
  return squares;
}

Squares byChannel(const Squares& ofColumns, size_t taps) {
  Squares sums(ofColumns.size() / taps);
  for (size_t column = 0; column < ofColumns.size(); ++column) sums[column / taps] += ofColumns[column];
  return sums;
}

/// The mean squares of the input, from the samples or from a normalization; otherwise empty.
Squares knownInputs(const WeightPlan& plan) {
  if (plan.seen) return withFloor(squaresOf(plan.seen->covariance.magnitudes()));
  for (const Layer& layer : plan.weight.layers) {
    if (layer.role != Role::Product) continue;
    const std::vector<float> magnitudes = normalizedMagnitudes(layer.node->input(0), plan.weight.matrix.columns());
    if (!magnitudes.empty()) return withFloor(squaresOf(magnitudes));
  }
  return {};
}

/// In proportion to that power of `squares`, from 1 on.
std::vector<float> factorsOf(const Squares& squares, double power) {
  constexpr double kLargestFactor = 64;
  const double least = std::ranges::min(squares);
  std::vector<float> factors;
  for (const double square : squares) {
    const double factor = std::min(math::pow(square / least, power), kLargestFactor);
    // Its inverse must be exact in a model of half precision too.
    factors.push_back(static_cast<float>(1 / roundTo(ElementType::Float16, 1 / factor)));
  }
  return factors;
}

/// Brings the largest channels most of the way to the others. Raising the smallest would gain no range.
std::vector<float> rangeFactors(Squares peaks) { return factorsOf(withFloor(std::move(peaks), 1.0 / 16), 0.375); }

/// The error is in proportion to the product of the weights' squares and the inputs' `measure`.
bool pay(std::span<const float> factors, Squares inputs, Squares weights, double (*measure)(const Squares&)) {
  const double before = measure(inputs) * sumOf(weights);
  for (size_t channel = 0; channel < factors.size(); ++channel) {
    const double square = double{factors[channel]} * factors[channel];
    inputs[channel] /= square;
    weights[channel] *= square;
  }
  return measure(inputs) * sumOf(weights) * kLeastGain < before;
}

/// For an input that is rounded in one range.
std::vector<float> factorsForInput(const WeightPlan& plan, Squares peaks, const Squares& weights) {
  if (plan.seen) peaks = squaresOf(plan.seen->peaks);
  if (peaks.empty()) {
    // In trained models, the channels that grow largest tend to have large weights.
    for (const double square : weights) peaks.push_back(std::sqrt(square));
  }
  std::vector<float> factors = rangeFactors(peaks);
  if (!pay(factors, peaks, weights, [](const Squares& each) { return std::ranges::max(each); })) factors.clear();
  return factors;
}

/// For weights that share a scale. These factors give the least product of the two sums.
std::vector<float> factorsForWeights(const Squares& inputs, const Squares& weights) {
  Squares ratios = withFloor(weights);
  for (size_t channel = 0; channel < ratios.size(); ++channel) ratios[channel] = inputs[channel] / ratios[channel];
  std::vector<float> factors = factorsOf(ratios, 0.25);
  if (!pay(factors, inputs, weights, sumOf)) factors.clear();
  return factors;
}

/// Whether every scheme of the weight has a place for factors, and they can be trusted.
bool takesFactors(const Plan& plan, const WeightPlan& weight) {
  const Weight& layers = weight.weight;
  // From a normalization's gains alone, they add to the error of blocks.
  if (!weight.seen && weight.ladder[0].grid.block > 0) return false;
  if (layers.has(Role::Convolution)) {
    return layers.isDenseConvolution() && !plan.settings.dequantizes() && !weight.mayBe(Scheme::Int8Static);
  }
  return !plan.settings.dequantizes() || (layers.has(Role::Product) && !layers.has(Role::Table));
}

}  // namespace

std::vector<float> WeightPlan::columnFactors() const {
  std::vector<float> ofColumns;
  for (const float factor : factors) ofColumns.insert(ofColumns.end(), weight.taps(), factor);
  return ofColumns;
}

void balance(const Plan& plan, WeightPlan& weight) {
  // Over an activation's root mean square, its range is usually about 24, in 255 steps.
  constexpr double kUsualStep = 24.0 / 255;
  if (weight.mayBe(Scheme::Float)) return;
  if (weight.seen && weight.seen->covariance.isEmpty()) weight.seen.reset();
  const Squares known = knownInputs(weight);
  const Squares weights(weight.survey.columnSquares.begin(), weight.survey.columnSquares.end());
  const Squares inputs = known.empty() ? Squares(weights.size(), 1) : known;
  if (takesFactors(plan, weight)) {
    const size_t taps = weight.weight.taps();
    weight.factors = weight.mayBe(Scheme::Int8Dynamic) || weight.mayBe(Scheme::Int8Static)
                         ? factorsForInput(weight, known, weights)
                         : factorsForWeights(byChannel(inputs, taps), byChannel(weights, taps));
  }
  const std::vector<float> factors = weight.columnFactors();
  double total = 0;
  for (size_t column = 0; column < inputs.size(); ++column) {
    const double factor = factors.empty() ? 1 : factors[column];
    total += weight.importance.emplace_back(static_cast<float>(inputs[column] / (factor * factor)));
    weight.signal += inputs[column] * weights[column];
  }
  weight.input.noise = total / static_cast<double>(inputs.size()) * kUsualStep * kUsualStep / 12;
  if (const std::shared_ptr<SeenInput> seen = std::exchange(weight.seen, {})) {
    Feedback feedback = seen->covariance.feedback(factors, weight.importance);
    if (!feedback.segments.empty()) weight.feedback = std::make_shared<const Feedback>(std::move(feedback));
  }
}

}  // namespace netlathe::quantize
