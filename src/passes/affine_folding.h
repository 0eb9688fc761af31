#pragma once

// A scale and a shift for each channel, and how the weights of a layer take them in. It serves every dialect.

#include <optional>
#include <vector>

#include "rewrite/patch.h"

namespace netlathe {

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

/// Where a layer keeps the factor and the bias of each channel of its result.
struct OutputChannels {
  /// Counted from the end of the result.
  int64_t axis;
  int64_t count;
  /// Operand 1 under sizes in which `factorDims` spans the channels.
  Ints view;
  Ints factorDims;
  bool hasBias = true;
};

/// What a layer adds to each channel, and the type and the name that a new bias gets.
struct LayerBias {
  /// Nothing if they are not known.
  std::optional<std::vector<double>> terms;
  ElementType type;
  const Value* namesake;
};

/// The operands with which `layer` also applies `affine` to its result. Its weights are operand 1, and its bias is
/// operand 2. Empty if they are not constants, or their types cannot hold the new numbers.
Values operandsWithAffine(Patch& patch, const Node& layer, const OutputChannels& channels, const Affine& affine,
                          LayerBias bias);

/// Each is 0 or a normal number of the type.
bool holdsFactors(ElementType type, const std::vector<double>& factors);

/// Applying it earlier is unlikely to overflow or underflow what lies between.
bool isHarmlessFactor(ElementType type, double factor);

/// `weight`, seen under the sizes `view`, times `factors` of the sizes `factorDims`, as a constant of its old sizes.
/// Null if its type cannot hold the products.
Value* scaledWeight(Patch& patch, const Value& weight, const Ints& view, const std::vector<double>& factors,
                    const Ints& factorDims);

/// Null if `type` cannot hold the numbers.
Value* floatConstant(Patch& patch, ElementType type, const Ints& dims, const std::vector<double>& numbers,
                     const Value* namesake = nullptr);

}  // namespace netlathe
