#pragma once

#include <cstddef>
#include <cstdint>

#include "base/checked.h"
#include "tensor/payload.h"

namespace netlathe {

/// The row-major payload whose element at a position is `source[start + position . strides]`, for strides that
/// transpose or slice the source. Elements have 1, 2, 4, 8 or 16 bytes.
PayloadRef stridedView(const PayloadRef& source, size_t itemSize, const Ints& dims, const Ints& strides, int64_t start);

}  // namespace netlathe
