#pragma once

#include <optional>
#include <vector>

#include "rewrite/patch.h"

namespace netlathe::onnx {

/// A term that is more than this many times a value rounds that value visibly.
inline constexpr double kLargestTermRatio = 1024;

/// x * scale + shift, with finite constants that vary along one axis at most.
struct Affine {
  Value* input;
  /// Counted from the end, so -1 is the last; nothing if both are single numbers.
  std::optional<int64_t> axis;
  /// Each has one number, or one for each position of the axis.
  std::vector<double> scale{1};
  std::vector<double> shift{0};

  bool scales() const;
  bool shifts() const;
  /// The shift is so large that adding it rounds the input away, which a model may rely on.
  bool dwarfsInput() const;
  /// Whether it varies along no other axis than `channelAxis`, which counts from the end and has `channels` positions.
  bool actsOnChannels(int64_t channelAxis, int64_t channels) const;
  double scaleAt(size_t channel) const { return scale[scale.size() == 1 ? 0 : channel]; }
  double shiftAt(size_t channel) const { return shift[shift.size() == 1 ? 0 : channel]; }
};

/// A float Mul, Div, Add or Sub with a constant that does not enlarge it, or a BatchNormalization at inference.
std::optional<Affine> matchAffine(const Node& node);

/// A quick test that spares reading constants.
bool mayBeAffine(const Node& node);

/// The affine node whose only use is `value`, unless runtimes need it to recognize a normalization or a Gelu.
std::optional<Affine> soleAffineBefore(const Value* value);

/// A Mul, an Add, both or neither. Null if the input's type cannot hold the numbers.
Value* buildAffine(Patch& patch, const Affine& affine);

/// Each is 0 or a normal number of the type.
bool holdsFactors(ElementType type, const std::vector<double>& factors);

/// Applying it earlier is unlikely to overflow or underflow what lies between.
bool isHarmlessFactor(ElementType type, double factor);

/// What operand 2 of a layer adds to each of its `channels`, with Gemm's beta; zeros if it is omitted.
std::optional<std::vector<double>> biasOf(const Node& layer, int64_t channels);

/// `weight`, seen under the sizes `view`, times `factors` of the sizes `factorDims`, as a constant of its old sizes.
/// Null if its type cannot hold the products.
Value* scaledWeight(Patch& patch, const Value& weight, const Ints& view, const std::vector<double>& factors,
                    const Ints& factorDims);

/// Null if `type` cannot hold the numbers.
Value* floatConstant(Patch& patch, ElementType type, const Ints& dims, const std::vector<double>& numbers,
                     const Value* namesake = nullptr);

/// The elements of a float constant, or of a uniform fill, that is small enough to be a bias.
std::optional<std::vector<double>> smallFloats(const Value* value);

}  // namespace netlathe::onnx
