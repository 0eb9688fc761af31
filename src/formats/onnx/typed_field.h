#pragma once

// Elements in float_data, int32_data and the like, where raw_data would hold their plain bytes.

#include "formats/onnx/wire.h"
#include "tensor/tensor.h"

namespace netlathe::wire {

/// The field for elements of this type; 0 for strings and unlisted types.
Key typedFieldFor(ElementType type);

/// The plain bytes for the packed body of that field. They are decoded as they are read.
/// Null if the body does not hold exactly `count` elements.
PayloadRef decodeTypedField(ElementType type, int64_t count, const PayloadRef& body);

/// The packed body of that field.
PayloadRef encodeTypedField(const Tensor& tensor);

}  // namespace netlathe::wire
