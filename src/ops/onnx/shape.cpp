// Operators that read sizes, or make a tensor from sizes and attributes.

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "base/limits.h"
#include "kernels/float_format.h"
#include "kernels/movement.h"
#include "ops/onnx/accessors.h"
#include "ops/onnx/elementwise_rules.h"
#include "ops/onnx/families.h"
#include "ops/onnx/operands.h"
#include "ops/onnx/real_sizes.h"
#include "ops/onnx/shape_rules.h"

namespace netlathe::onnx {
namespace {

/// The part of a shape between the attributes "start" and "end".
Dims reportedSizes(const Node& node, const Dims& sizes) {
  const auto rank = static_cast<int64_t>(sizes.size());
  const auto position = [rank](int64_t index) {
    return std::clamp<int64_t>(index < 0 ? index + rank : index, 0, rank);
  };
  const int64_t start = position(node.intAttribute("start", 0));
  const int64_t end = std::max(start, position(node.intAttribute("end", rank)));
  return {sizes.begin() + static_cast<ptrdiff_t>(start), sizes.begin() + static_cast<ptrdiff_t>(end)};
}

void inferShape(InferContext& context) {
  if (!context.shape(0)) return context.setTensor(0, ElementType::Int64, Dims{Dim::unknown()});
  Dims sizes = reportedSizes(context.node(), *context.shape(0));
  context.setTensor(0, ElementType::Int64, Dims{sizes.size()});
  context.setContents(0, std::move(sizes));
}

void evaluateShape(EvalContext& context) {
  const Ints sizes = toNumbers(reportedSizes(context.node(), toDims(context.input(0).dims()))).value_or(Ints{});
  context.setOutput(0, Array::fromInts(ElementType::Int64, {static_cast<int64_t>(sizes.size())}, sizes));
}

void inferSize(InferContext& context) {
  context.setTensor(0, ElementType::Int64, Dims{});
  if (const Dims* sizes = context.shape(0)) context.setContents(0, {product(*sizes)});
}

void evaluateSize(EvalContext& context) {
  context.setOutput(0, Array::fromInts(ElementType::Int64, {}, Ints{static_cast<int64_t>(context.input(0).count())}));
}

/// Nothing unless it is a small tensor whose elements are all values of an i64.
std::optional<Dims> contentsOfTensor(const Tensor& tensor) {
  const bool isWhole = isInteger(tensor.type) || tensor.type == ElementType::Bool;
  if (!isWhole || !tensor.isLoadable() || tensor.count() > kMaxContents) return std::nullopt;
  return toDims(tensor.load().toInts());
}

void inferConstant(InferContext& context) {
  const TensorRef value = constantValue(context.node());
  if (!value) return;
  context.setTensor(0, value->type, toDims(value->dims));
  if (std::optional<Dims> contents = contentsOfTensor(*value)) context.setContents(0, std::move(*contents));
}

void evaluateConstant(EvalContext& context) {
  const TensorRef value = constantValue(context.node());
  if (!value || !value->isLoadable()) decline("its value is missing, sparse or of an unknown type");
  context.reserve(value->dims);
  context.setOutput(0, value->load());
}

TensorRef fillOfConstantOfShape(const Node& node) {
  const auto* value = node.attributeAs<TensorRef>("value");
  return value ? *value : makeTensor(Array(ElementType::Float32, {1}));
}

void inferConstantOfShape(InferContext& context) {
  const TensorRef fill = fillOfConstantOfShape(context.node());
  const std::optional<Dims> sizes = Operands(context.node()).entries(0);
  context.setTensor(0, fill->type, sizes);
  const std::optional<Ints> dims = sizes ? toNumbers(*sizes) : std::nullopt;
  const std::optional<int64_t> count = dims ? checkedCount(*dims) : std::nullopt;
  if (!count || *count > kMaxContents || fill->count() != 1) return;
  if (const std::optional<Dims> element = contentsOfTensor(*fill)) {
    context.setContents(0, Dims(static_cast<size_t>(*count), element->front()));
  }
}

void evaluateConstantOfShape(EvalContext& context) {
  const TensorRef fill = fillOfConstantOfShape(context.node());
  if (!fill->isLoadable() || fill->count() != 1) decline("its value is not one element");
  context.setOutput(0, filledArray(fill->load(), reserveSizes(context, Operands(context).entries(0))));
}

Dim integerRangeLength(Dim start, Dim limit, Dim delta) {
  return delta == Dim(0) ? Dim::unknown() : maximum(ceilDivide(limit - start, delta), 0);
}

/// Unknown where the answer depends on the precision that a runtime divides in.
Dim realRangeLength(ElementType type, double start, double limit, double delta) {
  const double span = roundTo(type, limit - start);
  const double length = std::ceil((limit - start) / delta);
  const bool agree = length == std::ceil(span / delta) && length == std::ceil(roundTo(type, span / delta));
  if (!agree || !(std::abs(length) < static_cast<double>(kMaxElements))) return Dim::unknown();
  return std::max<int64_t>(static_cast<int64_t>(length), 0);
}

/// Half-precision ranges are computed in f32.
ElementType rangeWorkingType(ElementType type) { return type == ElementType::Float64 ? type : ElementType::Float32; }

Dim inferRealRangeLength(const Node& node) {
  std::vector<double> numbers;
  std::vector<RealSize> sizes;
  for (const Value* operand : node.inputs()) {
    const TensorRef tensor = knownTensor(*operand);
    if (tensor && tensor->count() == 1 && isFloat(tensor->type)) numbers.push_back(tensor->load().toDoubles()[0]);
    const auto size = realSizes(*operand);
    if (size && size->size() == 1 && !size->front().isRounded) sizes.push_back(size->front());
  }
  if (numbers.size() == 3)
    return realRangeLength(rangeWorkingType(node.input(0)->element()), numbers[0], numbers[1], numbers[2]);
  if (sizes.size() != 3) return Dim::unknown();
  const Dim scale = maximum(maximum(sizes[0].denominator, sizes[1].denominator), sizes[2].denominator);
  const auto whole = [&](size_t index) {
    return sizes[index].numerator * floorDivide(scale, sizes[index].denominator);
  };
  return integerRangeLength(whole(0), whole(1), whole(2));
}

void inferRange(InferContext& context) {
  const ElementType type = context.element(0);
  if (isFloat(type)) return context.setTensor(0, type, Dims{inferRealRangeLength(context.node())});
  const Operands operands(context.node());
  const Dim start = operands.entry(0);
  const Dim delta = operands.entry(2);
  const Dim length = integerRangeLength(start, operands.entry(1), delta);
  context.setTensor(0, type, Dims{length});
  if (!length.isNumber() || length.number() > kMaxContents) return;
  Dims contents;
  for (int64_t step = 0; step < length.number(); ++step) contents.push_back(start + (delta * step));
  context.setContents(0, std::move(contents));
}

Array integerRangeArray(EvalContext& context) {
  const Operands operands(context);
  const Dim start = operands.entry(0);
  const Dim delta = operands.entry(2);
  const Ints dims = reserveSizes(context, Dims{integerRangeLength(start, operands.entry(1), delta)});
  Ints values(static_cast<size_t>(dims[0]));
  for (size_t step = 0; step < values.size(); ++step) {
    values[step] = step == 0 ? start.number() : values[step - 1] + delta.number();
  }
  return Array::fromInts(context.input(0).type(), dims, values);
}

Array realRangeArray(EvalContext& context) {
  const ElementType type = context.input(0).type();
  const ElementType working = rangeWorkingType(type);
  if (working != type && context.node().intAttribute("stash_type", 1) != 1) decline("its stash_type is not f32");
  const double start = context.input(0).toDoubles()[0];
  const double delta = context.input(2).toDoubles()[0];
  const Ints dims =
      reserveSizes(context, Dims{realRangeLength(working, start, context.input(1).toDoubles()[0], delta)});
  std::vector<double> values(static_cast<size_t>(dims[0]));
  double sum = start;
  for (size_t step = 0; step < values.size(); ++step) {
    // The specification multiplies, and ONNX Runtime adds.
    if (sum != roundTo(working, start + (static_cast<double>(step) * delta))) decline("its steps are not exact");
    values[step] = sum;
    sum = roundTo(working, sum + delta);
  }
  return Array::fromDoubles(type, dims, values);
}

void evaluateRange(EvalContext& context) {
  for (size_t index = 0; index < 3; ++index) {
    if (context.input(index).count() != 1) decline("operand ", index, " is not a scalar");
  }
  context.setOutput(0, isFloat(context.input(0).type()) ? realRangeArray(context) : integerRangeArray(context));
}

void inferEyeLike(InferContext& context) {
  context.setTensor(0, elementAttribute(context.node(), "dtype", context.element(0)),
                    shapeOfInput(context, 0).value_or(Dims(2, Dim::unknown())));
}

void evaluateEyeLike(EvalContext& context) {
  const Array& like = context.input(0);
  if (like.rank() != 2) decline("its operand is not a matrix");
  const int64_t diagonal = context.node().intAttribute("k", 0);
  const int64_t columns = like.dims()[1];
  Ints values(like.count());
  for (int64_t at = 0; std::cmp_less(at, values.size()); ++at) {
    values[static_cast<size_t>(at)] = (at % columns) - (at / columns) == diagonal ? 1 : 0;
  }
  context.setOutput(0, Array::fromInts(elementAttribute(context.node(), "dtype", like.type()), like.dims(), values));
}

constexpr std::array kShapeOps{
    OpDef{.name = "Shape", .traits = kPure | kReadsShapeOnly, .infer = inferShape, .evaluate = evaluateShape},
    OpDef{.name = "Size", .traits = kPure | kReadsShapeOnly, .infer = inferSize, .evaluate = evaluateSize},
    OpDef{.name = "Constant",
          .traits = kPure,
          .infer = inferConstant,
          .evaluate = evaluateConstant,
          .recipe = constantValue},
    OpDef{
        .name = "ConstantOfShape", .traits = kPure, .infer = inferConstantOfShape, .evaluate = evaluateConstantOfShape},
    OpDef{.name = "Range", .traits = kPure | kSteps, .infer = inferRange, .evaluate = evaluateRange},
    OpDef{.name = "EyeLike", .traits = kPure | kReadsShapeOnly, .infer = inferEyeLike, .evaluate = evaluateEyeLike},
};

Array attributeArray(ElementType type, Ints dims, const void* elements) {
  Array array(type, std::move(dims));
  std::copy_n(static_cast<const uint8_t*>(elements), array.bytes().size(), array.bytes().begin());
  return array;
}

TensorRef stringTensor(Ints dims, Strings strings) {
  return std::make_shared<Tensor>(
      Tensor{.type = ElementType::String, .dims = std::move(dims), .strings = std::move(strings)});
}

}  // namespace

TensorRef constantValue(const Node& node) {
  if (node.attributes.size() != 1) return nullptr;
  const Attribute& value = node.attributes[0];
  const auto lengthOf = [](const auto* list) { return Ints{static_cast<int64_t>(list->size())}; };
  if (const auto* tensor = value.as<TensorRef>()) return *tensor;
  if (const auto* number = value.as<int64_t>()) return makeTensor(attributeArray(ElementType::Int64, {}, number));
  if (const auto* number = value.as<float>()) return makeTensor(attributeArray(ElementType::Float32, {}, number));
  if (const auto* list = value.as<Ints>())
    return makeTensor(attributeArray(ElementType::Int64, lengthOf(list), list->data()));
  if (const auto* list = value.as<Floats>())
    return makeTensor(attributeArray(ElementType::Float32, lengthOf(list), list->data()));
  if (const auto* text = value.as<std::string>()) return stringTensor({}, {*text});
  if (const auto* list = value.as<Strings>()) return stringTensor(lengthOf(list), *list);
  return nullptr;
}

TensorRef knownTensor(const Value& value) {
  if (value.constant()) return value.tensor;
  const Node* node = value.producedBy("Constant");
  TensorRef tensor = node ? constantValue(*node) : nullptr;
  return tensor && tensor->isLoadable() ? tensor : nullptr;
}

OpDefs shapeOps() { return kShapeOps; }

}  // namespace netlathe::onnx
