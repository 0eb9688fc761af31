#pragma once

// The reductions that keep each running result along one axis.

#include "ir/eval_context.h"
#include "ir/infer_context.h"

namespace netlathe::onnx {

void inferCumSum(InferContext& context);
void inferCumProd(InferContext& context);
void evaluateCumSum(EvalContext& context);
void evaluateCumProd(EvalContext& context);
void evaluateLogCumSumExp(EvalContext& context);

}  // namespace netlathe::onnx
