#pragma once

// The attention operators of com.microsoft.

#include "ir/infer_context.h"

namespace netlathe::onnx {

/// Attention and QAttention, which project their operand to queries, keys and values themselves.
void inferProjectingAttention(InferContext& context);
Dim projectingAttentionMultiplyAdds(const Node& node);

void inferMultiHeadAttention(InferContext& context);
Dim multiHeadAttentionMultiplyAdds(const Node& node);

void inferGroupQueryAttention(InferContext& context);

}  // namespace netlathe::onnx
