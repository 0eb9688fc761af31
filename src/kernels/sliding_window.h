#pragma once

// Convolution and pooling over tensors of sizes [batch, channel, spatial axes...]. The caller checks all sizes.

#include <cstdint>

#include "kernels/reals.h"

namespace netlathe {

/// Finding where one tap falls costs about as much as this many multiply-adds, however small the tensor is.
inline constexpr int64_t kStepsPerTap = 1024;

/// Each list has an entry for each spatial axis.
struct Window {
  Ints kernel;
  Ints strides;
  Ints dilations;
  /// What is added before each axis, then after each.
  Ints pads;

  size_t rank() const { return kernel.size(); }
  /// The distance that the dilated kernel spans.
  int64_t extent(size_t axis) const { return ((kernel[axis] - 1) * dilations[axis]) + 1; }
};

/// Each fills `y`, which has the result's sizes and starts as zeros.
void convolve(const Reals& x, const Reals& weights, int64_t groups, const Window& window, Reals& y);
void convolveTransposed(const Reals& x, const Reals& weights, int64_t groups, const Window& window, Reals& y);
/// `offsets` move each tap of each position, and `mask` weighs it. Positions between elements are interpolated.
void convolveDeformed(const Reals& x, const Reals& weights, int64_t groups, const Window& window, const Reals& offsets,
                      const Reals& mask, Reals& y);
/// Adds columns of sizes [batch, channel * taps, positions] into the image `y`.
void addColumnsToImage(const Reals& columns, const Ints& positions, const Window& window, Reals& y);

void poolSums(const Reals& x, const Window& window, Reals& y);
/// With `countsPadding`, the divisor counts taps in the padding too, but not those past its end.
void poolAverages(const Reals& x, const Window& window, bool countsPadding, Reals& y);
/// Returns the flat index in `x` of each maximum, the first among equals; -1 for a window with nothing above -inf.
Ints poolMaxima(const Reals& x, const Window& window, Reals& y);

}  // namespace netlathe
