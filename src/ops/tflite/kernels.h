#pragma once

// What folding can compute: as a kernel, and for large weights as a recipe.

#include "ir/eval_context.h"
#include "ir/node.h"

namespace netlathe::tflite {

void evaluateReshaping(EvalContext& context);
void evaluateTransposition(EvalContext& context);
void evaluateJoining(EvalContext& context);
void evaluateSlicing(EvalContext& context);
void evaluateBasicArithmetic(EvalContext& context);

TensorRef reshapedWeight(const Node& node);
TensorRef transposedWeight(const Node& node);

}  // namespace netlathe::tflite
