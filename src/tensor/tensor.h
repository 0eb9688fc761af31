#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/checked.h"
#include "base/element_type.h"
#include "kernels/array.h"
#include "tensor/payload.h"

namespace netlathe {

struct Tensor;
using TensorRef = std::shared_ptr<const Tensor>;

/// How a file held a tensor's elements, so that an untouched tensor is written the same way.
enum class Encoding : uint8_t { Raw, TypedField, External };

struct SparseParts {
  TensorRef values;
  TensorRef indices;
};

/// An immutable constant. Exactly one of `payload`, `strings` and `sparse` holds its elements.
struct Tensor {
  ElementType type = ElementType::Undefined;
  Ints dims;
  PayloadRef payload;
  std::vector<std::string> strings;
  std::optional<SparseParts> sparse;

  Encoding encoding = Encoding::Raw;
  /// For a tensor in an attribute. A constant of a graph goes by the name of its Value.
  std::string name;
  /// Fields of the file format that are carried without being understood.
  std::string extra;

  int64_t count() const { return checkedCount(dims).value_or(0); }
  /// Bytes of elements that a file needs for it.
  uint64_t byteSize() const;
  /// False for sparse tensors and unlisted types: these are only carried.
  bool isLoadable() const { return !sparse && (type == ElementType::String || (payload && elementBits(type) > 0)); }
  /// Reads all of it into memory: check `byteSize()` first.
  Array load() const;
};

TensorRef makeTensor(ElementType type, Ints dims, PayloadRef payload);
TensorRef makeTensor(const Array& array);
/// The one element of `scalar` in every place, without memory in proportion to the size.
TensorRef uniformTensor(const Array& scalar, Ints dims);
/// The same elements under other sizes. Nothing is read.
TensorRef reshapedTensor(const Tensor& tensor, Ints dims);

}  // namespace netlathe
