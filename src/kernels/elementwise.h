#pragma once

// Element-wise loops over arrays of any real type. Elements are widened to double or int64_t, and each result is
// narrowed once to `type`. For + - * / and sqrt that gives the same bits as computing in a narrower float.

#include <cstdint>
#include <functional>

#include "kernels/array.h"

namespace netlathe {

Array mapDoubles(const Array& x, ElementType type, const std::function<double(double)>& function);
Array mapInts(const Array& x, ElementType type, const std::function<int64_t(int64_t)>& function);

/// `a` and `b` must broadcast with each other.
Array zipDoubles(const Array& a, const Array& b, ElementType type,
                 const std::function<double(double, double)>& function);
Array zipInts(const Array& a, const Array& b, ElementType type,
              const std::function<int64_t(int64_t, int64_t)>& function);

}  // namespace netlathe
