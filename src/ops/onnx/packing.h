#pragma once

// Pack and Unpack, which store small codes in the bits of words.

#include "ir/eval_context.h"
#include "ir/infer_context.h"

namespace netlathe::onnx {

void inferPack(InferContext& context);
void inferUnpack(InferContext& context);
void evaluatePack(EvalContext& context);
void evaluateUnpack(EvalContext& context);

}  // namespace netlathe::onnx
