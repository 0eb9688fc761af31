#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "kernels/array.h"

namespace netlathe {

/// In elements. All zero for a tensor without elements, whose other sizes may have any product.
Ints rowMajorStrides(std::span<const int64_t> dims);

/// The sizes that two tensors broadcast to; nothing if they cannot.
std::optional<Ints> broadcastDims(std::span<const int64_t> a, std::span<const int64_t> b);

/// Strides that read a tensor of sizes `from` as one of `rank` axes that it broadcasts to.
Ints broadcastStrides(std::span<const int64_t> from, size_t rank);

/// Visits the positions of a tensor in row-major order, and follows each position's offset under some strides.
///   for (StrideWalker walk(dims, {strides}); !walk.done(); walk.next()) out[walk.index()] = in[walk.offset(0)];
class StrideWalker {
 public:
  StrideWalker(Ints dims, std::vector<Ints> strides);

  bool done() const { return index_ == count_; }
  /// How many positions came before this one.
  size_t index() const { return index_; }
  const Ints& position() const { return position_; }
  /// With negative strides it wraps around, so that adding it to a start gives the right place.
  size_t offset(size_t which = 0) const { return static_cast<size_t>(offsets_[which]); }

  void next() {
    ++index_;
    for (size_t axis = dims_.size(); axis-- > 0;) {
      const bool carries = ++position_[axis] == dims_[axis];
      const int64_t steps = carries ? 1 - dims_[axis] : 1;
      for (size_t which = 0; which < offsets_.size(); ++which) offsets_[which] += steps * strides_[which][axis];
      if (!carries) return;
      position_[axis] = 0;
    }
  }

 private:
  Ints dims_;
  std::vector<Ints> strides_;
  Ints position_;
  Ints offsets_;
  size_t index_ = 0;
  size_t count_;
};

/// An array of any type whose element at a position is `source[start + position . strides]`. Each must exist.
/// Transposing, slicing and broadcasting are all of this form.
Array stridedCopy(const Array& source, Ints dims, Ints strides, int64_t start = 0);

/// `source` must broadcast to `dims`.
Array broadcastArray(const Array& source, const Ints& dims);

}  // namespace netlathe
