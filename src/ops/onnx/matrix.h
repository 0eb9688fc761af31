#pragma once

// Rules of matrix products that vendors' operators share.

#include <optional>

#include "ir/infer_context.h"

namespace netlathe::onnx {

/// The sizes of a product as in numpy.matmul.
std::optional<Dims> matMulShape(const std::optional<Dims>& a, const std::optional<Dims>& b);
/// Of a Gemm whose first matrix is operand 0, and whose second is operand `second`.
std::optional<Dims> gemmShape(const InferContext& context, size_t second);

void inferMatMul(InferContext& context);
void inferGemm(InferContext& context);

/// For a product that sums over the last axis of operand 0, or the one before it under `transA`.
Dim matMulMultiplyAdds(const Node& node);

}  // namespace netlathe::onnx
