#pragma once

#include "ir/eval_context.h"
#include "ir/infer_context.h"

namespace netlathe::onnx {

/// For Resize and Upsample.
void inferResize(InferContext& context);
void evaluateResize(EvalContext& context);

}  // namespace netlathe::onnx
