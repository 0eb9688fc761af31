#pragma once

// Between a value and its Tensor table.

#include <string>

#include "ir/model.h"
#include "ops/tflite/record.h"

namespace netlathe::tflite {

/// Gives the value the type that the table states, with the fields that are left over as its notes.
void declareFromTable(Value& value, Record table, bool hasData);

/// Without its buffer.
Record tableOfValue(const Value& value);

/// The parameters of block-wise or custom quantization, or null.
const Record* quantizationDetails(const Record& table);
/// The fields of those that are numbers of tensors.
std::vector<std::string_view> tensorFieldsOf(const Record& details);

/// Bytes that are only carried: those of a sparse, compressed or string tensor, or of a variable. `data` may be null.
TensorRef carriedTensor(ElementType type, Ints dims, const PayloadRef& data, Encoding encoding);
/// What the value's buffer holds; null for nothing.
PayloadRef storedBytes(const Value& value);

}  // namespace netlathe::tflite
