#pragma once

// Questions that many ONNX rules ask. Each takes null for an omitted operand, and then says no.

#include <optional>
#include <string_view>
#include <vector>

#include "rewrite/patch.h"

namespace netlathe::onnx {

/// The producer, if it is that operator and this is its result's only use, so that a rewrite may consume it.
Node* soleProducer(const Value* value, std::string_view op);

/// Whether each element of its results is a copy of one of operand 0.
bool copiesElements(const Node& node);

/// The scalar that fills `value`: a uniform constant or a ConstantOfShape, or a few steps that copy from one.
std::optional<Array> fillOf(const Value* value);
/// The same as a number, for a real type.
std::optional<double> fillNumber(const Value* value);

/// Whether broadcasting `operand` against `x` is proved to give the sizes of `x`.
bool broadcastsInto(const Value* operand, const Value* x);

/// The attribute `axis` as an index into the sizes of operand 0.
std::optional<size_t> axisOf(const Node& node, int64_t fallback);

/// The axes of the reduction that gave `reduced`, if it keeps them as axes of size 1.
std::optional<Ints> keptAxes(const Value* reduced);

/// How many leading operands line up with the result, if the node treats each position of `axis` alone.
size_t alignedOperandCount(const Node& node, size_t axis);

/// f16, f32 or f64: the types for which runtimes have the usual kernels.
bool isCommonFloat(ElementType type);

/// Whether the model's opset has the operator, and the target computes it in that type.
bool mayMake(const Patch& patch, std::string_view op, ElementType type);

/// For each size of a Reshape's result, whether it cannot be 0 because the target has a -1 elsewhere.
std::vector<bool> sizesProvedNonzero(const Node& reshape);

/// The fill of a Pad in constant mode.
std::optional<double> padFill(const Node& pad);

}  // namespace netlathe::onnx
