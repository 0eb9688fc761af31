#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <optional>
#include <utility>

#include "kernels/math.h"
#include "kernels/strides.h"
#include "ops/onnx/clashes.h"
#include "ops/onnx/families.h"
#include "ops/onnx/layer_support.h"
#include "ops/onnx/shape_rules.h"
#include "ops/onnx/window.h"

namespace netlathe::onnx {
namespace {

void inferPool(InferContext& context) {
  const std::optional<Dims> dims = inferWindowed(context, shapeOfInput(context, 0), sizeAlong(context.input(0), 1));
  context.setTensor(0, context.element(0), dims);
  context.setTensor(1, ElementType::Int64, dims);
}

void inferGlobalPool(InferContext& context) {
  std::optional<Dims> dims = shapeOfInput(context, 0);
  if (dims && dims->size() > 2) std::fill(dims->begin() + 2, dims->end(), 1);
  context.setTensor(0, context.element(0), std::move(dims));
}

Reals pooledOperand(EvalContext& context) {
  Reals x = realOperand(context, 0);
  if (x.rank() < 3 || x.countFrom(1) == 0) decline("the operand has nothing to pool");
  return x;
}

Reals operandWithoutNan(EvalContext& context) {
  Reals x = pooledOperand(context);
  if (std::ranges::any_of(x.values, [](double value) { return std::isnan(value); })) {
    decline("runtimes disagree on the maximum of NaN");
  }
  return x;
}

/// The sizes of a result with one element for each plane of `x`.
Ints onePerPlane(const Reals& x) {
  Ints dims = x.dims;
  std::fill(dims.begin() + 2, dims.end(), 1);
  return dims;
}

/// Turns flat indices into `x` into ones whose spatial axes are in column-major order.
void makeColumnMajor(Ints& indices, const Reals& x) {
  const Ints strides = rowMajorStrides(x.dims);
  for (int64_t& index : indices) {
    int64_t flipped = index / strides[1];
    for (size_t axis = x.rank(); axis-- > 2;)
      flipped = (flipped * x.dims[axis]) + (index / strides[axis] % x.dims[axis]);
    index = flipped;
  }
}

void evaluateMaxPool(EvalContext& context) {
  const Reals x = operandWithoutNan(context);
  auto [window, y] = prepareWindowed(context, x, {}, x.dims[1]);
  Ints indices = poolMaxima(x, window, y);
  if (std::ranges::count(indices, -1) > 0) decline("a window holds no finite element");
  setRealOutput(context, 0, y);
  if (!context.node().output(1)) return;
  if (context.node().intAttribute("storage_order", 0) != 0) makeColumnMajor(indices, x);
  context.setOutput(1, Array::fromInts(ElementType::Int64, y.dims, indices));
}

void evaluateAveragePool(EvalContext& context) {
  const Reals x = pooledOperand(context);
  auto [window, y] = prepareWindowed(context, x, {}, x.dims[1]);
  const bool countsPadding = context.node().intAttribute("count_include_pad", 0) != 0;
  if (countsPadding && context.node().intAttribute("ceil_mode", 0) != 0 && !context.node().attribute("pads")) {
    decline("runtimes disagree on whether what ceil_mode adds counts as padding");
  }
  poolAverages(x, window, countsPadding, y);
  // A window that lies wholly in the padding has no average.
  declineUnlessFinite(y);
  setRealOutput(context, 0, y);
}

double poolingExponent(const Node& node) {
  const int64_t exponent = node.intAttribute("p", 2);
  if (exponent < 1) decline("p is not positive");
  return static_cast<double>(exponent);
}

Reals magnitudesToPower(Reals x, double exponent) {
  for (double& value : x.values) value = math::pow(std::abs(value), exponent);
  return x;
}

void evaluateLpPool(EvalContext& context) {
  const double exponent = poolingExponent(context.node());
  const Reals x = magnitudesToPower(pooledOperand(context), exponent);
  auto [window, y] = prepareWindowed(context, x, {}, x.dims[1]);
  poolSums(x, window, y);
  setRealOutput(context, 0, magnitudesToPower(std::move(y), 1 / exponent));
}

void evaluateGlobalAveragePool(EvalContext& context) {
  const Reals x = pooledOperand(context);
  setRealOutput(context, 0, meanTo(x, onePerPlane(x)));
}

void evaluateGlobalMaxPool(EvalContext& context) {
  const Reals x = operandWithoutNan(context);
  const Reals y = foldedTo(x, onePerPlane(x), -math::kInfinity, [](double a, double b) { return std::max(a, b); });
  declineUnlessFinite(y);
  setRealOutput(context, 0, y);
}

void evaluateGlobalLpPool(EvalContext& context) {
  const double exponent = poolingExponent(context.node());
  const Reals x = magnitudesToPower(pooledOperand(context), exponent);
  Reals sums = foldedTo(x, onePerPlane(x), 0, [](double sum, double value) { return sum + value; });
  setRealOutput(context, 0, magnitudesToPower(std::move(sums), 1 / exponent));
}

void inferMaxUnpool(InferContext& context) {
  std::optional<Dims> dims = shapeOfInput(context, 0);
  if (!context.input(2)) {
    dims = inferWindowed(context, dims, sizeAlong(context.input(0), 1));
  } else if (const Dims* stated = context.contents(2)) {
    dims = *stated;
  } else if (dims) {
    std::ranges::fill(*dims, Dim::unknown());
  }
  context.setTensor(0, context.element(0), std::move(dims));
}

void evaluateMaxUnpool(EvalContext& context) {
  const Reals x = pooledOperand(context);
  if (context.input(1).dims() != x.dims) decline("the indices do not fit the operand");
  Reals y =
      context.datum(2) ? realResult(context, context.input(2).toInts()) : prepareWindowed(context, x, {}, x.dims[1]).y;
  if (y.rank() != x.rank()) decline("output_shape has another rank than the operand");
  const Ints indices = context.input(1).toInts();
  for (size_t source = 0; source < indices.size(); ++source) {
    if (indices[source] < 0 || indices[source] >= y.count()) decline("an index is out of range");
    y[indices[source]] = x[source];
  }
  setRealOutput(context, 0, y);
}

std::optional<Dims> roiPoolShape(const Node& node, Dim regions, Dim channels) {
  const Ints pooled = node.intsAttribute("pooled_shape");
  if (pooled.size() != 2 || pooled[0] < 1 || pooled[1] < 1) return std::nullopt;
  return Dims{regions, channels, pooled[0], pooled[1]};
}

void inferMaxRoiPool(InferContext& context) {
  context.setTensor(0, context.element(0),
                    roiPoolShape(context.node(), sizeAlong(context.input(1), 0), sizeAlong(context.input(0), 1)));
}

/// The first position of a region's bin along one axis, and the one past its last. Runtimes compute this in float.
std::pair<int64_t, int64_t> roiBin(float from, float to, int64_t bin, int64_t bins, int64_t size) {
  const float start = std::round(from);
  const float width = std::max(std::round(to) - start + 1, 1.0F) / static_cast<float>(bins);
  if (!std::isfinite(width) || !std::isfinite(start)) decline("a region is not finite");
  const auto clamped = [&](double edge) {
    return static_cast<int64_t>(std::clamp(start + edge, 0.0, static_cast<double>(size)));
  };
  return {clamped(std::floor(static_cast<float>(bin) * width)),
          clamped(std::ceil(static_cast<float>(bin + 1) * width))};
}

void evaluateMaxRoiPool(EvalContext& context) {
  const Reals x = operandWithoutNan(context);
  const Reals regions = realOperandOfRank(context, 1, 2);
  if (x.rank() != 4 || regions.dims[1] != 5) decline("the regions do not fit the operand");
  Reals y = realResult(context, resultSizes(roiPoolShape(context.node(), regions.dims[0], x.dims[1])));
  const float scale = context.node().floatAttribute("spatial_scale", 1);
  for (StrideWalker walk(y.dims, {}); !walk.done(); walk.next()) {
    const Ints& at = walk.position();
    const double image = regions[at[0] * 5];
    if (!(image >= 0 && image < static_cast<double>(x.dims[0]))) decline("a region's image is out of range");
    const auto edge = [&](int64_t which) { return static_cast<float>(regions[(at[0] * 5) + which]) * scale; };
    const auto [top, bottom] = roiBin(edge(2), edge(4), at[2], y.dims[2], x.dims[2]);
    const auto [left, right] = roiBin(edge(1), edge(3), at[3], y.dims[3], x.dims[3]);
    if (top >= bottom || left >= right) continue;
    spendOnLoops(context, {bottom - top, right - left});
    const int64_t plane = (static_cast<int64_t>(image) * x.dims[1]) + at[1];
    double largest = -math::kInfinity;
    for (int64_t row = top; row < bottom; ++row) {
      for (int64_t column = left; column < right; ++column) {
        largest = std::max(largest, x[(((plane * x.dims[2]) + row) * x.dims[3]) + column]);
      }
    }
    y[walk.index()] = largest;
  }
  declineUnlessFinite(y);
  setRealOutput(context, 0, y);
}

}  // namespace

OpDefs poolingOps() {
  static constexpr auto kOps = std::to_array<OpDef>({
      clash::checkedBy(clash::inPool, {"AveragePool", kLayerTraits, inferPool, evaluateAveragePool}),
      {"GlobalAveragePool", kLayerTraits, inferGlobalPool, evaluateGlobalAveragePool},
      {"GlobalLpPool", kLayerTraits, inferGlobalPool, evaluateGlobalLpPool},
      {"GlobalMaxPool", kPure, inferGlobalPool, evaluateGlobalMaxPool},
      clash::checkedBy(clash::inPool, {"LpPool", kLayerTraits, inferPool, evaluateLpPool}),
      clash::checkedBy(clash::inPool, {"MaxPool", kPure, inferPool, evaluateMaxPool}),
      {"MaxRoiPool", kPure, inferMaxRoiPool, evaluateMaxRoiPool},
      {"MaxUnpool", kPure, inferMaxUnpool, evaluateMaxUnpool},
  });
  return kOps;
}

}  // namespace netlathe::onnx
