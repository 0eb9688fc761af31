#include <algorithm>
#include <numeric>

#include "passes/onnx/build.h"
#include "passes/opset/adapters.h"

namespace netlathe::onnx {
namespace {

constexpr std::string_view kCoordinateMode = "coordinate_transformation_mode";

Value* emptyFloats(Patch& patch) { return patch.constant(Array(ElementType::Float32, {0})); }

bool isEmptyVector(const Value* value) { return value && value->type.staticShape() == Ints{0}; }

/// Before version 11, the nearest element is the one below when enlarging, and the one above when shrinking.
std::string oldNearestMode(const NodeForm& form) {
  if (form.original.op().type == "Upsample") return "floor";
  const Tensor* stored = form.input(1)->constant();
  if (!stored || stored->count() > kMaxContents) refuseNode("its rounding depends on scales that are not constants");
  const std::vector<double> scales = stored->load().toDoubles();
  if (std::ranges::all_of(scales, [](double scale) { return scale >= 1; })) return "floor";
  if (std::ranges::all_of(scales, [](double scale) { return scale <= 1; })) return "ceil";
  refuseNode("it enlarges one axis and shrinks another, and rounds each in its own way");
}

}  // namespace

void raiseUpsampleScales(NodeForm& form) {
  const auto given = form.get<Floats>("scales", {});
  const std::vector<double> scales(given.begin(), given.end());
  const Ints dims{static_cast<int64_t>(scales.size())};
  form.setInput(1, form.patch.constant(Array::fromDoubles(ElementType::Float32, dims, scales)));
  form.drop("scales");
}

void raiseResizeCoordinates(NodeForm& form) {
  if (form.get<std::string>("mode", "nearest") == "nearest") form.set("nearest_mode", oldNearestMode(form));
  form.set(kCoordinateMode, std::string("asymmetric"));
  form.inputs = {form.input(0), emptyFloats(form.patch), form.input(1)};
}

void raiseResizeOperands(NodeForm& form) {
  forbidValue(form, kCoordinateMode, "tf_half_pixel_for_nn");
  if (isEmptyVector(form.input(1))) form.setInput(1, nullptr);
  if (form.input(3)) form.setInput(isEmptyVector(form.input(3)) ? 3 : 2, nullptr);
}

void lowerResizeOperands(NodeForm& form) {
  for (const size_t index : {size_t{1}, size_t{2}}) {
    if (!form.input(index)) form.setInput(index, emptyFloats(form.patch));
  }
}

void lowerResizeAxes(NodeForm& form) {
  const auto axes = form.get<Ints>("axes", {});
  if (axes.empty()) return;
  if (form.get<std::string>(kCoordinateMode, {}) == "tf_crop_and_resize") refuseNode("it crops only some axes");
  const size_t rank = operandSizes(form).size();
  // Each axis picks from what leaves every axis as it is, followed by what is given.
  Ints picks(rank);
  std::iota(picks.begin(), picks.end(), 0);
  for (size_t index = 0; index < axes.size(); ++index) {
    const auto axis = checkedAxis(axes[index], rank);
    if (!axis) refuseNode("one of its axes is out of range");
    picks[*axis] = static_cast<int64_t>(rank + index);
  }
  Patch& patch = form.patch;
  const bool hasSizes = form.input(3) && !isEmptyVector(form.input(3));
  Value* neutral =
      hasSizes ? patch.op("Shape", {form.input(0)})
               : patch.constant(Array::fromInts(ElementType::Float32, {static_cast<int64_t>(rank)}, Ints(rank, 1)));
  const size_t operand = hasSizes ? 3 : 2;
  form.setInput(operand, patch.op("Gather", {concat(patch, {neutral, form.input(operand)}, 0), patch.ints(picks)}));
}

void raiseGridSample(NodeForm& form) {
  if (const auto mode = form.get<std::string>("mode", {}); mode.starts_with("bi")) form.set("mode", mode.substr(2));
}

void lowerGridSample(NodeForm& form) {
  if (operandSizes(form).size() != 4) refuseNode("its operand does not have four axes");
  if (const auto mode = form.get<std::string>("mode", "nearest"); mode != "nearest") form.set("mode", "bi" + mode);
}

void raiseRoiAlign(NodeForm& form) { form.set(kCoordinateMode, std::string("output_half_pixel")); }

void lowerRoiAlign(NodeForm& form) {
  if (form.get<std::string>(kCoordinateMode, {}) != "output_half_pixel") refuseNode("it shifts by half a pixel");
}

/// From version 22 on, a window that would start in the padding at the end is left out.
void requireSameWindows(NodeForm& form) {
  if (form.get<int64_t>("ceil_mode", 0) == 0) return;
  const auto kernel = form.get<Ints>("kernel_shape", {});
  const Dims* sizes = form.input(0)->shape();
  const auto entry = [&form](std::string_view name, size_t index, int64_t fallback) {
    const auto list = form.get<Ints>(name, {});
    return Dim(index < list.size() ? list[index] : fallback);
  };
  for (size_t axis = 0; axis < kernel.size(); ++axis) {
    const Dim stride = entry("strides", axis, 1);
    const Dim overhang =
        entry("pads", axis + kernel.size(), 0) - ((Dim(kernel[axis]) - 1) * entry("dilations", axis, 1));
    if (provablyAtMost(overhang + stride, 1)) continue;
    if (sizes && axis + 2 < sizes->size()) {
      const Dim end = (*sizes)[axis + 2] + entry("pads", axis, 0);
      if (provablyAtMost(floorDivide(end + overhang + stride - 2, stride) * stride, end - 1)) continue;
    }
    refuseNode("its last window may start in the padding, and version 22 leaves such a window out");
  }
}

}  // namespace netlathe::onnx
