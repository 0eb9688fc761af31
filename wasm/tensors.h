#pragma once

// Tensors cross beside the JSON, as typed arrays.

#include <vector>

#include "host.h"
#include "ir/value.h"

namespace netlathe {

/// Copies of an array of Uint8Arrays.
std::vector<PayloadRef> payloadsFromHost(const val& buffers);

/// A Weight, as src/graph-types.ts has it, of a value that has one.
val weightToHost(const Value& value);

}  // namespace netlathe
