#pragma once

// Tensors that are computed piece by piece while they are read, so that memory does not depend on their size.
// Each returns null for an element type that it cannot handle, or arguments that do not fit the tensor.
// Small results are computed at once.

#include <span>

#include "kernels/array.h"
#include "tensor/tensor.h"

namespace netlathe {

/// `tensor * factor`, where `factor` broadcasts to the tensor's sizes and may be of a wider float type.
/// Each product is rounded once, to the tensor's type.
TensorRef scaledTensor(const TensorRef& tensor, const Array& factor);
TensorRef transposedTensor(const TensorRef& tensor, std::span<const int64_t> permutation);
/// Between the types f16, bf16, f32 and f64.
TensorRef castTensor(const TensorRef& tensor, ElementType type);
TensorRef concatenatedTensor(std::span<const TensorRef> parts, size_t axis);
/// Positions `start` up to `end` of one axis.
TensorRef slicedTensor(const TensorRef& tensor, size_t axis, int64_t start, int64_t end);
/// One axis is cut into `order.size()` equal blocks. Block i of the result is block order[i].
TensorRef reorderedTensor(const TensorRef& tensor, size_t axis, const Ints& order);
/// `(tensor - zeroPoint) * scale` in the type of `scale`. Both broadcast to the tensor's sizes.
TensorRef dequantizedTensor(const TensorRef& tensor, const Array& scale, const Array& zeroPoint);

}  // namespace netlathe
