#pragma once

#include "ir/infer_context.h"

namespace netlathe::onnx {

/// For Conv and the operators that are shaped like it.
void inferConv(InferContext& context);
Dim convMultiplyAdds(const Node& node);

}  // namespace netlathe::onnx
