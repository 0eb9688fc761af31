#pragma once

#include <cstdint>

#include "kernels/reals.h"

namespace netlathe {

/// A direct discrete Fourier transform of `length` points along `axis`, which is cut or padded with zeros to fit.
/// The last axis of `x` and of `y` holds a real part, or a real and an imaginary one. `y` starts as zeros, has the
/// other sizes of `x`, and gets as many of the first frequencies as it has room for.
void fourierTransform(const Reals& x, size_t axis, int64_t length, bool inverse, Reals& y);

}  // namespace netlathe
