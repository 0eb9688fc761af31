#include "tensor/tensor.h"

#include <algorithm>
#include <utility>

#include "base/error.h"

namespace netlathe {

uint64_t Tensor::byteSize() const {
  if (sparse) return sparse->values->byteSize() + (sparse->indices ? sparse->indices->byteSize() : 0);
  uint64_t size = payload ? payload->size() : 0;
  for (const std::string& text : strings) size += text.size() + 1;
  return size;
}

Array Tensor::load() const {
  if (!isLoadable()) fail("a sparse tensor, or one of an unknown type, cannot be computed with");
  Array array(type, dims);
  if (type == ElementType::String) {
    std::copy_n(strings.begin(), std::min(strings.size(), array.count()), array.strings().begin());
  } else if (elementBits(type) >= 8) {
    payload->read(0, array.bytes());
  } else {
    Bytes packed(static_cast<size_t>(packedBytes(type, count())));
    payload->read(0, packed);
    unpackElements(type, packed, array.bytes());
  }
  return array;
}

TensorRef makeTensor(ElementType type, Ints dims, PayloadRef payload) {
  return std::make_shared<Tensor>(Tensor{.type = type, .dims = std::move(dims), .payload = std::move(payload)});
}

TensorRef makeTensor(const Array& array) {
  if (array.type() == ElementType::String) {
    return std::make_shared<Tensor>(Tensor{
        .type = array.type(), .dims = array.dims(), .strings = {array.strings().begin(), array.strings().end()}});
  }
  Bytes packed(static_cast<size_t>(packedBytes(array.type(), static_cast<int64_t>(array.count()))));
  packElements(array.type(), array.bytes(), packed);
  return makeTensor(array.type(), array.dims(), ownedPayload(std::move(packed)));
}

TensorRef uniformTensor(const Array& scalar, Ints dims) {
  const int64_t count = checkedCount(dims).value_or(0);
  if (elementBits(scalar.type()) >= 8) {
    Bytes pattern(scalar.bytes().begin(), scalar.bytes().end());
    return makeTensor(scalar.type(), std::move(dims),
                      repeatedPayload(std::move(pattern), packedBytes(scalar.type(), count)));
  }
  Array array(scalar.type(), std::move(dims));
  if (scalar.type() == ElementType::String) {
    std::ranges::fill(array.strings(), scalar.strings()[0]);
  } else {
    std::ranges::fill(array.bytes(), scalar.bytes()[0]);
  }
  return makeTensor(array);
}

TensorRef reshapedTensor(const Tensor& tensor, Ints dims) {
  return std::make_shared<Tensor>(Tensor{.type = tensor.type,
                                         .dims = std::move(dims),
                                         .payload = tensor.payload,
                                         .strings = tensor.strings,
                                         .encoding = tensor.encoding});
}

}  // namespace netlathe
