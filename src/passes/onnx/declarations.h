#pragma once

#include "ir/model.h"

namespace netlathe::onnx {

/// Writes what was inferred as `value_info`, and corrects declarations that checkers would now find wrong.
/// The model must be inferred and named.
void declareInferredTypes(Model& model);

}  // namespace netlathe::onnx
