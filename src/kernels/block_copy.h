#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

namespace netlathe {

/// One axis of a block that is copied. Strides are in bytes.
struct CopyAxis {
  uint64_t count;
  uint64_t from;
  uint64_t to;
};

/// Copies items of 1, 2, 4, 8 or 16 bytes. It is fastest when the axes are in the order that they have in `to`.
void copyBlock(std::span<const CopyAxis> axes, size_t itemSize, const uint8_t* from, uint8_t* to);

}  // namespace netlathe
