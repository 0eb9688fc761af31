#include "ops/onnx/convolution.h"

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>
#include <utility>

#include "kernels/cast.h"
#include "kernels/math.h"
#include "ops/onnx/clashes.h"
#include "ops/onnx/families.h"
#include "ops/onnx/layer_support.h"
#include "ops/onnx/shape_rules.h"
#include "ops/onnx/window.h"

namespace netlathe::onnx {
namespace {

void inferConvAs(InferContext& context, ElementType type) {
  const Dim filters = sizeAlong(windowWeights(context.node()), 0);
  context.setTensor(0, type, inferWindowed(context, shapeOfInput(context, 0), filters));
}

void inferConvInteger(InferContext& context) { inferConvAs(context, ElementType::Int32); }
void inferQLinearConv(InferContext& context) { inferConvAs(context, context.element(7)); }

void inferConvTranspose(InferContext& context) {
  const int64_t groups = context.node().intAttribute("group", 1);
  const Dim channels = groups > 0 ? sizeAlong(context.input(1), 1) * groups : Dim::unknown();
  context.setTensor(0, context.element(0), inferWindowed(context, shapeOfInput(context, 0), channels));
}

Dim convTransposeMultiplyAdds(const Node& node) { return sizeFrom(node.input(0)) * sizeFrom(node.input(1), 1); }

/// Checks the operands against each other, and pays for the work.
WindowedResult prepareConvolution(EvalContext& context, const Reals& x, const Reals& weights, bool isTransposed) {
  const int64_t groups = context.node().intAttribute("group", 1);
  if (x.rank() < 3 || weights.rank() != x.rank() || groups < 1 || weights.count() == 0 ||
      weights.dims[0] % groups != 0) {
    decline("the weights do not fit the operand");
  }
  const int64_t groupedChannels = weights.dims[1] * groups;
  if (x.dims[1] != (isTransposed ? weights.dims[0] : groupedChannels)) decline("the channel counts differ");
  const Ints kernel(weights.dims.begin() + 2, weights.dims.end());
  WindowedResult result = prepareWindowed(context, x, kernel, isTransposed ? groupedChannels : weights.dims[0]);
  spendOnLoops(context, {(isTransposed ? x : result.y).count(), weights.countFrom(1) - weights.countFrom(2)});
  return result;
}

Reals convolved(EvalContext& context, const Reals& x, const Reals& weights) {
  auto [window, y] = prepareConvolution(context, x, weights, false);
  convolve(x, weights, context.node().intAttribute("group", 1), window, y);
  return std::move(y);
}

void addChannelBias(EvalContext& context, size_t index, Reals& y) {
  if (context.datum(index)) y += perChannel(realOperandOfShape(context, index, {y.dims[1]}), y.rank());
}

void evaluateConv(EvalContext& context) {
  Reals y = convolved(context, realOperand(context, 0), realOperand(context, 1));
  addChannelBias(context, 2, y);
  setRealOutput(context, 0, y);
}

void evaluateConvTranspose(EvalContext& context) {
  const Reals x = realOperand(context, 0);
  const Reals weights = realOperand(context, 1);
  auto [window, y] = prepareConvolution(context, x, weights, true);
  convolveTransposed(x, weights, context.node().intAttribute("group", 1), window, y);
  addChannelBias(context, 2, y);
  setRealOutput(context, 0, y);
}

/// The operand has one zero point, and the weights have one, or one for each filter.
Reals quantizedConvolution(EvalContext& context, size_t weightsAt, size_t zeroAt, size_t weightZeroAt) {
  Reals x = realOperand(context, 0);
  Reals weights = realOperand(context, weightsAt);
  if (context.datum(zeroAt)) x -= reshaped(realOperand(context, zeroAt), {});
  if (context.datum(weightZeroAt)) weights -= perChannel(realOperand(context, weightZeroAt), weights.rank() + 1);
  return convolved(context, x, weights);
}

void evaluateConvInteger(EvalContext& context) {
  context.setOutput(0, wrappedSums(quantizedConvolution(context, 1, 2, 3)));
}

void evaluateQLinearConv(EvalContext& context) {
  Reals sums = quantizedConvolution(context, 3, 2, 5);
  addChannelBias(context, 8, sums);
  sums *= reshaped(realOperand(context, 1), {});
  sums *= perChannel(realOperand(context, 4), sums.rank());
  context.setOutput(0, requantizedSums(context, std::move(sums)));
}

void evaluateDeformConv(EvalContext& context) {
  const Reals x = realOperand(context, 0);
  const Reals weights = realOperand(context, 1);
  auto [window, y] = prepareConvolution(context, x, weights, false);
  const int64_t offsetGroups = context.node().intAttribute("offset_group", 1);
  if (offsetGroups < 1 || x.dims[1] % offsetGroups != 0) decline("offset_group does not divide the channels");
  if (window.rank() > 3) decline("it has more than three spatial axes");
  Ints dims = y.dims;
  dims[1] = offsetGroups * weights.countFrom(2);
  const Reals mask = realOperandOfShape(context, 4, dims, 1);
  dims[1] *= std::ssize(window.kernel);
  const Reals offsets = realOperandOfShape(context, 2, dims);
  spendOnLoops(context, {y.count(), weights.countFrom(1), int64_t{4} << window.rank()});
  convolveDeformed(x, weights, context.node().intAttribute("group", 1), window, offsets, mask, y);
  addChannelBias(context, 3, y);
  setRealOutput(context, 0, y);
}

void inferCol2Im(InferContext& context) {
  const Dims* image = context.contents(1);
  const Dims* block = context.contents(2);
  if (!image) {
    context.setTensor(0, context.element(0));
    return;
  }
  const Dim taps = block ? product(*block) : Dim::unknown();
  Dims dims{sizeAlong(context.input(0), 0), floorDivide(sizeAlong(context.input(0), 1), taps)};
  dims.insert(dims.end(), image->begin(), image->end());
  context.setTensor(0, context.element(0), std::move(dims));
}

/// Col2Im takes every type, but doubles hold the sums of the narrower ones only.
void evaluateCol2Im(EvalContext& context) {
  const ElementType type = context.input(0).type();
  if (!isFloat(type) && (!isInteger(type) || elementBits(type) > 32)) decline("it sums ", elementName(type));
  const Reals columns = realOperandOfRank(context, 0, 3);
  const Ints image = context.input(1).toInts();
  const std::optional<Window> window = declaredWindow(context.node(), context.input(2).toInts());
  if (!window || window->rank() != image.size()) decline("the block's attributes are invalid");
  Dims counts;
  for (size_t axis = 0; axis < image.size(); ++axis) counts.push_back(windowPositions(*window, axis, image[axis]));
  const Ints positions = resultSizes(counts);
  const int64_t taps = checkedCount(window->kernel).value_or(0);
  if (taps == 0 || columns.count() == 0 || columns.dims[1] % taps != 0 || checkedCount(positions) != columns.dims[2]) {
    decline("the columns do not fit the image");
  }
  Ints dims{columns.dims[0], columns.dims[1] / taps};
  dims.insert(dims.end(), image.begin(), image.end());
  Reals y = realResult(context, std::move(dims));
  addColumnsToImage(columns, positions, *window, y);
  context.setOutput(0, isFloat(type) ? y.toArray(type) : castArray(wrappedSums(y), type));
}

/// How many earlier samples each output reads.
Dim causalHistory(const Node& node, Dim kernel) {
  const int64_t dilation = node.intAttribute("dilation", 1);
  return dilation > 0 && !provablyAtMost(kernel, 0) ? (kernel - 1) * dilation : Dim::unknown();
}

void inferCausalConv(InferContext& context) {
  const Value* x = context.input(0);
  const Dim history = causalHistory(context.node(), sizeAlong(context.input(1), 2));
  inferSameAsInput(context);
  context.setTensor(1, context.element(0), Dims{sizeAlong(x, 0), sizeAlong(x, 1), history});
}

void evaluateCausalConv(EvalContext& context) {
  const Reals x = realOperandOfRank(context, 0, 3);
  const Reals weights = realOperandOfRank(context, 1, 3);
  const int64_t channels = x.dims[1];
  const int64_t kernel = weights.dims[2];
  if (channels == 0 || weights.dims != Ints{channels, 1, kernel}) decline("the weights do not fit the operand");
  const Ints stateDims = resultSizes(Dims{x.dims[0], channels, causalHistory(context.node(), kernel)});
  reserveResult(context, stateDims);
  const Reals samples = joined(realOperandOfShape(context, 3, stateDims), x, 2);
  spendOnLoops(context, {x.dims[0], channels, x.dims[2], kernel});
  Reals y(x.dims);
  convolve(samples, weights, channels, {{kernel}, {1}, {context.node().intAttribute("dilation", 1)}, {0, 0}}, y);
  addChannelBias(context, 2, y);
  const std::string_view activation = context.node().stringAttribute("activation", "none");
  if (activation == "silu" || activation == "swish") {
    for (double& value : y.values) value *= math::sigmoid(value);
  } else if (activation != "none") {
    decline("activation ", quote(activation), " is unknown");
  }
  setRealOutput(context, 0, y);
  setRealOutput(context, 1, section(samples, 2, x.dims[2], stateDims[2]));
}

}  // namespace

void inferConv(InferContext& context) { inferConvAs(context, context.element(0)); }

Dim convMultiplyAdds(const Node& node) { return sizeFrom(node.output()) * sizeFrom(windowWeights(node), 1); }

OpDefs convolutionOps() {
  static constexpr auto kOps = std::to_array<OpDef>({
      {"CausalConvWithState", kLayerTraits, inferCausalConv, evaluateCausalConv, nullptr, convMultiplyAdds},
      {"Col2Im", kLayerTraits, inferCol2Im, evaluateCol2Im},
      clash::checkedBy(clash::inConv, {"Conv", kLayerTraits, inferConv, evaluateConv, nullptr, convMultiplyAdds}),
      clash::checkedBy(clash::inConvInteger,
                       {"ConvInteger", kPure, inferConvInteger, evaluateConvInteger, nullptr, convMultiplyAdds}),
      clash::checkedBy(clash::inConvTranspose, {"ConvTranspose", kLayerTraits, inferConvTranspose,
                                                evaluateConvTranspose, nullptr, convTransposeMultiplyAdds}),
      {"DeformConv", kLayerTraits, inferConv, evaluateDeformConv, nullptr, convMultiplyAdds},
      clash::checkedBy(clash::inQLinearConv, {"QLinearConv", kQuantizedLayerTraits, inferQLinearConv,
                                              evaluateQLinearConv, nullptr, convMultiplyAdds}),
  });
  return kOps;
}

}  // namespace netlathe::onnx
