#include <algorithm>
#include <cmath>
#include <utility>

#include "kernels/float_format.h"
#include "ops/onnx/accessors.h"
#include "passes/onnx/build.h"
#include "passes/onnx/decompose/formula.h"
#include "passes/opset/adapters.h"

namespace netlathe::onnx {
namespace {

void moveIntsToOperand(NodeForm& form, std::string_view name, size_t index) {
  if (const Ints numbers = form.get<Ints>(name, {}); !numbers.empty()) form.setInput(index, form.patch.ints(numbers));
  form.drop(name);
}

/// The operand has the type of operand 0.
void moveFloatToOperand(NodeForm& form, std::string_view name, size_t index) {
  if (!form.original.attribute(name)) return;
  const ElementType type = form.input(0)->element();
  if (!isFloat(type)) refuseNode("the type of its operand is not known");
  form.setInput(index, form.patch.scalar(type, form.get<float>(name, 0)));
  form.drop(name);
}

void moveOperandToFloat(NodeForm& form, size_t index, std::string_view name) {
  if (!form.input(index)) return;
  const auto number = form.input(index)->scalar();
  if (!number) refuseNode("its operand ", name, " is not a constant");
  if (roundTo(ElementType::Float32, *number) != *number && !std::isnan(*number))
    refuseNode("f32 does not hold its ", name);
  form.set(name, static_cast<float>(*number));
}

/// Outside training, it is all true from version 12 on, and left open before.
void forbidDropoutMask(const NodeForm& form) {
  if (const Value* mask = form.original.output(1); mask && mask->isUsed()) refuseNode("its mask changes in version 12");
}

}  // namespace

Ints constantInts(const NodeForm& form, size_t index, std::string_view what) {
  auto numbers = form.input(index)->ints();
  if (!numbers) refuseNode("its operand ", what, " is not a constant");
  return std::move(*numbers);
}

const Dims& operandSizes(const NodeForm& form) {
  if (!form.input(0)->shape()) refuseNode("the rank of its operand is not known");
  return *form.input(0)->shape();
}

void forbidValue(const NodeForm& form, std::string_view attribute, std::string_view value) {
  if (form.get<std::string>(attribute, {}) == value) refuseNode("its ", attribute, " is ", value);
}

void raiseAxes(NodeForm& form) {
  if (form.type == "Unsqueeze") form.setInput(1, form.patch.ints({}));
  moveIntsToOperand(form, "axes", 1);
}

void lowerAxes(NodeForm& form) {
  if (!form.input(1)) return;
  const Ints axes = constantInts(form, 1, "axes");
  if (axes.empty()) refuseNode("its list of axes is empty");
  form.set("axes", axes);
  form.inputs.resize(1);
}

void lowerReduction(NodeForm& form) {
  const Ints axes = form.input(1) ? constantInts(form, 1, "axes") : Ints{};
  form.inputs.resize(1);
  if (!axes.empty()) {
    form.set("axes", axes);
  } else if (form.get<int64_t>("noop_with_empty_axes", 0) != 0) {
    // Over a new axis of one element, ReduceL1 and its like still apply their function.
    form.inputs[0] = unsqueeze(form.patch, form.input(0), {0});
    form.attributes = {{"axes", Ints{0}}, {"keepdims", int64_t{0}}};
  }
}

void raiseClip(NodeForm& form) {
  moveFloatToOperand(form, "min", 1);
  moveFloatToOperand(form, "max", 2);
}

void lowerClip(NodeForm& form) {
  moveOperandToFloat(form, 1, "min");
  moveOperandToFloat(form, 2, "max");
  form.inputs.resize(1);
}

void raiseDropoutRatio(NodeForm& form) {
  forbidDropoutMask(form);
  if (!form.original.attribute("ratio")) return;
  form.setInput(1, form.patch.scalar(ElementType::Float32, form.get<float>("ratio", 0)));
  form.drop("ratio");
}

void lowerDropoutRatio(NodeForm& form) {
  forbidDropoutMask(form);
  if (form.input(2) && constantInts(form, 2, "training_mode") != Ints{0}) refuseNode("it is in training mode");
  if (const auto ratio = form.input(1) ? form.input(1)->scalar() : std::nullopt) {
    form.set("ratio", static_cast<float>(*ratio));
  }
  form.inputs.resize(1);
}

void raiseFourierAxis(NodeForm& form) {
  const auto axis = form.get<int64_t>("axis", 1);
  form.setInput(2, form.patch.constant(Array::fromInts(ElementType::Int64, {}, {&axis, 1})));
  form.drop("axis");
}

void lowerFourierAxis(NodeForm& form) {
  const Ints axis = form.input(2) ? constantInts(form, 2, "axis") : Ints{-2};
  if (axis.size() != 1) refuseNode("its axis is not one number");
  const auto rank = static_cast<int64_t>(form.input(0)->rank().value_or(0));
  form.set("axis", axis[0] < 0 ? axis[0] + rank : axis[0]);
  form.inputs.resize(2);
}

void raisePad(NodeForm& form) {
  form.setInput(1, form.patch.ints(form.get<Ints>("pads", {})));
  form.drop("pads");
  moveFloatToOperand(form, "value", 2);
}

void lowerPad(NodeForm& form) {
  form.set("pads", constantInts(form, 1, "pads"));
  moveOperandToFloat(form, 2, "value");
  form.inputs.resize(1);
}

void lowerPadAxes(NodeForm& form) {
  if (!form.input(3)) return;
  const size_t rank = operandSizes(form).size();
  const Ints axes = constantInts(form, 3, "axes");
  // The other axes pick a 0 that is appended to the amounts.
  Ints picks(2 * rank, static_cast<int64_t>(2 * axes.size()));
  for (size_t index = 0; index < axes.size(); ++index) {
    const auto axis = checkedAxis(axes[index], rank);
    if (!axis) refuseNode("one of its axes is out of range");
    picks[*axis] = static_cast<int64_t>(index);
    picks[*axis + rank] = static_cast<int64_t>(index + axes.size());
  }
  Patch& patch = form.patch;
  form.inputs[1] =
      settled(patch, patch.op("Gather", {concat(patch, {form.input(1), patch.ints({0})}, 0), patch.ints(picks)}));
  form.inputs.resize(3);
}

void raiseSlice(NodeForm& form) {
  moveIntsToOperand(form, "starts", 1);
  moveIntsToOperand(form, "ends", 2);
  moveIntsToOperand(form, "axes", 3);
}

void lowerSlice(NodeForm& form) {
  form.set("starts", constantInts(form, 1, "starts"));
  form.set("ends", constantInts(form, 2, "ends"));
  if (form.input(3)) form.set("axes", constantInts(form, 3, "axes"));
  const Ints steps = form.input(4) ? constantInts(form, 4, "steps") : Ints{};
  if (steps != Ints(steps.size(), 1)) refuseNode("its steps are not 1");
  form.inputs.resize(1);
}

void raiseSplitSizes(NodeForm& form) { moveIntsToOperand(form, "split", 1); }

void lowerSplitSizes(NodeForm& form) {
  if (form.input(1)) form.set("split", constantInts(form, 1, "split"));
  form.inputs.resize(1);
}

void raiseSplitCount(NodeForm& form) {
  if (!form.input(1)) form.set("num_outputs", static_cast<int64_t>(form.original.outputs().size()));
}

/// Each part has the size divided by the count and rounded up, and the last has what is left.
void lowerSplitCount(NodeForm& form) {
  if (form.input(1)) return;
  const auto count = static_cast<int64_t>(form.original.outputs().size());
  const auto axis = form.get<int64_t>("axis", 0);
  Value* x = form.input(0);
  Patch& patch = form.patch;
  if (const auto index = x->shape() ? checkedAxis(axis, x->shape()->size()) : std::nullopt) {
    const Dim size = (*x->shape())[*index];
    if (floorDivide(size, count) * count == size) return;
    if (size.isNumber()) {
      Ints sizes(static_cast<size_t>(count), (size.number() / count) + 1);
      sizes.back() = size.number() - (sizes[0] * (count - 1));
      form.setInput(1, patch.ints(sizes));
      return;
    }
  }
  if (patch.versionOf("Split") < 13) refuseNode("its parts may be unequal, and their sizes are not constants");
  Value* size = sizeAlong(patch, x, axis);
  Value* others = patch.ints({count - 1});
  Values sizes(static_cast<size_t>(count), patch.op("Div", {patch.op("Add", {size, others}), patch.ints({count})}));
  sizes.back() = patch.op("Sub", {size, patch.op("Mul", {sizes[0], others})});
  form.setInput(1, concat(patch, std::move(sizes), 0));
}

void raiseTopK(NodeForm& form) {
  form.setInput(1, form.patch.ints({form.get<int64_t>("k", 0)}));
  form.drop("k");
}

void lowerTopK(NodeForm& form) {
  const Ints count = constantInts(form, 1, "K");
  if (count.size() != 1) refuseNode("its K is not one number");
  form.set("k", count[0]);
  form.inputs.resize(1);
}

void lowerShapeRange(NodeForm& form) {
  const ConstantSlice range{0, form.get<int64_t>("start", 0), form.get<int64_t>("end", kToTheEnd)};
  if (range.start == 0 && range.end == kToTheEnd) return;
  form.restoreResult = [range, &patch = form.patch](Value* sizes) { return slice(patch, sizes, {&range, 1}); };
}

}  // namespace netlathe::onnx
