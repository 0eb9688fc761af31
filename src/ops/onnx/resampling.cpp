#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include "kernels/interpolation.h"
#include "kernels/linear_algebra.h"
#include "kernels/math.h"
#include "kernels/strides.h"
#include "ops/onnx/clashes.h"
#include "ops/onnx/families.h"
#include "ops/onnx/layer_support.h"
#include "ops/onnx/resize.h"
#include "ops/onnx/shape_rules.h"

namespace netlathe::onnx {
namespace {

void inferGridSample(InferContext& context) {
  const Value* x = context.input(0);
  const Value* grid = context.input(1);
  const size_t rank = knownRank(x).value_or(knownRank(grid).value_or(0));
  std::optional<Dims> dims;
  if (rank > 2) {
    dims = Dims{moreTelling(sizeAlong(x, 0), sizeAlong(grid, 0)), sizeAlong(x, 1)};
    for (size_t axis = 1; axis + 1 < rank; ++axis) dims->push_back(sizeAlong(grid, static_cast<int64_t>(axis)));
  }
  context.setTensor(0, context.element(0), std::move(dims));
}

/// From the range [-1, 1] to positions along an axis.
template <typename Real>
double gridCoordinate(double normalized, int64_t size, bool alignsCorners) {
  const Real shifted = static_cast<Real>(normalized) + 1;
  return alignsCorners ? shifted / 2 * static_cast<Real>(size - 1) : ((shifted * static_cast<Real>(size)) - 1) / 2;
}

Border gridBorder(const Node& node, bool alignsCorners) {
  const std::string_view padding = node.stringAttribute("padding_mode", "zeros");
  if (padding == "zeros") return Border::Zeros;
  if (padding == "border") return Border::Repeat;
  if (padding != "reflection") decline("padding_mode ", quote(padding), " is unknown");
  return alignsCorners ? Border::MirrorAtCenter : Border::MirrorAtEdge;
}

Taps gridTaps(const Node& node, double normalized, int64_t size, bool isDouble) {
  const bool alignsCorners = node.intAttribute("align_corners", 0) != 0;
  const double coordinate =
      (isDouble ? gridCoordinate<double> : gridCoordinate<float>)(normalized, size, alignsCorners);
  const std::string_view mode = node.stringAttribute("mode", "linear");
  if (mode != "nearest" && !mode.ends_with("linear") && !mode.ends_with("cubic")) {
    decline("mode ", quote(mode), " is unknown");
  }
  Taps taps = mode == "nearest" ? singleTap(math::roundEven(coordinate))
                                : filterTaps(coordinate, {.isCubic = mode.ends_with("cubic")});
  applyBorder(taps, size, gridBorder(node, alignsCorners));
  return taps;
}

void evaluateGridSample(EvalContext& context) {
  if (!isFloat(context.input(0).type())) decline("runtimes disagree on interpolating integers");
  const Reals x = realOperand(context, 0);
  const Reals grid = realOperandOfRank(context, 1, x.rank());
  declineUnlessFinite(x);
  if (x.rank() < 3 || x.rank() > 5 || x.count() == 0 || grid.dims[0] != x.dims[0] ||
      std::cmp_not_equal(grid.dims.back(), x.rank() - 2)) {
    decline("the grid does not fit the operand");
  }
  Ints dims{x.dims[0], x.dims[1]};
  dims.insert(dims.end(), grid.dims.begin() + 1, grid.dims.end() - 1);
  Reals y = realResult(context, std::move(dims));
  spendOnLoops(context, {y.count(), int64_t{1} << x.rank()});
  const bool isDouble = context.input(0).type() == ElementType::Float64;
  const int64_t points = y.countFrom(2);
  std::vector<Taps> around(x.rank() - 2);
  for (int64_t point = 0; point < x.dims[0] * points; ++point) {
    // The grid lists the innermost axis first.
    int64_t entry = (point + 1) * std::ssize(around);
    for (size_t axis = 0; axis < around.size(); ++axis) {
      around[axis] = gridTaps(context.node(), grid[--entry], x.dims[axis + 2], isDouble);
    }
    for (int64_t channel = 0; channel < x.dims[1]; ++channel) {
      const int64_t plane = (point / points * x.dims[1]) + channel;
      y[(plane * points) + (point % points)] = samplePlane(x, plane, around);
    }
  }
  setRealOutput(context, 0, y);
}

/// From [batch, channel, spatial sizes...] to [batch, spatial sizes..., spatial rank].
std::optional<Dims> affineGridShape(Dims image) {
  if (image.size() != 4 && image.size() != 5) return std::nullopt;
  image.erase(image.begin() + 1);
  image.emplace_back(image.size() - 1);
  return image;
}

void inferAffineGrid(InferContext& context) {
  const Dims* image = context.contents(1);
  context.setTensor(0, context.element(0), image ? affineGridShape(*image) : std::nullopt);
}

void evaluateAffineGrid(EvalContext& context) {
  const Ints dims = resultSizes(affineGridShape(toDims(context.input(1).toInts())));
  reserveResult(context, dims);
  const int64_t rank = dims.back();
  const Reals theta = realOperandOfShape(context, 0, {dims[0], rank, rank + 1});
  const bool alignsCorners = context.node().intAttribute("align_corners", 0) != 0;
  const Ints image(dims.begin() + 1, dims.end() - 1);
  if (alignsCorners && std::ranges::count(image, 1) > 0) decline("an axis of one element has no two corners");
  // Homogeneous coordinates, with the innermost axis first.
  Reals points({checkedCount(image).value_or(0), rank + 1}, 1);
  for (StrideWalker walk(image, {}); !walk.done(); walk.next()) {
    for (size_t axis = 0; axis < image.size(); ++axis) {
      const auto twice = static_cast<double>(2 * walk.position()[axis]);
      const auto size = static_cast<double>(image[axis]);
      points[(walk.index() * (image.size() + 1)) + image.size() - 1 - axis] =
          (alignsCorners ? twice / (size - 1) : (twice + 1) / size) - 1;
    }
  }
  setRealOutput(context, 0, reshaped(matrixProduct(points, transposedMatrices(theta)), dims));
}

Dims roiAlignShape(const Node& node, Dim regions, Dim channels) {
  const auto size = [&](std::string_view name) { return node.attribute(name) ? countAttribute(node, name) : Dim(1); };
  return {regions, channels, size("output_height"), size("output_width")};
}

void inferRoiAlign(InferContext& context) {
  const Dim regions = moreTelling(sizeAlong(context.input(1), 0), sizeAlong(context.input(2), 0));
  context.setTensor(0, context.element(0), roiAlignShape(context.node(), regions, sizeAlong(context.input(0), 1)));
}

/// The taps of each sample that one bin of a region takes along an axis. A sample far outside has none.
std::vector<Taps> roiSamples(EvalContext& context, std::pair<double, double> edges, int64_t bin, int64_t bins,
                             int64_t size) {
  const Node& node = context.node();
  const bool centers =
      node.version() >= 16 && node.stringAttribute("coordinate_transformation_mode", "half_pixel") == "half_pixel";
  // The number of samples rounds up, so it has to come from the same floats as in a runtime.
  const auto place = [&](double edge) {
    return (static_cast<float>(edge) * node.floatAttribute("spatial_scale", 1)) - (centers ? 0.5F : 0);
  };
  const float length = place(edges.second) - place(edges.first);
  const double width = (centers ? length : std::max(length, 1.0F)) / static_cast<float>(bins);
  if (!(width >= 0 && width < 0x1p31)) decline("a region is out of range");
  const int64_t ratio = node.intAttribute("sampling_ratio", 0);
  const int64_t count = ratio > 0 ? ratio : static_cast<int64_t>(std::ceil(width));
  reserveResult(context, {count});
  std::vector<Taps> samples(static_cast<size_t>(count));
  for (size_t sample = 0; sample < samples.size(); ++sample) {
    const double fraction = (static_cast<double>(sample) + 0.5) / static_cast<double>(count);
    const double coordinate = place(edges.first) + ((static_cast<double>(bin) + fraction) * width);
    if (coordinate < -1 || coordinate > static_cast<double>(size)) continue;
    samples[sample] = filterTaps(std::clamp(coordinate, 0.0, static_cast<double>(size - 1)), {});
    applyBorder(samples[sample], size, Border::Repeat);
  }
  return samples;
}

/// RoiAlign's "max" compares the weighted corners of a sample, not their sum.
double largestCorner(const Reals& x, int64_t plane, const Taps& rows, const Taps& columns) {
  double largest = rows.empty() || columns.empty() ? 0 : -math::kInfinity;
  for (const Tap& row : rows) {
    for (const Tap& column : columns) {
      largest = std::max(largest, samplePlane(x, plane, std::array{Taps{row}, Taps{column}}));
    }
  }
  return largest;
}

double poolRoiBin(const Reals& x, int64_t plane, const std::vector<Taps>& rows, const std::vector<Taps>& columns,
                  bool averages) {
  if (rows.empty() || columns.empty()) return 0;
  double pooled = averages ? 0 : -math::kInfinity;
  for (const Taps& row : rows) {
    for (const Taps& column : columns) {
      pooled = averages ? pooled + samplePlane(x, plane, std::array{row, column})
                        : std::max(pooled, largestCorner(x, plane, row, column));
    }
  }
  return averages ? pooled / static_cast<double>(rows.size() * columns.size()) : pooled;
}

void evaluateRoiAlign(EvalContext& context) {
  const Reals x = realOperandOfRank(context, 0, 4);
  declineUnlessFinite(x);
  const Ints images = context.input(2).toInts();
  const Reals regions = realOperandOfShape(context, 1, {std::ssize(images), 4});
  Reals y = realResult(context, resultSizes(roiAlignShape(context.node(), images.size(), x.dims[1])));
  const bool averages = context.node().stringAttribute("mode", "avg") == "avg";
  for (StrideWalker walk(y.dims, {}); !walk.done(); walk.next()) {
    const Ints& at = walk.position();
    const int64_t image = images[static_cast<size_t>(at[0])];
    if (image < 0 || image >= x.dims[0] || x.count() == 0) decline("a region's image is out of range");
    const auto edges = [&](int64_t first) {
      return std::pair(regions[(at[0] * 4) + first], regions[(at[0] * 4) + first + 2]);
    };
    const std::vector<Taps> rows = roiSamples(context, edges(1), at[2], y.dims[2], x.dims[2]);
    const std::vector<Taps> columns = roiSamples(context, edges(0), at[3], y.dims[3], x.dims[3]);
    spendOnLoops(context, {std::ssize(rows), std::ssize(columns), 4});
    y[walk.index()] = poolRoiBin(x, (image * x.dims[1]) + at[1], rows, columns, averages);
  }
  setRealOutput(context, 0, y);
}

void inferImageDecoder(InferContext& context) {
  const int channels = context.node().stringAttribute("pixel_format", "RGB") == "Grayscale" ? 1 : 3;
  context.setTensor(0, ElementType::Uint8, Dims{Dim::unknown(), Dim::unknown(), channels});
}

}  // namespace

OpDefs resamplingOps() {
  static constexpr auto kOps = std::to_array<OpDef>({
      {"AffineGrid", kLayerTraits, inferAffineGrid, evaluateAffineGrid},
      {"GridSample", kLayerTraits, inferGridSample, evaluateGridSample},
      {"ImageDecoder", kPure, inferImageDecoder},
      clash::checkedBy(clash::inResize, {"Resize", kLayerTraits | kScalesSizes, inferResize, evaluateResize}),
      {"RoiAlign", kLayerTraits, inferRoiAlign, evaluateRoiAlign},
      {"Upsample", kLayerTraits | kScalesSizes, inferResize, evaluateResize},
  });
  return kOps;
}

}  // namespace netlathe::onnx
