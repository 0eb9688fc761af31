#pragma once

// Pieces of shape rules that several families of operators share.

#include <optional>

#include "ir/infer_context.h"

namespace netlathe::onnx {

/// Result 0 is a tensor with the element type and the sizes of operand 0.
void inferSameAsInput(InferContext& context);

/// The sizes of operand `index`; nothing while its rank is unknown.
std::optional<Dims> shapeOfInput(const InferContext& context, size_t index);

/// The sizes that two tensors broadcast to. Two numbers that cannot be broadcast give an unknown size.
Dims broadcastShapes(const Dims& a, const Dims& b);

/// The sizes that all operands broadcast to; nothing if the rank of one is unknown.
std::optional<Dims> broadcastInputs(const InferContext& context);

}  // namespace netlathe::onnx
