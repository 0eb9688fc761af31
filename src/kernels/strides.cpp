#include "kernels/strides.h"

#include <algorithm>
#include <cstring>
#include <utility>

namespace netlathe {
namespace {

/// A size that is known when compiling makes each copy one move.
template <size_t kSize>
void copyStridedRow(const uint8_t* from, int64_t stride, uint8_t* to, size_t count) {
  for (size_t index = 0; index < count; ++index) {
    std::memcpy(to + (index * kSize), from + (static_cast<int64_t>(index * kSize) * stride), kSize);
  }
}

void copyStridedRow(size_t size, const uint8_t* from, int64_t stride, uint8_t* to, size_t count) {
  if (stride == 1 || size == 0) {
    std::copy_n(from, count * size, to);
    return;
  }
  switch (size) {
    case 1:
      return copyStridedRow<1>(from, stride, to, count);
    case 2:
      return copyStridedRow<2>(from, stride, to, count);
    case 4:
      return copyStridedRow<4>(from, stride, to, count);
    case 8:
      return copyStridedRow<8>(from, stride, to, count);
    default:
      return copyStridedRow<16>(from, stride, to, count);
  }
}

}  // namespace

Ints rowMajorStrides(std::span<const int64_t> dims) {
  Ints strides(dims.size());
  int64_t stride = checkedCount(dims).value_or(0) == 0 ? 0 : 1;
  for (size_t axis = dims.size(); axis-- > 0;) {
    strides[axis] = stride;
    stride *= dims[axis];
  }
  return strides;
}

std::optional<Ints> broadcastDims(std::span<const int64_t> a, std::span<const int64_t> b) {
  if (a.size() < b.size()) std::swap(a, b);
  Ints dims(a.begin(), a.end());
  for (size_t axis = 0; axis < b.size(); ++axis) {
    int64_t& size = dims[a.size() - b.size() + axis];
    if (size == 1) size = b[axis];
    if (b[axis] != 1 && b[axis] != size) return std::nullopt;
  }
  return dims;
}

Ints broadcastStrides(std::span<const int64_t> from, size_t rank) {
  Ints strides = rowMajorStrides(from);
  for (size_t axis = 0; axis < from.size(); ++axis) {
    if (from[axis] == 1) strides[axis] = 0;
  }
  strides.insert(strides.begin(), rank - from.size(), 0);
  return strides;
}

StrideWalker::StrideWalker(Ints dims, std::vector<Ints> strides)
    : dims_(std::move(dims)),
      strides_(std::move(strides)),
      position_(dims_.size()),
      offsets_(strides_.size()),
      count_(static_cast<size_t>(checkedCount(dims_).value_or(0))) {}

Array stridedCopy(const Array& source, Ints dims, Ints strides, int64_t start) {
  Array result(source.type(), dims);
  if (result.count() == 0) return result;
  const auto first = static_cast<size_t>(start);
  if (source.type() == ElementType::String) {
    for (StrideWalker walk(std::move(dims), {std::move(strides)}); !walk.done(); walk.next()) {
      result.strings()[walk.index()] = source.strings()[first + walk.offset()];
    }
    return result;
  }
  const size_t size = source.itemSize();
  const size_t length = dims.empty() ? 1 : static_cast<size_t>(std::exchange(dims.back(), 1));
  const int64_t stride = length == 1 ? 1 : strides.back();
  for (StrideWalker walk(std::move(dims), {std::move(strides)}); !walk.done(); walk.next()) {
    copyStridedRow(size, source.bytes().data() + ((first + walk.offset()) * size), stride,
                   result.bytes().data() + (walk.index() * length * size), length);
  }
  return result;
}

Array broadcastArray(const Array& source, const Ints& dims) {
  return source.dims() == dims ? source : stridedCopy(source, dims, broadcastStrides(source.dims(), dims.size()));
}

}  // namespace netlathe
