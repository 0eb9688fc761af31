#include "passes/affine_folding.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "tensor/compare.h"
#include "tensor/recipes.h"

namespace netlathe {
namespace {

struct NormalRange {
  double smallest;
  double largest;
};

NormalRange normalRangeOf(ElementType type) {
  if (type == ElementType::Float16) return {0x1p-14, 65504};
  if (type == ElementType::Float32) return {std::numeric_limits<float>::min(), std::numeric_limits<float>::max()};
  return {std::numeric_limits<double>::min(), std::numeric_limits<double>::max()};
}

/// Reading every weight to rule out an overflow would cost more than all else. Wide types are read only if they are
/// small or a factor is extreme.
bool productsFit(const Tensor& weight, const std::vector<double>& factors) {
  double largest = 0;
  for (const double factor : factors) largest = std::max(largest, std::abs(factor));
  constexpr int64_t kFewElements = 4096;
  const bool isModerate = largest >= 0x1p-24 && largest <= 0x1p24;
  if (weight.type != ElementType::Float16 && isModerate && weight.count() > kFewElements) return true;
  const double peak = largestMagnitude(weight) * largest;
  const NormalRange range = normalRangeOf(weight.type);
  return peak == 0 || (peak >= range.smallest && peak <= range.largest);
}

}  // namespace

bool Affine::dwarfsInput() const {
  for (size_t channel = 0; channel < std::max(scale.size(), shift.size()); ++channel) {
    if (std::abs(shiftAt(channel)) > kLargestTermRatio * std::max(std::abs(scaleAt(channel)), 1 / kLargestTermRatio))
      return true;
  }
  return false;
}

bool Affine::scales() const {
  return std::ranges::any_of(scale, [](double factor) { return factor != 1; });
}

bool Affine::shifts() const {
  return std::ranges::any_of(shift, [](double term) { return term != 0; });
}

bool Affine::actsOnChannels(int64_t channelAxis, int64_t channels) const {
  return !axis || (*axis == channelAxis && static_cast<int64_t>(std::max(scale.size(), shift.size())) == channels);
}

Values operandsWithAffine(Patch& patch, const Node& layer, const OutputChannels& channels, const Affine& affine,
                          LayerBias bias) {
  Values operands = layer.inputList();
  if (affine.scales()) {
    std::vector<double> factors = affine.scale;
    factors.resize(static_cast<size_t>(channels.count), factors[0]);
    operands[1] = scaledWeight(patch, *layer.input(1), channels.view, factors, channels.factorDims);
    if (!operands[1]) return {};
  }
  if (!layer.input(2) && !affine.shifts()) return operands;
  if (!bias.terms) return {};
  std::vector<double>& terms = *bias.terms;
  for (size_t channel = 0; channel < terms.size(); ++channel) {
    terms[channel] = (terms[channel] * affine.scaleAt(channel)) + affine.shiftAt(channel);
  }
  operands.resize(std::max<size_t>(operands.size(), 3));
  operands[2] = floatConstant(patch, bias.type, {channels.count}, terms, bias.namesake);
  return operands[2] ? operands : Values{};
}

bool holdsFactors(ElementType type, const std::vector<double>& factors) {
  return std::ranges::all_of(factors, [range = normalRangeOf(type)](double factor) {
    return factor == 0 || (std::abs(factor) >= range.smallest && std::abs(factor) <= range.largest);
  });
}

bool isHarmlessFactor(ElementType type, double factor) {
  const NormalRange range = type == ElementType::Float16 ? NormalRange{0x1p-4, 1} : NormalRange{0x1p-20, 0x1p20};
  return std::abs(factor) >= range.smallest && std::abs(factor) <= range.largest;
}

Value* scaledWeight(Patch& patch, const Value& weight, const Ints& view, const std::vector<double>& factors,
                    const Ints& factorDims) {
  const Tensor* tensor = weight.constant();
  using enum ElementType;
  const bool hasRange = tensor && (tensor->type == Float16 || tensor->type == Float32 || tensor->type == Float64);
  if (!hasRange || !productsFit(*tensor, factors)) return nullptr;
  const TensorRef scaled =
      scaledTensor(reshapedTensor(*tensor, view), Array::fromDoubles(Float64, factorDims, factors));
  return scaled ? patch.constant(reshapedTensor(*scaled, tensor->dims), weight.name) : nullptr;
}

Value* floatConstant(Patch& patch, ElementType type, const Ints& dims, const std::vector<double>& numbers,
                     const Value* namesake) {
  const auto fits = [largest = normalRangeOf(type).largest](double number) { return std::abs(number) <= largest; };
  if (!std::ranges::all_of(numbers, fits)) return nullptr;
  return patch.constant(Array::fromDoubles(type, dims, numbers), namesake ? namesake->name : std::string());
}

}  // namespace netlathe
