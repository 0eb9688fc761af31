#pragma once

// New ONNX nodes in whatever form the model's opset wants. Each gives null where that opset cannot say it,
// and takes null, so calls nest and `Patch::replace` sees the failure.

#include <optional>
#include <span>

#include "rewrite/patch.h"

namespace netlathe::onnx {

Value* unsqueeze(Patch& patch, Value* x, const Ints& axes);
Value* squeeze(Patch& patch, Value* x, const Ints& axes);
/// `x` itself for the identity.
Value* transpose(Patch& patch, Value* x, const Ints& permutation);
/// The part itself if there is one.
Value* concat(Patch& patch, Values parts, int64_t axis);
Node* split(Patch& patch, Value* x, int64_t axis, const Ints& sizes);
/// The reduction `type`, such as "ReduceMean", over axes that are not empty.
Value* reduce(Patch& patch, std::string_view type, Value* x, const Ints& axes, bool keepDims);
/// The same kind of Pad as `original`, with its mode and fill, over all axes of `x`.
Value* padLike(Patch& patch, const Node& original, Value* x, const Ints& amounts);
/// The same Gather as `original`, whose indices are a constant, of `x` and with as many other indices.
Value* gatherLike(Patch& patch, const Node& original, Value* x, const Ints& indices);

struct ConstantSlice {
  int64_t axis;
  int64_t start;
  int64_t end;
  int64_t step = 1;
};
inline constexpr int64_t kToTheEnd = INT64_MAX;
Value* slice(Patch& patch, Value* x, std::span<const ConstantSlice> slices);

/// The constant operand of a Reshape from the sizes `from`, which may be unknown, to `to`.
/// `nonzero` marks sizes of `to` that are known not to be 0 for other reasons than their bounds.
std::optional<Ints> reshapeTarget(const Dims* from, const Dims& to, const std::vector<bool>& nonzero = {});
/// The elements of `x` under the sizes `to`, by at most one node, whose other operands are constants.
Value* reshape(Patch& patch, Value* x, const Dims& to);
/// The same by an Unsqueeze for each axis of size 1 that `to` adds.
Value* unsqueezeTo(Patch& patch, Value* x, const Dims& to);

/// An i64 vector of `sizes`, each of which is a number or a size of one of `sources`.
Value* sizesOf(Patch& patch, const Dims& sizes, std::span<Value* const> sources);
/// `scalar` in every place of a tensor whose sizes are the vector `sizes`.
Value* filled(Patch& patch, const Array& scalar, Value* sizes);

}  // namespace netlathe::onnx
