#pragma once

// What the families of element-wise operators share.

#include <cstdint>
#include <functional>
#include <optional>
#include <string_view>

#include "ir/eval_context.h"
#include "ir/infer_context.h"

namespace netlathe::onnx {

/// The attribute `name` as an element type: `fallback` if it is absent or 0, and Undefined if it is not a listed type.
ElementType elementAttribute(const Node& node, std::string_view name, ElementType fallback = ElementType::Undefined);

/// 1, 0 or unknown.
Dim truthOf(Answer answer);
/// 1 where a truth value is 0, and the reverse.
inline Dim negatedTruth(Dim truth) { return truth.isNumber() ? Dim(truth.number() == 0) : Dim::unknown(); }

/// Sets the contents of result 0 from those of operand 0, if it has any.
void mapContents(InferContext& context, const std::function<Dim(Dim)>& function);

/// The sizes that all operands broadcast to, if they are numbers and so small that contents are followed.
std::optional<Ints> followedShape(const InferContext& context);
/// The contents of an operand when it is broadcast to `followedShape`; unknowns if it has none.
Dims broadcastContents(const InferContext& context, size_t index, const Ints& dims);

/// The sizes that all operands broadcast to, after reserving them. Declines if there are none.
Ints reserveBroadcast(EvalContext& context);

/// Sets result 0 to `function` of each element of operand 0, which must be a float.
void mapFloats(EvalContext& context, const std::function<double(double)>& function);

template <double (*kFunction)(double)>
void evaluateFloats(EvalContext& context) {
  mapFloats(context, kFunction);
}

/// Orders two widened elements of an integer or boolean type.
inline bool isLessAs(ElementType type, int64_t a, int64_t b) {
  return type == ElementType::Uint64 ? static_cast<uint64_t>(a) < static_cast<uint64_t>(b) : a < b;
}

/// `value`, for an integer result that runtimes compute either in doubles or with wrapping: it declines unless
/// both ways are exact.
double requireExactInteger(ElementType type, double value);
/// The same for contents: unknown where it is a number that a double may not hold.
Dim unlessBeyondDoubles(Dim value);

}  // namespace netlathe::onnx
