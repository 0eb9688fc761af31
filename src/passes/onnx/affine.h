#pragma once

#include <optional>
#include <vector>

#include "passes/affine_folding.h"

namespace netlathe::onnx {

/// A float Mul, Div, Add or Sub with a constant that does not enlarge it, or a BatchNormalization at inference.
std::optional<Affine> matchAffine(const Node& node);

/// A quick test that spares reading constants.
bool mayBeAffine(const Node& node);
/// Whether runtimes fuse it with what is before it: the gain or bias of a spelled-out normalization, or the half of a
/// Gelu.
bool endsFusedPattern(const Node& node, const Affine& affine);

/// The affine node whose only use is `value`, unless runtimes need it to recognize a normalization or a Gelu.
std::optional<Affine> soleAffineBefore(const Value* value);

/// A Mul, an Add, both or neither. Null if the input's type cannot hold the numbers.
Value* buildAffine(Patch& patch, const Affine& affine);

/// What operand 2 of a layer adds to each of its `channels`, with Gemm's beta; zeros if it is omitted.
std::optional<std::vector<double>> biasOf(const Node& layer, int64_t channels);

/// The elements of a float constant, or of a uniform fill, that is small enough to be a bias.
std::optional<std::vector<double>> smallFloats(const Value* value);

}  // namespace netlathe::onnx
