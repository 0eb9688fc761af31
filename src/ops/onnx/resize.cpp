#include "ops/onnx/resize.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <numeric>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include "base/limits.h"
#include "kernels/interpolation.h"
#include "ops/onnx/accessors.h"
#include "ops/onnx/layer_support.h"
#include "ops/onnx/operands.h"
#include "ops/onnx/shape_rules.h"
#include "symbolic/symbol_table.h"

namespace netlathe::onnx {
namespace {

using ResizeScales = std::vector<double>;
using ResizedAxes = std::vector<size_t>;

constexpr size_t kResizeSizesOperand = 3;

/// Upsample and the first Resize take scales alone, and have one fixed way to map coordinates.
bool isLegacyResize(const Node& node) { return node.version() < 11; }
size_t resizeScalesOperand(const Node& node) { return isLegacyResize(node) ? 1 : 2; }

std::optional<ResizedAxes> resizedAxesOf(const Node& node, size_t rank) {
  Ints all(rank);
  std::iota(all.begin(), all.end(), 0);
  const Ints listed = node.intsAttribute("axes");
  return distinctAxes(listed.empty() ? all : listed, rank);
}

/// Runtimes multiply in float. For a size that is not a number, the scale must be whole or a short binary fraction:
/// the product is then exact for as long as it is below 2^24, where floats stop counting one by one.
Dim scaledSize(Dim size, double scale) {
  constexpr double kLargestScale = 0x1p24;
  if (!(scale > 0 && scale < kLargestScale)) return Dim::unknown();
  if (size.isNumber()) {
    const float scaled = static_cast<float>(size.number()) * static_cast<float>(scale);
    return scaled < static_cast<float>(kMaxElements) ? Dim(static_cast<int64_t>(scaled)) : Dim::unknown();
  }
  constexpr int64_t kLargestDenominator = 1024;
  constexpr double kLargestNumerator = 15;
  for (int64_t denominator = 1; denominator <= kLargestDenominator; denominator *= 2) {
    const double numerator = scale * static_cast<double>(denominator);
    if (denominator > 1 && numerator > kLargestNumerator) break;
    if (numerator == std::floor(numerator)) return floorDivide(size * static_cast<int64_t>(numerator), denominator);
  }
  return Dim::unknown();
}

bool keepsAspectRatio(const Node& node) {
  return node.stringAttribute("keep_aspect_ratio_policy", "stretch") != "stretch";
}

/// The one scale that fits all axes within `sizes`, or around them.
std::optional<float> aspectScale(const Node& node, const Dims& dims, const ResizedAxes& axes, const Dims& sizes) {
  // ONNX Runtime gives other sizes than the specification when an axis counts from the end.
  if (std::ranges::any_of(node.intsAttribute("axes"), [](int64_t axis) { return axis < 0; })) return std::nullopt;
  const bool staysWithin = node.stringAttribute("keep_aspect_ratio_policy", "") == "not_larger";
  std::optional<float> scale;
  for (size_t index = 0; index < axes.size(); ++index) {
    const int64_t from = dims[axes[index]].asNumber().value_or(0);
    const int64_t to = sizes[index].asNumber().value_or(0);
    if (std::min(from, to) < 1 || std::max(from, to) > kSizeBounds.max) return std::nullopt;
    const float ratio = static_cast<float>(to) / static_cast<float>(from);
    if (!scale || (ratio < *scale) == staysWithin) scale = ratio;
  }
  return scale;
}

/// `sizes` is empty or has an entry for each axis. Without it, axes past the end of `scales` are unknown.
Dims resizedDims(const Node& node, Dims dims, const ResizedAxes& axes, const ResizeScales& scales, const Dims& sizes) {
  const std::optional<float> aspect =
      !sizes.empty() && keepsAspectRatio(node) ? aspectScale(node, dims, axes, sizes) : std::nullopt;
  for (size_t index = 0; index < axes.size(); ++index) {
    Dim& size = dims[axes[index]];
    if (aspect) {
      size = static_cast<int64_t>(std::round(*aspect * static_cast<float>(size.number())));
    } else if (sizes.empty()) {
      size = index < scales.size() ? scaledSize(size, scales[index]) : Dim::unknown();
    } else {
      size = keepsAspectRatio(node) || provablyAtMost(sizes[index], -1) ? Dim::unknown() : sizes[index];
    }
  }
  return dims;
}

ResizeScales scalesAttributeOf(const Node& node) {
  const auto* scales = node.attributeAs<Floats>("scales");
  return scales ? ResizeScales(scales->begin(), scales->end()) : ResizeScales{};
}

/// Exporters join constant scales for batch and channel to computed ones, so the first few may be all that is known.
ResizeScales leadingScales(const Node& node) {
  const Value* operand = node.input(resizeScalesOperand(node));
  if (!operand) return scalesAttributeOf(node);
  if (const Node* concat = operand->producedBy("Concat")) operand = concat->input(0);
  const Node* constant = operand->producedBy("Constant");
  const TensorRef tensor = constant ? constantValue(*constant) : operand->constant() ? operand->tensor : nullptr;
  if (!tensor || !tensor->isLoadable() || !isFloat(tensor->type) || std::cmp_greater(tensor->count(), kMaxRank)) {
    return {};
  }
  return tensor->load().toDoubles();
}

/// How the positions of one axis of the result map to the operand.
struct AxisResize {
  int64_t from;
  int64_t to;
  double scale;
  double roiStart = 0;
  double roiEnd = 1;
};

template <typename Real>
Real sourceCoordinate(std::string_view transform, const AxisResize& axis, int64_t position) {
  const auto x = static_cast<Real>(position);
  const auto from = static_cast<Real>(axis.from);
  const auto to = static_cast<Real>(axis.to);
  const auto scale = static_cast<Real>(axis.scale);
  const Real half = 0.5;
  if (transform == "asymmetric") return x / scale;
  if (transform == "half_pixel") return ((x + half) / scale) - half;
  if (transform == "pytorch_half_pixel") return axis.to > 1 ? ((x + half) / scale) - half : 0;
  if (transform == "tf_half_pixel_for_nn") return (x + half) / scale;
  if (transform == "align_corners") return axis.to > 1 ? x * (from - 1) / (to - 1) : 0;
  if (transform == "half_pixel_symmetric") {
    return (from * half * (1 - (to / (scale * from)))) + ((x + half) / scale) - half;
  }
  if (transform != "tf_crop_and_resize") decline("coordinate_transformation_mode ", quote(transform), " is unknown");
  const auto start = static_cast<Real>(axis.roiStart);
  const auto end = static_cast<Real>(axis.roiEnd);
  return axis.to > 1 ? (start * (from - 1)) + (x * (end - start) * (from - 1) / (to - 1))
                     : half * (start + end) * (from - 1);
}

double nearestCoordinate(const Node& node, const AxisResize& axis, double coordinate) {
  const std::string_view legacy = axis.scale < 1 ? "ceil" : "floor";
  const std::string_view rounding =
      isLegacyResize(node) ? legacy : node.stringAttribute("nearest_mode", "round_prefer_floor");
  if (rounding == "floor") return std::floor(coordinate);
  if (rounding == "ceil") return std::ceil(coordinate);
  if (rounding == "round_prefer_floor") return std::ceil(coordinate - 0.5);
  if (rounding != "round_prefer_ceil") decline("nearest_mode ", quote(rounding), " is unknown");
  return std::floor(coordinate + 0.5);
}

std::string_view coordinateTransformOf(const Node& node) {
  return isLegacyResize(node) ? "asymmetric" : node.stringAttribute("coordinate_transformation_mode", "half_pixel");
}

/// Nothing for nearest-neighbour sampling.
std::optional<InterpolationFilter> resizeFilterOf(const Node& node, double scale) {
  const std::string_view mode = node.stringAttribute("mode", "nearest");
  if (mode == "nearest") return std::nullopt;
  if (mode != "linear" && mode != "cubic") decline("mode ", quote(mode), " is unknown");
  return InterpolationFilter{mode == "cubic", node.floatAttribute("cubic_coeff_a", -0.75F),
                             node.intAttribute("antialias", 0) != 0 ? std::min(scale, 1.0) : 1};
}

Taps resizeTaps(const Node& node, const AxisResize& axis, int64_t position) {
  const std::string_view transform = coordinateTransformOf(node);
  const auto coordinate = sourceCoordinate<double>(transform, axis, position);
  // Where a choice flips between float and double, it depends on how a runtime rounds.
  const double rough = sourceCoordinate<float>(transform, axis, position);
  const auto isCropped = [&](double x) {
    return transform == "tf_crop_and_resize" && (x < 0 || x > static_cast<double>(axis.from - 1));
  };
  if (isCropped(coordinate) != isCropped(rough)) decline("a position lies on the edge of the crop");
  if (isCropped(coordinate)) return {};
  Taps taps;
  if (const std::optional<InterpolationFilter> filter = resizeFilterOf(node, axis.scale)) {
    taps = filterTaps(coordinate, *filter);
    if (node.intAttribute("exclude_outside", 0) != 0) applyBorder(taps, axis.from, Border::Zeros);
    normalizeTaps(taps);
  } else {
    const double doubt = coordinate == rough ? 0 : 0x1p-20 * (std::abs(coordinate) + 1);
    const double nearest = nearestCoordinate(node, axis, coordinate - doubt);
    if (nearest != nearestCoordinate(node, axis, coordinate + doubt)) decline("a position lies between two elements");
    taps = singleTap(nearest);
  }
  applyBorder(taps, axis.from, Border::Repeat);
  return taps;
}

Reals resizeAlong(EvalContext& context, const Reals& x, size_t index, const AxisResize& axis) {
  const Node& node = context.node();
  if (axis.from == axis.to) {
    if (axis.scale == 1 && axis.roiStart == 0 && axis.roiEnd == 1) return x;
    decline("runtimes disagree on a scale or crop that keeps the size");
  }
  Ints dims = x.dims;
  dims[index] = axis.to;
  reserveResult(context, dims);
  const std::optional<InterpolationFilter> filter = resizeFilterOf(node, axis.scale);
  spendOnLoops(context, {checkedCount(dims).value_or(0), filter ? static_cast<int64_t>(2 * filter->radius()) : 1});
  std::vector<Taps> positions;
  for (int64_t position = 0; position < axis.to; ++position) positions.push_back(resizeTaps(node, axis, position));
  return resampleAxis(x, index, positions, node.floatAttribute("extrapolation_value", 0));
}

/// One entry for each of `axes`.
std::vector<AxisResize> planResize(const EvalContext& context, const ResizedAxes& axes) {
  const Node& node = context.node();
  const Dims from = toDims(context.input(0).dims());
  const Array* scalesOperand = context.optionalInput(resizeScalesOperand(node));
  const ResizeScales scales = scalesOperand ? scalesOperand->toDoubles() : scalesAttributeOf(node);
  const Dims sizes = context.datum(kResizeSizesOperand) ? toDims(context.input(kResizeSizesOperand).toInts()) : Dims{};
  if ((!scales.empty() && !sizes.empty()) || scales.size() + sizes.size() != axes.size()) {
    decline("it needs either a scale or a size for each axis");
  }
  const Ints to = resultSizes(resizedDims(node, from, axes, scales, sizes));
  const bool crops = coordinateTransformOf(node) == "tf_crop_and_resize";
  const std::vector<double> roi = crops ? context.input(1).toDoubles() : std::vector<double>{};
  if (crops && roi.size() != 2 * axes.size()) decline("the crop does not have a start and an end for each axis");
  std::vector<AxisResize> plan;
  for (size_t index = 0; index < axes.size(); ++index) {
    AxisResize axis{from[axes[index]].number(), to[axes[index]], 1};
    if (axis.from < 1 || axis.to < 1) decline("an axis is empty");
    if (sizes.empty()) {
      axis.scale = scales[index];
    } else if (keepsAspectRatio(node)) {
      axis.scale = aspectScale(node, from, axes, sizes).value_or(1);
    } else {
      axis.scale = static_cast<double>(axis.to) / static_cast<double>(axis.from);
    }
    if (crops) {
      axis.roiStart = roi[index];
      axis.roiEnd = roi[axes.size() + index];
    }
    plan.push_back(axis);
  }
  return plan;
}

}  // namespace

void inferResize(InferContext& context) {
  const Node& node = context.node();
  const Dims* stated = context.contents(kResizeSizesOperand);
  const Dims sizes = stated ? *stated : Dims{};
  std::optional<Dims> dims = shapeOfInput(context, 0);
  if (!dims && !sizes.empty() && !node.attribute("axes")) dims = Dims(sizes.size(), Dim::unknown());
  const std::optional<ResizedAxes> axes = dims ? resizedAxesOf(node, dims->size()) : std::nullopt;
  if (dims && axes && (sizes.empty() || sizes.size() == axes->size())) {
    context.setTensor(0, context.element(0), resizedDims(node, *dims, *axes, leadingScales(node), sizes));
  } else {
    context.setTensor(0, context.element(0));
  }
}

void evaluateResize(EvalContext& context) {
  const Node& node = context.node();
  const ElementType type = context.input(0).type();
  const bool interpolates = resizeFilterOf(node, 1).has_value();
  if (!isFloat(type) && (interpolates || elementBits(type) > 32)) decline("it resizes ", elementName(type));
  Reals x = realOperand(context, 0);
  if (interpolates) declineUnlessFinite(x);
  const std::optional<ResizedAxes> axes = resizedAxesOf(node, x.rank());
  if (!axes) decline("the axes are invalid");
  const std::vector<AxisResize> plan = planResize(context, *axes);
  for (size_t index = 0; index < plan.size(); ++index) x = resizeAlong(context, x, (*axes)[index], plan[index]);
  setRealOutput(context, 0, x);
}

}  // namespace netlathe::onnx
