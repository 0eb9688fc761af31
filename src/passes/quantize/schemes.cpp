// Which schemes a weight may take. Each rule here follows from the target and the graph's structure.

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "base/error.h"
#include "passes/quantize/plan.h"

namespace netlathe::quantize {
namespace {

/// Beyond these a weight is a mask or a remnant, and an f32 would not hold the squares of its errors.
constexpr float kSmallestWeight = 1e-12F;
constexpr float kLargestWeight = 1e9F;

constexpr size_t kShortBlock = 32;
constexpr size_t kLongBlock = 64;

bool allLayers(const Weight& weight, bool (*holds)(const Layer&)) { return std::ranges::all_of(weight.layers, holds); }

bool computesInSingle(const Layer& layer) {
  return layer.node->input(layer.operand)->element() == ElementType::Float32;
}

class SchemeChooser {
 public:
  SchemeChooser(const Plan& plan, const Weight& weight, float peak)
      : plan_(plan), settings_(plan.settings), weight_(weight), columns_(weight.matrix.columns()), peak_(peak) {}

  std::vector<Choice> ladder() const {
    std::vector<Choice> ladder;
    const auto offer = [&ladder](Scheme scheme, Grid grid = {}) { ladder.push_back({.scheme = scheme, .grid = grid}); };
    if (!weight_.isPinned && peak_ > kSmallestWeight && peak_ < kLargestWeight) {
      const bool isInt4 = settings_.mode == QuantizeMode::Int4;
      if (isInt4 && takesFourBits()) offer(Scheme::Int4Blocks, blockGrid(4));
      if (isOnCpu() && takesBlocks() && (isInt4 || plan_.anatomy.decodes)) {
        offer(Scheme::Int8Blocks, blockGrid(8));
      } else {
        if (!isInt4 && takesFixedRange()) offer(Scheme::Int8Static, integerGrid());
        if (!isInt4 && !takesFixedRange() && takesMeasuredRange()) offer(Scheme::Int8Dynamic, integerGrid());
        offer(Scheme::Int8Weights);
      }
      if (weight_.constant->element() == ElementType::Float32 && fitsHalves()) offer(Scheme::HalfWeights);
    }
    offer(Scheme::Float);
    return ladder;
  }

 private:
  bool isOnCpu() const { return settings_.forms == QuantizedForms::Cpu; }
  /// With room for the factors above, and for a scale below.
  bool fitsHalves() const { return peak_ > 1e-3F && peak_ < 1e3F; }

  size_t block() const { return settings_.dequantizes() ? kLongBlock : kShortBlock; }

  bool takesBlocks() const {
    // Only MatMulNBits can fill up a last block.
    const bool fillsUp = !weight_.has(Role::Table) && !settings_.dequantizes();
    return (weight_.has(Role::Product) || weight_.has(Role::Table)) && !weight_.has(Role::Convolution) &&
           fitsHalves() && (columns_ % block() == 0 || (fillsUp && columns_ > 2 * block()));
  }

  bool takesFourBits() const {
    // A narrow table may hold angles or offsets, whose errors no sum averages out.
    constexpr size_t kNarrowestTableOfFourBits = 256;

    // onnxruntime-web's JSEP gathers wrong numbers for codes below their zero point.
    const bool gathersBlocks = settings_.forms != QuantizedForms::Gpu && columns_ >= kNarrowestTableOfFourBits;
    return takesBlocks() && settings_.forms != QuantizedForms::Plain && (gathersBlocks || !weight_.has(Role::Table));
  }

  Grid blockGrid(int bits) const {
    const bool isSymmetric =
        settings_.forms == QuantizedForms::Symmetric || settings_.forms == QuantizedForms::Enclosed;
    // Only a product of 4 bits gains more from small blocks than their scales cost.
    const bool isLong = columns_ % kLongBlock == 0 && (bits == 8 || !weight_.has(Role::Product));
    return {.bits = bits,
            .block = isLong ? kLongBlock : block(),
            .hasZeroPoints = bits == 4 && !isSymmetric,
            .isSigned = isSymmetric,
            .hasHalfScales = !settings_.dequantizes() || !allLayers(weight_, computesInSingle)};
  }

  bool multipliesIntegersOnCpu() const {
    return isOnCpu() && weight_.has(Role::Product) && plan_.anatomy.isMostlyProducts &&
           !plan_.anatomy.needsLocalRanges();
  }

  bool takesFixedRange() const {
    if (settings_.mode != QuantizeMode::Int8Static || !isObservable(weight_)) return false;
    if (multipliesIntegersOnCpu()) return true;
    if (!allLayers(weight_, computesInSingle) || plan_.anatomy.needsLocalRanges()) return false;
    if (settings_.dequantizes()) return true;
    // ONNX Runtime's integer convolution gives integers, which an output of the model should not pass through.
    const auto isInner = [](const Layer& layer) {
      return layer.role == Role::Convolution && !isLastLayer(*layer.node);
    };
    return isOnCpu() && plan_.hasHeavyConvolutions && allLayers(weight_, isInner);
  }

  bool takesMeasuredRange() const {
    // The few huge values of an open residual come through the layers that narrow into it.
    return multipliesIntegersOnCpu() && !(plan_.anatomy.hasOpenResiduals && columns_ > weight_.matrix.rows());
  }

  /// x86 without VNNI sums the products of neighbouring channels in 16 bits.
  Grid integerGrid() const {
    if (!isOnCpu() && settings_.forms != QuantizedForms::Linear) return {};
    const bool pairsChannels = !weight_.has(Role::Convolution) || columns_ / weight_.taps() % 2 == 0;
    return pairsChannels ? Grid{.pairDistance = weight_.taps()} : Grid{.limit = 64};
  }

  const Plan& plan_;
  const QuantizeSettings& settings_;
  const Weight& weight_;
  size_t columns_;
  float peak_;
};

}  // namespace

std::string_view schemeName(Scheme scheme) {
  constexpr std::array<std::string_view, 7> kNames{"int4-blocks",  "int8-blocks",     "int8-dynamic", "int8-static",
                                                   "int8-weights", "float16-weights", "float"};
  return kNames[static_cast<size_t>(scheme)];
}

bool isObservable(const Weight& weight) {
  const auto isShown = [](const Layer& layer) {
    return layer.role == Role::Table || (!layer.node->graph()->owner() && !layer.node->input(0)->tensor);
  };
  return weight.has(Role::Product) != weight.has(Role::Convolution) && allLayers(weight, isShown);
}

WeightPlan startPlan(const Plan& plan, Weight weight) {
  WeightPlan started{.weight = std::move(weight)};
  if (!started.weight.isPinned) started.survey = surveyMatrix(started.weight.matrix);
  float peak = 0;
  for (const float rowPeak : started.survey.rowPeaks) {
    if (!std::isfinite(rowPeak)) {
      fail("the weight ", quote(started.weight.constant->name), " of ", started.weight.layers[0].node->describe(),
           " is not finite, and cannot be quantized; --keep leaves a node in float");
    }
    peak = std::max(peak, rowPeak);
  }
  started.ladder = SchemeChooser(plan, started.weight, peak).ladder();
  return started;
}

}  // namespace netlathe::quantize
