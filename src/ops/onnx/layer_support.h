#pragma once

// What the shape rules and kernels of neural-network layers share.

#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string_view>

#include "ir/eval_context.h"
#include "ir/infer_context.h"
#include "kernels/reals.h"
#include "ops/onnx/elementwise_rules.h"

namespace netlathe::onnx {

/// Of an operator that sums floats.
inline constexpr Traits kLayerTraits = kPure | kRoundsFreely;
/// Of one that computes with quantized activations.
inline constexpr Traits kQuantizedLayerTraits = kLayerTraits | kQuantizes | kSteps;

/// The size of an axis, which may count from the end. Unknown if the value is omitted or lacks the axis.
Dim sizeAlong(const Value* value, int64_t axis);
/// The product of the sizes of the axes from `axis` on.
Dim sizeFrom(const Value* value, size_t axis = 0);
/// The rank of a value; nothing if it is omitted or its rank is unknown.
std::optional<size_t> knownRank(const Value* value);
/// An attribute that counts something. Unknown if it is absent or not positive.
Dim countAttribute(const Node& node, std::string_view name);
/// `dims` with the size of `axis` replaced. Nothing if there is no such axis.
std::optional<Dims> withSize(std::optional<Dims> dims, int64_t axis, Dim size);

/// Pays for loops over these sizes, one inside the other. An empty loop counts as one step, as those around it run.
void spendOnLoops(EvalContext& context, std::initializer_list<int64_t> sizes);
/// Operand `index`, widened and paid for.
Reals realOperand(EvalContext& context, size_t index);
/// The same, but declines unless it has `rank` axes.
Reals realOperandOfRank(EvalContext& context, size_t index, size_t rank);
/// The same, but declines unless it has these sizes. An omitted operand is filled with `fallback`.
Reals realOperandOfShape(EvalContext& context, size_t index, const Ints& dims, double fallback = 0);
/// Declines unless a result of these sizes is valid and allowed, and pays for visiting it.
void reserveResult(EvalContext& context, const Ints& dims);
/// Zeros, after `reserveResult`.
Reals realResult(EvalContext& context, Ints dims);
/// What a shape rule gives for the sizes of arrays. Declines unless all are numbers.
Ints resultSizes(const std::optional<Dims>& dims);
/// Rounds `result` to the type of operand 0.
void setRealOutput(EvalContext& context, size_t output, const Reals& result);
/// For kernels on whose infinities and NaNs runtimes disagree.
void declineUnlessFinite(const Reals& x);

/// The last step of a quantized product: `sums`, which include the operands' scales, in the scale and zero point
/// of operands 6 and 7.
Array requantizedSums(EvalContext& context, Reals sums);
/// Whole numbers as i32, wrapping around as an accumulator does.
Array wrappedSums(const Reals& sums);

}  // namespace netlathe::onnx
