#include "kernels/fourier.h"

#include <algorithm>
#include <numbers>

#include "kernels/math.h"
#include "kernels/strides.h"

namespace netlathe {

void fourierTransform(const Reals& x, size_t axis, int64_t length, bool inverse, Reals& y) {
  Reals cosines({length});
  Reals sines({length});
  for (int64_t turn = 0; turn < length; ++turn) {
    const double angle =
        (inverse ? 2 : -2) * std::numbers::pi * static_cast<double>(turn) / static_cast<double>(length);
    cosines[turn] = math::cos(angle);
    sines[turn] = math::sin(angle);
  }
  Ints strides = rowMajorStrides(x.dims);
  const int64_t step = strides[axis];
  strides[axis] = 0;
  strides.back() = 0;
  const int64_t points = std::min(length, x.dims[axis]);
  for (StrideWalker walk(y.dims, {strides}); !walk.done(); walk.next()) {
    const bool wantsReal = walk.position().back() == 0;
    double sum = 0;
    for (int64_t point = 0; point < points; ++point) {
      const int64_t place = static_cast<int64_t>(walk.offset()) + (point * step);
      const int64_t turn = point * walk.position()[axis] % length;
      const double real = x[place];
      const double imaginary = x.dims.back() == 2 ? x[place + 1] : 0;
      sum += wantsReal ? (real * cosines[turn]) - (imaginary * sines[turn])
                       : (real * sines[turn]) + (imaginary * cosines[turn]);
    }
    y[walk.index()] = inverse ? sum / static_cast<double>(length) : sum;
  }
}

}  // namespace netlathe
