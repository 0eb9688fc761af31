#include <algorithm>
#include <cmath>
#include <numeric>

#include "ops/onnx/operands.h"
#include "passes/onnx/build.h"
#include "passes/onnx/decompose/formula.h"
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

/// From a node's form alone, as its operator may be that of another opset by now.
bool hasLegacyOperands(const Node& resize) { return resize.inputs().size() == 2; }

std::optional<double> scaleBetween(Dim from, Dim to) {
  constexpr int64_t kLargestFactor = 32;
  for (int64_t factor = 1; factor <= kLargestFactor; ++factor) {
    if (from * factor == to) return static_cast<double>(factor);
  }
  if (!from.isNumber() || !to.isNumber() || from == 0) return std::nullopt;
  return static_cast<float>(to.number()) / static_cast<float>(from.number());
}

/// One spatial axis of a pooling.
struct PooledAxis {
  Dim size;
  Dim stride;
  Dim extent;
  Dim before;
  Dim after;
};

std::vector<PooledAxis> pooledAxes(const NodeForm& form) {
  const auto kernel = form.get<Ints>("kernel_shape", {});
  const Dims* sizes = form.input(0)->shape();
  const auto entry = [&form](std::string_view name, size_t index, int64_t fallback) {
    const auto list = form.get<Ints>(name, {});
    return Dim(index < list.size() ? list[index] : fallback);
  };
  std::vector<PooledAxis> axes;
  for (size_t axis = 0; axis < kernel.size(); ++axis) {
    axes.push_back({sizes && axis + 2 < sizes->size() ? (*sizes)[axis + 2] : Dim::unknown(), entry("strides", axis, 1),
                    ((Dim(kernel[axis]) - 1) * entry("dilations", axis, 1)) + 1, entry("pads", axis, 0),
                    entry("pads", axis + kernel.size(), 0)});
  }
  return axes;
}

/// From version 22 on, a window that would start in the padding at the end is left out.
bool mayStartInPadding(const NodeForm& form) {
  const auto mayStart = [](const PooledAxis& axis) {
    const Dim overhang = axis.after - axis.extent + axis.stride;
    const Dim end = axis.size + axis.before;
    return !provablyAtMost(overhang, 0) &&
           !provablyAtMost(floorDivide(end + overhang - 1, axis.stride) * axis.stride, end - 1);
  };
  return form.get<int64_t>("ceil_mode", 0) != 0 && std::ranges::any_of(pooledAxes(form), mayStart);
}

}  // namespace

std::string_view coordinateMode(const Node& resize) {
  return hasLegacyOperands(resize) ? "asymmetric" : resize.stringAttribute(kCoordinateMode, "half_pixel");
}

std::optional<ResizePlan> planOfResize(const Node& node) {
  const Dims* from = node.input(0)->shape();
  const Dims* to = node.output()->shape();
  if (!from || !to || from->size() != to->size() || coordinateMode(node) == "tf_crop_and_resize") return std::nullopt;
  const auto axes = distinctAxes(node.intsAttribute("axes", countingInts(from->size())), from->size());
  if (!axes) return std::nullopt;
  ResizePlan plan{*axes};
  const bool hasSizes = node.input(3) && !isEmptyVector(node.input(3));
  Value* given = (hasSizes ? plan.sizes : plan.scales) = node.input(hasSizes ? 3 : hasLegacyOperands(node) ? 1 : 2);
  if (!given || (given->constant() && std::cmp_not_equal(given->constant()->count(), axes->size())))
    return std::nullopt;
  const bool stretches = node.stringAttribute("keep_aspect_ratio_policy", "stretch") == "stretch";
  for (size_t index = 0; index < axes->size(); ++index) {
    auto scale = scaleBetween((*from)[(*axes)[index]], (*to)[(*axes)[index]]);
    if (hasSizes ? !stretches : scale != 1.0) scale.reset();
    if (!hasSizes && given->constant()) scale = given->constant()->load().toDoubles()[index];
    plan.knownScales.push_back(scale);
  }
  return plan;
}

std::optional<std::vector<double>> upsampleScales(const Node& resize) {
  const auto plan = planOfResize(resize);
  if (!plan || resize.intAttribute("antialias", 0) != 0) return std::nullopt;
  std::vector<double> scales(*resize.input(0)->rank(), 1);
  bool areWhole = true;
  for (size_t index = 0; index < plan->axes.size(); ++index) {
    const size_t axis = plan->axes[index];
    const double scale = scales[axis] = plan->knownScales[index].value_or(0);
    if (!(scale >= 1)) return std::nullopt;
    if (scale == std::floor(scale)) continue;
    areWhole = false;
    if (!plan->sizes) continue;
    const float size = static_cast<float>((*resize.input(0)->shape())[axis].number()) * static_cast<float>(scale);
    if ((*resize.output()->shape())[axis] != static_cast<int64_t>(size)) return std::nullopt;
  }
  const std::string_view mode = resize.stringAttribute("mode", "nearest");
  const std::string_view transform = coordinateMode(resize);
  const bool floors = hasLegacyOperands(resize) || resize.stringAttribute("nearest_mode", "") == "floor";
  const bool rounds = !floors && resize.stringAttribute("nearest_mode", "") != "ceil";
  // With a whole scale, the middle of each new element lies inside the old one.
  const bool repeats = areWhole && mode == "nearest" &&
                       (transform == "tf_half_pixel_for_nn" ? floors : rounds && transform.ends_with("half_pixel"));
  const bool isPlain = transform == "asymmetric" && (mode == "linear" || (mode == "nearest" && floors));
  return repeats || isPlain ? std::optional(scales) : std::nullopt;
}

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

void lowerResizeCoordinates(NodeForm& form) {
  const auto scales = upsampleScales(form.original);
  if (!scales) refuseNode("it places its samples in a newer way");
  form.inputs = {form.input(0),
                 form.patch.constant(Array::fromDoubles(ElementType::Float32, {std::ssize(*scales)}, *scales))};
  form.attributes = {{"mode", form.get<std::string>("mode", "nearest")}};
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

void requireSameWindows(NodeForm& form) {
  if (mayStartInPadding(form)) {
    refuseNode("its last window may start in the padding, and version 22 leaves such a window out");
  }
}

void lowerLastWindow(NodeForm& form) {
  if (mayStartInPadding(form)) lowerCeilMode(form);
}

/// Rounding up is padding at the end, by less than a stride, and so little that each window starts in the data.
void lowerCeilMode(NodeForm& form) {
  const bool roundsUp = form.get<int64_t>("ceil_mode", 0) != 0;
  const auto padding = form.get<std::string>("auto_pad", "NOTSET");
  form.drop("ceil_mode");
  if (!roundsUp || padding.starts_with("SAME")) return;
  const auto kernel = form.get<Ints>("kernel_shape", {});
  const std::vector<PooledAxis> axes = pooledAxes(form);
  const auto given = form.get<Ints>("pads", Ints(2 * axes.size(), 0));
  if (padding != "NOTSET" || given.size() != 2 * axes.size()) refuseNode("it rounds up, and does not list its pads");
  Ints pads = given;
  for (size_t index = 0; index < axes.size(); ++index) {
    const PooledAxis& axis = axes[index];
    Dim after = minimum(axis.after + axis.stride - 1, axis.extent - 1);
    const Dim unused = floorRemainder(axis.size + axis.before + after - axis.extent, axis.stride);
    after = maximum(unused.isNumber() ? after - unused : after, axis.after);
    if (!provablyAtMost(after, kernel[index] - 1)) refuseNode("it would need more padding than its kernel is wide");
    pads[axes.size() + index] = after.number();
  }
  if (pads == given) return;
  if (form.get<int64_t>("count_include_pad", 0) != 0) {
    if (given != Ints(given.size(), 0)) refuseNode("it counts its padding, but not what its last window adds to that");
    form.drop("count_include_pad");
  }
  form.set("pads", pads);
}

/// CRD keeps the elements of a block together, and DCR the channels.
void lowerBlockOrder(NodeForm& form) {
  const bool keepsBlocks = form.get<std::string>("mode", "DCR") == "CRD";
  form.drop("mode");
  if (!keepsBlocks) return;
  const bool unpacks = form.type == "DepthToSpace";
  const Dims* sizes = (unpacks ? form.input(0) : form.original.output())->shape();
  const int64_t depth = sizes && sizes->size() == 4 ? (*sizes)[1].asNumber().value_or(0) : 0;
  const int64_t side = form.get<int64_t>("blocksize", 0);
  constexpr int64_t kDeepest = 1 << 20;
  if (depth < 1 || depth > kDeepest || side < 1 || side > depth || depth % (side * side) != 0) {
    refuseNode("its mode is CRD, and the number of its channels is not known");
  }
  const int64_t run = unpacks ? depth / (side * side) : side * side;
  Ints order;
  for (int64_t channel = 0; channel < depth; ++channel)
    order.push_back((channel % run * (depth / run)) + (channel / run));
  const auto reordered = [order, &patch = form.patch](Value* x) {
    return patch.op("Gather", {x, patch.ints(order)}, {{"axis", int64_t{1}}});
  };
  if (unpacks) {
    form.inputs = {reordered(form.input(0))};
  } else {
    form.restoreResult = reordered;
  }
}

}  // namespace netlathe::onnx
