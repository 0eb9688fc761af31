// What each scheme costs a weight, in bytes and in error, and where bytes are best spent.

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/sort.h"
#include "passes/quantize/plan.h"

namespace netlathe::quantize {
namespace {

// The squares of the relative errors of rounding normally distributed numbers.
constexpr double kNoiseOfFourBits = 5.5e-3;
constexpr double kNoiseOfEightBits = 3.5e-5;
constexpr double kNoiseOfHalves = 4e-8;

/// A fixed range is given up for a layer whose input it would cost a tenth of its signal.
constexpr double kLargestStaticNoise = 0.01;

class ChoiceMaker {
 public:
  ChoiceMaker(const Plan& plan, const WeightPlan& weight)
      : plan_(plan), weight_(weight), factors_(weight.columnFactors()) {
    for (size_t column = 0; column < weight.importance.size(); ++column) {
      const double factor = factors_.empty() ? 1 : factors_[column];
      squares_ += weight.survey.columnSquares[column] * factor * factor;
      importance_ += weight.importance[column];
    }
  }

  void complete(Choice& choice, const std::shared_ptr<StripeCache>& cache) const {
    const Weight& weight = weight_.weight;
    if (choice.scheme == Scheme::Float || choice.scheme == Scheme::HalfWeights) {
      choice.bytes = choice.scheme == Scheme::Float ? weight.bytes : 2 * weight.count();
      choice.error = choice.scheme == Scheme::Float ? 0 : kNoiseOfHalves;
      return;
    }
    if (choice.grid.block == 0) choice.rowScales = rowScalesFor(choice);
    choice.error = (weightNoise(choice) / (weight_.signal + 1e-30)) + inputError(choice.scheme);
    MatrixRounding rounding{choice.grid, layoutOf(choice), factors_, choice.rowScales, {}, weight_.feedback};
    if (choice.grid.bits == 4) {
      const float most = std::ranges::max(weight_.importance);
      for (const float each : weight_.importance) rounding.importance.push_back(each / most);
    }
    choice.tensors = quantizedMatrix(weight.matrix, std::move(rounding), cache);
    choice.bytes = sizeof(float) * (choice.rowScales.size() + weight_.factors.size());
    for (const TensorRef& tensor : {choice.tensors.codes, choice.tensors.scales, choice.tensors.zeroPoints}) {
      if (tensor) choice.bytes += tensor->byteSize();
    }
  }

  /// The part of a scheme's error that comes from rounding the layer's input.
  double inputError(Scheme scheme) const {
    if (scheme == Scheme::Int8Blocks) return kNoiseOfEightBits;
    if (scheme != Scheme::Int8Dynamic && scheme != Scheme::Int8Static) return 0;
    double noise = 0;
    for (const Layer& layer : weight_.weight.layers) {
      const ActivationRange& range = plan_.inputRange(weight_, layer);
      if (range.isBlind) return 1;
      noise = std::max(noise, range.noise);
    }
    return noise * squares_ / (weight_.signal + 1e-30);
  }

 private:
  CodeLayout layoutOf(const Choice& choice) const {
    return choice.grid.block == 0 || plan_.settings.dequantizes() ? CodeLayout::AsGiven : CodeLayout::PackedRows;
  }

  std::vector<float> rowScalesFor(const Choice& choice) const {
    const Grid& grid = choice.grid;
    const bool isSurveyed = factors_.empty() && grid.pairDistance == 0;
    std::vector<float> scales =
        (isSurveyed ? weight_.survey : surveyMatrix(weight_.weight.matrix, factors_, grid.pairDistance)).rowPeaks;
    for (float& scale : scales) scale = std::max(scale / static_cast<float>(grid.limit), 1e-20F);
    for (const Layer& layer : weight_.weight.layers) {
      const Value* bias =
          choice.scheme == Scheme::Int8Static && layer.role == Role::Convolution ? layer.node->input(2) : nullptr;
      if (!bias || !bias->constant()) continue;
      // The bias must fit 32 bits in units of the products, with room for their sum.
      const std::vector<double> biases = bias->tensor->load().toDoubles();
      const double largest = 0x1p30 * plan_.inputRange(weight_, layer).scale;
      for (size_t row = 0; row < std::min(scales.size(), biases.size()); ++row) {
        scales[row] = std::max(scales[row], static_cast<float>(std::abs(biases[row]) / largest));
      }
    }
    return scales;
  }

  double weightNoise(const Choice& choice) const {
    double ofColumn = squares_ / static_cast<double>(weight_.importance.size()) *
                      (choice.grid.bits == 4 ? kNoiseOfFourBits : kNoiseOfEightBits);
    if (choice.grid.block == 0) {
      ofColumn = 0;
      for (const double scale : choice.rowScales) ofColumn += scale * scale / 12;
    }
    return ofColumn * importance_;
  }

  const Plan& plan_;
  const WeightPlan& weight_;
  /// By column.
  std::vector<float> factors_;
  double squares_ = 0;
  double importance_ = 0;
};

/// How much of a layer's relative error reaches the outputs, beside that of an inner layer, which others dilute.
double reachOf(const Plan& plan, const Weight& weight) {
  const bool isLast = std::ranges::any_of(weight.layers, [](const Layer& layer) { return isLastLayer(*layer.node); });
  if (isLast) return std::max(1.0, static_cast<double>(plan.weights.size()) / 4);
  return static_cast<double>(weight.layers.size());
}

/// The bytes that may go to wider schemes.
int64_t allowanceOf(const Plan& plan) {
  // The usual scheme of 4 bits has an f32 scale and a zero point for 32 weights, and stores a tied table twice.
  constexpr uint64_t kUsualBlockBytes = 41;
  constexpr uint64_t kUsualBlocks = 64;
  constexpr uint64_t kShareOfEightBits = 64;
  constexpr int64_t kNegligibleBytes = 32 << 10;
  int64_t allowance = 0;
  int64_t ofEightBits = 0;
  for (const WeightPlan& each : plan.weights) {
    const uint64_t copies = each.weight.has(Role::Table) && each.weight.has(Role::Product) ? 2 : 1;
    if (each.mayBe(Scheme::Int4Blocks)) {
      allowance += static_cast<int64_t>(copies * each.weight.count() * kUsualBlockBytes / kUsualBlocks) -
                   static_cast<int64_t>(each.choice().bytes);
    } else if (!each.mayBe(Scheme::Float)) {
      ofEightBits += static_cast<int64_t>(each.weight.count());
    }
  }
  return std::max<int64_t>(allowance, 0) + (ofEightBits / static_cast<int64_t>(kShareOfEightBits)) +
         std::min(ofEightBits / 4, kNegligibleBytes);
}

int64_t bytesOfStep(const WeightPlan& weight, size_t rung) {
  return static_cast<int64_t>(weight.ladder[rung].bytes) - static_cast<int64_t>(weight.ladder[rung - 1].bytes);
}

}  // namespace

void prepareChoices(const Plan& plan, WeightPlan& weight, const std::shared_ptr<StripeCache>& cache) {
  const ChoiceMaker maker(plan, weight);
  // Feedback takes too long to be computed twice, and calibration has had the whole model in memory.
  const auto kept = weight.feedback ? std::make_shared<StripeCache>(UINT64_MAX) : cache;
  for (Choice& choice : weight.ladder) {
    maker.complete(choice, kept);
    choice.error *= reachOf(plan, weight.weight);
  }
  if (weight.mayBe(Scheme::Int8Static) && maker.inputError(Scheme::Int8Static) > kLargestStaticNoise) weight.rung = 1;
}

std::vector<Widening> rankWidenings(const Plan& plan) {
  std::vector<std::pair<double, Widening>> steps;
  for (size_t index = 0; index < plan.weights.size(); ++index) {
    const WeightPlan& weight = plan.weights[index];
    double worth = INFINITY;
    for (size_t rung = weight.rung + 1; rung < weight.ladder.size(); ++rung) {
      // A step that adds no bytes gives up the speed of integers.
      const double cost =
          std::max(static_cast<double>(bytesOfStep(weight, rung)), static_cast<double>(weight.weight.count()) / 4);
      worth = std::min(worth, (weight.ladder[rung - 1].error - weight.ladder[rung].error) / cost);
      steps.emplace_back(worth, Widening{index, rung});
    }
  }
  sortStably(steps, std::greater{}, &std::pair<double, Widening>::first);
  std::vector<Widening> ranked;
  for (const auto& step : steps) ranked.push_back(step.second);
  return ranked;
}

void spendAllowance(Plan& plan) {
  int64_t left = allowanceOf(plan);
  for (const auto [index, rung] : rankWidenings(plan)) {
    WeightPlan& weight = plan.weights[index];
    // These two steps leave the layer about as fast as it was.
    const Scheme from = weight.choice().scheme;
    const bool isFree = from == Scheme::Int4Blocks || (from == Scheme::Int8Weights && !plan.settings.dequantizes() &&
                                                       weight.ladder[rung].scheme == Scheme::HalfWeights);
    if (!isFree || rung != weight.rung + 1 || bytesOfStep(weight, rung) > left) continue;
    left -= bytesOfStep(weight, rung);
    weight.rung = rung;
  }
}

}  // namespace netlathe::quantize
