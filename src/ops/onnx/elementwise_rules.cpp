#include "ops/onnx/elementwise_rules.h"

#include <cmath>
#include <limits>
#include <utility>

#include "kernels/cast.h"
#include "kernels/elementwise.h"
#include "kernels/strides.h"
#include "ops/onnx/shape_rules.h"

namespace netlathe::onnx {
namespace {

/// A double holds every integer below this.
constexpr double kExactIntegers = 0x1p53;

}  // namespace

ElementType elementAttribute(const Node& node, std::string_view name, ElementType fallback) {
  const int64_t number = node.intAttribute(name, 0);
  if (number == 0) return fallback;
  if (number < 0 || number > std::numeric_limits<uint8_t>::max()) return ElementType::Undefined;
  const auto type = static_cast<ElementType>(number);
  return elementBits(type) > 0 || type == ElementType::String ? type : ElementType::Undefined;
}

Dim truthOf(Answer answer) { return answer == Answer::Unknown ? Dim::unknown() : Dim(answer == Answer::Yes); }

void mapContents(InferContext& context, const std::function<Dim(Dim)>& function) {
  if (!context.contents(0)) return;
  Dims contents = *context.contents(0);
  for (Dim& element : contents) element = function(element);
  context.setContents(0, std::move(contents));
}

std::optional<Ints> followedShape(const InferContext& context) {
  const std::optional<Dims> shape = broadcastInputs(context);
  std::optional<Ints> dims = shape ? toNumbers(*shape) : std::nullopt;
  if (!dims || checkedCount(*dims).value_or(kMaxContents + 1) > kMaxContents) return std::nullopt;
  return dims;
}

Dims broadcastContents(const InferContext& context, size_t index, const Ints& dims) {
  Dims result(static_cast<size_t>(checkedCount(dims).value_or(0)), Dim::unknown());
  const Dims* contents = context.contents(index);
  const std::optional<Ints> from = context.input(index)->type.staticShape();
  if (!contents || !from || broadcastDims(*from, dims) != dims) return result;
  for (StrideWalker walk(dims, {broadcastStrides(*from, dims.size())}); !walk.done(); walk.next()) {
    result[walk.index()] = (*contents)[walk.offset()];
  }
  return result;
}

Ints reserveBroadcast(EvalContext& context) {
  Ints dims;
  for (size_t index = 0; index < context.node().inputs().size(); ++index) {
    std::optional<Ints> joined = broadcastDims(dims, context.input(index).dims());
    if (!joined) decline("the shapes of its operands do not broadcast");
    dims = std::move(*joined);
  }
  context.reserve(dims);
  return dims;
}

void mapFloats(EvalContext& context, const std::function<double(double)>& function) {
  const Array& x = context.input(0);
  if (!isFloat(x.type())) decline("it is not defined on ", elementName(x.type()));
  context.setOutput(0, mapDoubles(x, x.type(), function));
}

double requireExactInteger(ElementType type, double value) {
  if (!fitsInteger(type, value) || std::abs(value) >= kExactIntegers) decline("runtimes differ on integers this large");
  return value;
}

Dim unlessBeyondDoubles(Dim value) {
  return value.isNumber() && std::abs(static_cast<double>(value.number())) >= kExactIntegers ? Dim::unknown() : value;
}

}  // namespace netlathe::onnx
