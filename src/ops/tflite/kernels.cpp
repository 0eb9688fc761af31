#include "ops/tflite/kernels.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>
#include <vector>

#include "kernels/movement.h"
#include "kernels/strides.h"
#include "ops/tflite/shapes.h"
#include "tensor/recipes.h"

namespace netlathe::tflite {
namespace {

/// The sizes of the result, for a node that neither requantizes nor applies an activation.
Ints plainResultSizes(const Node& node, size_t dataOperands) {
  const Type& result = node.output()->type;
  const auto isAlike = [&result](const Value* operand) {
    return operand->element() == result.element && sameQuantization(operand->type, result);
  };
  const auto sizes = result.staticShape();
  if (!sizes || node.attribute("fused_activation_function") ||
      !std::ranges::all_of(node.inputs().first(dataOperands), isAlike)) {
    decline("it converts its operands, or its sizes are not fixed");
  }
  return *sizes;
}

void setResult(EvalContext& context, const Array& elements, Ints sizes) {
  if (checkedCount(sizes) != static_cast<int64_t>(elements.count())) decline("the stated sizes are wrong");
  context.setOutput(0, elements.reshaped(std::move(sizes)));
}

double combined(std::string_view operation, double a, double b) {
  if (operation == "MUL") return a * b;
  if (operation == "MAXIMUM") return std::max(a, b);
  if (operation == "MINIMUM") return std::min(a, b);
  return operation == "SUB" ? a - b : a + b;
}

}  // namespace

void evaluateReshaping(EvalContext& context) {
  setResult(context, context.input(0), plainResultSizes(context.node(), 1));
}

TensorRef reshapedWeight(const Node& node) {
  const Tensor& tensor = *node.input(0)->tensor;
  const auto sizes = node.output()->type.staticShape();
  return sizes && checkedCount(*sizes) == tensor.count() ? reshapedTensor(tensor, *sizes) : nullptr;
}

void evaluateTransposition(EvalContext& context) {
  const auto permutation = permutationOperand(context.node());
  if (!permutation || permutation->size() != context.input(0).rank()) decline("the permutation is invalid");
  context.setOutput(0, permuteAxes(context.input(0), *permutation));
}

TensorRef transposedWeight(const Node& node) {
  const auto permutation = permutationOperand(node);
  return permutation ? transposedTensor(node.input(0)->tensor, *permutation) : nullptr;
}

void evaluateJoining(EvalContext& context) {
  const Node& node = context.node();
  const Ints sizes = plainResultSizes(node, node.inputs().size());
  const auto axis = checkedAxis(node.intAttribute("axis", 0), sizes.size());
  if (!axis) decline("the axis is out of range");
  context.reserve(sizes);
  std::vector<Array> parts;
  std::vector<const Array*> pointers;
  parts.reserve(node.inputs().size());
  for (size_t index = 0; index < node.inputs().size(); ++index) {
    Ints dims = context.input(index).dims();
    if (node.op().type == "PACK" && *axis <= dims.size())
      dims.insert(dims.begin() + static_cast<std::ptrdiff_t>(*axis), 1);
    if (dims.size() != sizes.size()) decline("the ranks differ");
    pointers.push_back(&parts.emplace_back(context.input(index).reshaped(std::move(dims))));
  }
  const std::optional<Array> joined = joinAlongAxis(pointers, *axis);
  if (!joined) decline("the sizes differ");
  setResult(context, *joined, sizes);
}

void evaluateSlicing(EvalContext& context) {
  const Ints sizes = plainResultSizes(context.node(), 1);
  const auto spans = slicedSpans(context.node());
  if (!spans || context.node().input(0)->type.staticShape() != context.input(0).dims())
    decline("the slice is not fixed");
  Array result = context.input(0);
  for (size_t axis = 0; axis < spans->size(); ++axis) {
    const auto& [first, count, isDropped] = (*spans)[axis];
    if (!first.isNumber() || !count.isNumber()) decline("the slice is not fixed");
    result = sliceAxis(result, axis, first.number(), count.number());
  }
  setResult(context, result, sizes);
}

/// A double holds each sum, difference and product of f32 closely enough to round it correctly.
void evaluateBasicArithmetic(EvalContext& context) {
  const Node& node = context.node();
  const Ints sizes = plainResultSizes(node, 2);
  const ElementType type = node.output()->element();
  if ((type != ElementType::Float32 && type != ElementType::Int32) || node.output()->type.quantization ||
      broadcastDims(context.input(0).dims(), context.input(1).dims()) != sizes) {
    decline("only f32 and i32 are computed");
  }
  context.reserve(sizes);
  std::vector<double> results = broadcastArray(context.input(0), sizes).toDoubles();
  const std::vector<double> others = broadcastArray(context.input(1), sizes).toDoubles();
  const double largest = type == ElementType::Int32 ? double{INT32_MAX} : double{std::numeric_limits<float>::max()};
  for (size_t at = 0; at < results.size(); ++at) {
    results[at] = combined(node.op().type, results[at], others[at]);
    if (std::isunordered(results[at], others[at]) || std::abs(results[at]) > largest)
      decline("runtimes clamp or wrap the result");
  }
  context.setOutput(0, Array::fromDoubles(type, sizes, results));
}

}  // namespace netlathe::tflite
