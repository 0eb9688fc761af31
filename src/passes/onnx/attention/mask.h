#pragma once

// The mask of an attention: what is known of its elements, and the forms in which operators want it.

#include "passes/onnx/attention/description.h"

namespace netlathe::onnx {

/// The sum of all that the masks add to a score of 0. Null without any.
Value* addedMask(Patch& patch, const Attention& attention);

/// An i64 vector of sizes that follow from those of the operands. Null if one does not.
Value* sizesAround(Patch& patch, const Attention& attention, const Dims& wanted);

/// `mask` with rank 4, broadcast against `sizes`.
Value* expandedMask(Patch& patch, const Attention& attention, Value* mask, Dims sizes);
/// The same against the sizes of the scores from axis `first` on.
Value* spreadMask(Patch& patch, const Attention& attention, Value* mask, size_t first);

/// What a mask may hold. All is possible unless the graph builds it from a few numbers.
struct MaskElements {
  bool lowest = true;
  bool minusInfinity = true;
  /// Anything but 0 and those two.
  bool bias = true;
};
MaskElements possibleElements(const Value* mask);

/// Whether `mask`, which may be null, is proved to hide from each query all later positions, and no others.
/// The attention has a cache.
bool isCausal(const Patch& patch, const Attention& attention, const Value* mask);

/// The input that `RewriteSettings::positionCounter` names, if any.
Value* positionCounter(const Patch& patch);

}  // namespace netlathe::onnx
