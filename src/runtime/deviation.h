#pragma once

// How far one tensor is from another. The verifier, the check of rewrites and the fuzzer all compare with this.

#include <cstdint>
#include <limits>
#include <span>
#include <string>
#include <vector>

#include "kernels/array.h"

namespace netlathe {

inline constexpr double kUnbounded = std::numeric_limits<double>::infinity();

/// What the error of each element is held against: its own magnitude plus a typical one. That is the smallest mean
/// magnitude of the rows, columns and channels that the element lies in, so that scores count beside boxes.
std::vector<double> errorScales(const Array& expected);

struct Deviation {
  double largestError = 0;
  double cosine = 1;
  /// In decibels; infinite for equal tensors.
  double signalToNoise = kUnbounded;
  /// The same after each element is divided by its scale, so that large ones do not hide the others.
  double balancedSignalToNoise = kUnbounded;
  /// The largest error in proportion to its scale. Infinite where no rounding could explain it: for other types,
  /// shapes, integers, strings, infinities or NaNs.
  double relativeError = 0;
  /// Where that is, such as "at [0,3], 1.5 became 2".
  std::string worst;
  /// Rows of floats along the last axis, or elements of other types; and those whose largest element is in the same
  /// place, or that are equal.
  uint64_t choices = 0;
  uint64_t sameChoices = 0;
};

struct Leniency {
  /// An error of at most this much is none.
  double absolute = 0;
  /// Anything may stand for an infinity or a NaN.
  bool excusesUndefined = false;
};

Deviation measureDeviation(std::span<const Array> expected, std::span<const Array> actual, Leniency leniency = {});

}  // namespace netlathe
