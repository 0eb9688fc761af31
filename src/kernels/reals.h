#pragma once

// The working form of kernels that sum: operands widen to double, and each result is rounded once.

#include <concepts>
#include <cstdint>
#include <span>
#include <vector>

#include "kernels/array.h"

namespace netlathe {

/// A dense row-major tensor of doubles.
struct Reals {
  Ints dims;
  std::vector<double> values;

  /// Throws Error if the sizes are negative or too large for memory.
  explicit Reals(Ints sizes, double fill = 0);
  explicit Reals(const Array& array);

  size_t rank() const { return dims.size(); }
  int64_t count() const { return static_cast<int64_t>(values.size()); }
  /// The product of the sizes of the axes from `axis` on.
  int64_t countFrom(size_t axis) const;
  double& operator[](std::integral auto index) { return values[static_cast<size_t>(index)]; }
  double operator[](std::integral auto index) const { return values[static_cast<size_t>(index)]; }
  Array toArray(ElementType type) const { return Array::fromDoubles(type, dims, values); }
};

/// Throws Error unless the sizes have the same product.
Reals reshaped(Reals x, Ints dims);
/// Axis i of the result is axis permutation[i] of `x`.
Reals permuted(const Reals& x, const Ints& permutation);
/// With its last two axes swapped.
Reals transposedMatrices(const Reals& x);
/// `a`, then `b`, along `axis`. Throws Error unless their other sizes agree.
Reals joined(const Reals& a, const Reals& b, size_t axis);
/// The `length` positions of `axis` from `first` on, which must exist.
Reals section(const Reals& x, size_t axis, int64_t first, int64_t length);
/// A vector with an element for each position of axis 1, shaped to broadcast to a tensor of `rank` axes.
Reals perChannel(Reals vector, size_t rank);

using RealOperation = double (*)(double, double);

/// x = operation(x, y). Throws Error unless `y` broadcasts to `x`.
void combineInto(Reals& x, const Reals& y, RealOperation operation);
Reals& operator+=(Reals& x, const Reals& y);
Reals& operator-=(Reals& x, const Reals& y);
Reals& operator*=(Reals& x, const Reals& y);
Reals& operator/=(Reals& x, const Reals& y);
Reals& operator*=(Reals& x, double factor);

/// Folds `x` along each axis whose size in `kept` is 1. The other sizes in `kept` are those of `x`.
Reals foldedTo(const Reals& x, Ints kept, double start, RealOperation operation);
Reals meanTo(const Reals& x, const Ints& kept);
Reals meanSquareTo(const Reals& x, const Ints& kept);

/// The logarithm of the softmax of `x` over the axes whose size in `kept` is 1.
Reals logSoftmax(Reals x, const Ints& kept);
Reals softmax(Reals x, const Ints& kept);

}  // namespace netlathe
