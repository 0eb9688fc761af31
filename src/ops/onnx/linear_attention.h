#pragma once

#include "ir/eval_context.h"
#include "ir/infer_context.h"

namespace netlathe::onnx {

void inferLinearAttention(InferContext& context);
void evaluateLinearAttention(EvalContext& context);
Dim linearAttentionMultiplyAdds(const Node& node);

}  // namespace netlathe::onnx
