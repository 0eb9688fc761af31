#pragma once

// What calibration gathers about activations, in memory that does not grow with the number of samples.

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "kernels/array.h"
#include "kernels/rounding_loops.h"

namespace netlathe {

/// The elements of an f32 array, with `channels` positions on one axis and `inner` elements after that axis.
struct Channels {
  std::span<const float> elements;
  size_t channels = 1;
  size_t inner = 1;
};

/// Raises each channel's peak to its largest magnitude.
void raiseChannelPeaks(const Channels& values, std::span<float> peaks);

/// An activation stands for `(code - zeroPoint) * scale`.
struct ActivationRange {
  float scale = 1;
  int zeroPoint = 0;
  /// The mean square of its error.
  double noise = 0;
  /// It was chosen from zeros alone, or from nothing.
  bool isBlind = false;
};

/// Counts numbers by their sign, exponent and first bits, and so needs no range beforehand.
class Histogram {
 public:
  /// Each channel is divided by its factor first, if there are any.
  void add(const Channels& values, std::span<const float> factors);
  /// The range of 8 bits with the least error. A symmetric one has signed codes, and the zero point 0.
  ActivationRange bestRange(bool isSymmetric) const;

 private:
  std::vector<uint64_t> counts_;
};

/// The mean products of pairs of columns, within segments of columns.
class Covariance {
 public:
  Covariance(size_t columns, size_t width);

  /// Takes evenly spread rows, at most `most` of them.
  void addRows(std::span<const float> rows, size_t most);
  /// Takes at most `most` of the windows that a convolution with weights of the sizes `kernel` reads from `x`.
  void addWindows(const Array& x, const Ints& kernel, const Ints& dilations, size_t most);

  bool isEmpty() const { return rows_ == 0; }
  /// The root of each column's mean square.
  std::vector<float> magnitudes() const;
  /// For columns that are divided by `factors`. `importance` gets the mean square of what the columns after each
  /// cannot make up for. No segments if the numbers are too large or small to work with.
  Feedback feedback(std::span<const float> factors, std::vector<float>& importance) const;

 private:
  size_t columns_;
  size_t width_;
  uint64_t rows_ = 0;
  std::vector<std::vector<float>> sums_;
};

}  // namespace netlathe
