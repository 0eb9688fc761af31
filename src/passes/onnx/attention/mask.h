#pragma once

// The mask of an attention: what is known of its elements, and the forms in which operators want it.

#include "passes/onnx/attention/description.h"

namespace netlathe::onnx {

/// The sum of all that the masks add to a score of 0. Null without any.
Value* addedMask(Patch& patch, const Attention& attention);

/// `mask` with rank 4, and with the sizes of the scores from axis `first` on.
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
bool isCausal(const Attention& attention, const Value* mask);

}  // namespace netlathe::onnx
