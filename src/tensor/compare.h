#pragma once

// Questions about a tensor's elements. Each reads block by block and stops as soon as it has its answer.

#include <cstdint>
#include <optional>

#include "kernels/array.h"
#include "tensor/tensor.h"

namespace netlathe {

/// From the type, the sizes and a few sampled blocks. Equal tensors have equal fingerprints.
uint64_t fingerprint(const Tensor& tensor);
/// From the type, the sizes and every byte.
uint64_t contentHash(const Tensor& tensor);
/// The same type, sizes and bits.
bool sameTensor(const Tensor& a, const Tensor& b);
/// The scalar whose bits every element has; nothing for an empty tensor.
std::optional<Array> uniformValue(const Tensor& tensor);
/// Of a float tensor; NaN if it holds one.
double largestMagnitude(const Tensor& tensor);
/// Of an f32 tensor, without its infinities and NaNs.
double largestFiniteMagnitude(const Tensor& floats);

}  // namespace netlathe
