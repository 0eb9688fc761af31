#pragma once

// The parts of a snapshot that a user's rule also reads.

#include "base/json.h"
#include "ir/node.h"

namespace netlathe {

/// {name, kind, value}. One that holds graphs is of the kind "other".
Json describeAttribute(const Attribute& attribute);

/// These add `elements` and `quantization` to the object of a value, if there are few elements or scales.
void describeElements(const Tensor& tensor, Json& value);
void describeQuantization(const Type& type, Json& value);

/// Up to 1,024, of a tensor that holds numbers.
Json firstElements(const Tensor& tensor);

}  // namespace netlathe
