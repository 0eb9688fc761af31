#pragma once

#include <string>

#include "ir/value.h"

namespace netlathe {

/// The tensor of a constant, of an input with a default, or of a Constant node's result; otherwise null.
TensorRef weightOf(const Value& value);

/// Whether its elements can be read as real numbers.
bool holdsNumbers(const Tensor& tensor);

/// The range, mean, deviation and histogram of its elements as JSON. It reads them in pieces.
std::string describeWeight(const Tensor& tensor);

}  // namespace netlathe
