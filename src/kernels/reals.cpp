#include "kernels/reals.h"

#include <algorithm>
#include <array>
#include <cstddef>
#include <limits>
#include <numeric>
#include <optional>
#include <utility>

#include "base/error.h"
#include "kernels/math.h"
#include "kernels/movement.h"
#include "kernels/strides.h"

namespace netlathe {
namespace {

Reals averagedTo(const Reals& x, const Ints& kept, RealOperation accumulate) {
  Reals mean = foldedTo(x, kept, 0, accumulate);
  for (double& value : mean.values) value /= static_cast<double>(x.count()) / static_cast<double>(mean.count());
  return mean;
}

}  // namespace

Reals::Reals(Ints sizes, double fill) : dims(std::move(sizes)) {
  constexpr int64_t kLargest = std::numeric_limits<std::ptrdiff_t>::max() / sizeof(double);
  const int64_t size = checkedCount(dims).value_or(kLargest);
  if (size >= kLargest) fail("a tensor of sizes [", join(dims), "] does not fit in memory");
  values.assign(static_cast<size_t>(size), fill);
}

Reals::Reals(const Array& array) : dims(array.dims()), values(array.toDoubles()) {}

int64_t Reals::countFrom(size_t axis) const { return checkedCount(std::span(dims).subspan(axis)).value_or(0); }

Reals reshaped(Reals x, Ints dims) {
  if (checkedCount(dims) != x.count()) fail("sizes [", join(x.dims), "] cannot be read as [", join(dims), "]");
  x.dims = std::move(dims);
  return x;
}

Reals permuted(const Reals& x, const Ints& permutation) {
  return Reals(permuteAxes(x.toArray(ElementType::Float64), permutation));
}

Reals transposedMatrices(const Reals& x) {
  Ints permutation(x.rank());
  std::iota(permutation.begin(), permutation.end(), 0);
  std::swap(permutation[x.rank() - 2], permutation.back());
  return permuted(x, permutation);
}

Reals joined(const Reals& a, const Reals& b, size_t axis) {
  const Array first = a.toArray(ElementType::Float64);
  const Array second = b.toArray(ElementType::Float64);
  const std::optional<Array> both = joinAlongAxis(std::array{&first, &second}, axis);
  if (!both) fail("sizes [", join(a.dims), "] and [", join(b.dims), "] cannot be joined");
  return Reals(*both);
}

Reals section(const Reals& x, size_t axis, int64_t first, int64_t length) {
  Ints dims = x.dims;
  dims[axis] = length;
  Reals y(std::move(dims));
  const auto start = static_cast<size_t>(first * x.countFrom(axis + 1));
  for (StrideWalker walk(y.dims, {rowMajorStrides(x.dims)}); !walk.done(); walk.next()) {
    y[walk.index()] = x[start + walk.offset()];
  }
  return y;
}

Reals perChannel(Reals vector, size_t rank) {
  vector.dims = {vector.count()};
  vector.dims.resize(std::max<size_t>(rank, 2) - 1, 1);
  return vector;
}

void combineInto(Reals& x, const Reals& y, RealOperation operation) {
  if (broadcastDims(x.dims, y.dims) != x.dims) {
    fail("sizes [", join(y.dims), "] do not broadcast to [", join(x.dims), "]");
  }
  for (StrideWalker walk(x.dims, {broadcastStrides(y.dims, x.rank())}); !walk.done(); walk.next()) {
    x[walk.index()] = operation(x[walk.index()], y[walk.offset()]);
  }
}

Reals& operator+=(Reals& x, const Reals& y) {
  combineInto(x, y, [](double a, double b) { return a + b; });
  return x;
}

Reals& operator-=(Reals& x, const Reals& y) {
  combineInto(x, y, [](double a, double b) { return a - b; });
  return x;
}

Reals& operator*=(Reals& x, const Reals& y) {
  combineInto(x, y, [](double a, double b) { return a * b; });
  return x;
}

Reals& operator/=(Reals& x, const Reals& y) {
  combineInto(x, y, [](double a, double b) { return a / b; });
  return x;
}

Reals& operator*=(Reals& x, double factor) {
  for (double& value : x.values) value *= factor;
  return x;
}

Reals foldedTo(const Reals& x, Ints kept, double start, RealOperation operation) {
  Reals y(std::move(kept), start);
  for (StrideWalker walk(x.dims, {broadcastStrides(y.dims, x.rank())}); !walk.done(); walk.next()) {
    y[walk.offset()] = operation(y[walk.offset()], x[walk.index()]);
  }
  return y;
}

Reals meanTo(const Reals& x, const Ints& kept) {
  return averagedTo(x, kept, [](double sum, double value) { return sum + value; });
}

Reals meanSquareTo(const Reals& x, const Ints& kept) {
  return averagedTo(x, kept, [](double sum, double value) { return sum + (value * value); });
}

Reals logSoftmax(Reals x, const Ints& kept) {
  x -= foldedTo(x, kept, -math::kInfinity, [](double a, double b) { return std::max(a, b); });
  // One maximum's term of 1 stays out of the sum, where it would swamp the small ones.
  Reals totals =
      foldedTo(x, kept, 0, [](double sum, double value) { return value == 0 ? sum : sum + math::exp(value); });
  totals += foldedTo(x, kept, -1, [](double ties, double value) { return value == 0 ? ties + 1 : ties; });
  for (double& total : totals.values) total = math::log1p(total);
  x -= totals;
  return x;
}

Reals softmax(Reals x, const Ints& kept) {
  Reals y = logSoftmax(std::move(x), kept);
  for (double& value : y.values) value = math::exp(value);
  return y;
}

}  // namespace netlathe
