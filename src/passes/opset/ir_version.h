#pragma once

#include <cstdint>

#include "ir/model.h"

namespace netlathe::onnx {

/// The IR version of the first release of ONNX that has this standard opset.
int64_t irVersionOfOpset(int64_t opset);

/// The oldest IR version that has the model's opsets, its kinds of functions and the types of its inferred values.
int64_t neededIrVersion(const Model& model);

}  // namespace netlathe::onnx
