#pragma once

// Reading a tensor between its elements. Each axis gets a few weighted taps of its own.

#include <cstdint>
#include <span>
#include <vector>

#include "kernels/reals.h"

namespace netlathe {

struct Tap {
  int64_t index;
  double weight;
};
using Taps = std::vector<Tap>;

struct InterpolationFilter {
  bool isCubic = false;
  /// The slope of Keys' cubic at distance 1.
  double cubicCoefficient = -0.75;
  /// Below 1, the filter widens by its inverse to suppress aliasing.
  double scale = 1;

  double radius() const { return (isCubic ? 2 : 1) / scale; }
};

/// The elements around `coordinate`, which may lie outside the axis. Throws Error unless it is finite and moderate.
Taps filterTaps(double coordinate, const InterpolationFilter& filter);
/// One tap at `coordinate`, which is a whole number.
Taps singleTap(double coordinate);
/// Scales the weights so that they add up to 1.
void normalizeTaps(Taps& taps);

/// What lies outside an axis. A mirror stands at the center of the outermost element, or at its outer edge.
enum class Border : uint8_t { Zeros, Repeat, MirrorAtCenter, MirrorAtEdge };

/// Afterwards every tap is within `size`, which must be positive unless the border is zeros.
void applyBorder(Taps& taps, int64_t size, Border border);

/// Reads one plane of a tensor of sizes [batch, channel, spatial axes...], with taps for each spatial axis.
double samplePlane(const Reals& x, int64_t plane, std::span<const Taps> axes);

/// Position i of `axis` becomes the weighted sum that `positions[i]` describes, or `fill` if it has no taps.
Reals resampleAxis(const Reals& x, size_t axis, std::span<const Taps> positions, double fill);

}  // namespace netlathe
