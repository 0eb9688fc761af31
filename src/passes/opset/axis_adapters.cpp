// Before opset 11, neither an axis nor an index counts from the end.

#include <algorithm>

#include "passes/onnx/decompose/formula.h"
#include "passes/opset/adapters.h"

namespace netlathe::onnx {
namespace {

Ints axesFromFront(const NodeForm& form, Ints axes) {
  for (int64_t& axis : axes) {
    if (axis >= 0) continue;
    const size_t added = form.type == "Unsqueeze" ? axes.size() : size_t{form.type == "OneHot"};
    const auto position = checkedAxis(axis, operandSizes(form).size() + added);
    if (!position) refuseNode("one of its axes is out of range");
    axis = static_cast<int64_t>(*position);
  }
  return axes;
}

bool isNeverNegative(const Value* indices, int depth = 6) {
  if (indices->contents)
    return std::ranges::all_of(*indices->contents, [](Dim each) { return provablyAtMost(0, each); });
  if (const auto known = indices->ints()) return std::ranges::all_of(*known, [](int64_t each) { return each >= 0; });
  const Node* node = indices->producer();
  if (!node || depth == 0) return false;
  if (hasWord("ArgMax ArgMin NonMaxSuppression NonZero", node->op().type)) return true;
  if (node->op().type == "TopK") return indices->resultIndex() == 1;
  const bool keepsSign = hasWord("Add Mul", node->op().type) && isNeverNegative(node->input(1), depth - 1);
  const bool copies = hasWord("Expand Gather Reshape Slice Squeeze Transpose Unsqueeze", node->op().type);
  return (keepsSign || copies) && isNeverNegative(node->input(0), depth - 1);
}

void countIndicesFromFront(NodeForm& form, size_t index, Value* size) {
  form.inputs[index] = countedFromFront(form.patch, form.input(index), size);
  if (!form.inputs[index]) refuseNode("the type of its indices is not known");
}

}  // namespace

void lowerNegativeAxes(NodeForm& form) {
  // It is the default of these two in every version.
  const int64_t lowest = form.type == "TopK" || form.type == "OneHot" ? -1 : 0;
  if (const auto axis = form.get<int64_t>("axis", 0); axis < lowest) form.set("axis", axesFromFront(form, {axis})[0]);
  if (const auto axes = form.get<Ints>("axes", {}); !axes.empty()) form.set("axes", axesFromFront(form, axes));
}

void lowerNegativeIndices(NodeForm& form) {
  lowerNegativeAxes(form);
  if (isNeverNegative(form.input(1))) return;
  countIndicesFromFront(form, 1, sizeAt(form.patch, form.input(0), form.get<int64_t>("axis", 0)));
}

void lowerNegativeClasses(NodeForm& form) {
  lowerNegativeAxes(form);
  if (isNeverNegative(form.input(0))) return;
  countIndicesFromFront(form, 0, reshapedTo(form.patch, form.input(1), {form.patch.ints({})}));
}

void lowerNegativeSliceAxes(NodeForm& form) {
  if (!form.input(3) || isNeverNegative(form.input(3))) return;
  const Ints axes = axesFromFront(form, constantInts(form, 3, "axes"));
  form.inputs[3] = form.patch.constant(Array::fromInts(form.input(3)->element(), {std::ssize(axes)}, axes));
}

void forbidNegativeScanAxes(NodeForm& form) {
  for (const std::string_view name : {"scan_input_axes", "scan_output_axes"}) {
    const auto axes = form.get<Ints>(name, {});
    if (!axes.empty() && std::ranges::min(axes) < 0) refuseNode("one of its ", name, " counts from the end");
  }
}

}  // namespace netlathe::onnx
