#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <optional>
#include <utility>

#include "kernels/math.h"
#include "kernels/sliding_window.h"
#include "kernels/strides.h"
#include "ops/onnx/clashes.h"
#include "ops/onnx/families.h"
#include "ops/onnx/layer_support.h"
#include "ops/onnx/shape_rules.h"

namespace netlathe::onnx {
namespace {

constexpr float kDefaultNormEpsilon = 1e-5F;

size_t normalizedAxis(const Reals& x, int64_t axis) {
  const std::optional<size_t> index = checkedAxis(axis, x.rank());
  if (!index) decline("axis ", axis, " is out of range");
  return *index;
}

Ints collapsedAt(const Reals& x, int64_t axis) {
  Ints dims = x.dims;
  dims[normalizedAxis(x, axis)] = 1;
  return dims;
}

Ints collapsedFrom(const Reals& x, int64_t axis) {
  Ints dims = x.dims;
  dims.resize(normalizedAxis(x, axis));
  dims.resize(x.rank(), 1);
  return dims;
}

Reals inverseDeviation(const Node& node, Reals variance) {
  const double epsilon = node.floatAttribute("epsilon", kDefaultNormEpsilon);
  for (double& value : variance.values) value = 1 / std::sqrt(value + epsilon);
  return variance;
}

struct NormMoments {
  Reals mean;
  Reals variance;
};

/// Gives `x` mean 0 and variance 1 over the axes whose size in `kept` is 1, and returns what they were.
NormMoments standardize(const Node& node, Reals& x, const Ints& kept) {
  Reals mean = meanTo(x, kept);
  x -= mean;
  Reals variance = meanSquareTo(x, kept);
  x *= inverseDeviation(node, variance);
  return {std::move(mean), std::move(variance)};
}

Reals channelledOperand(EvalContext& context) {
  Reals x = realOperand(context, 0);
  if (x.rank() < 2) decline("the operand has no channel axis");
  return x;
}

/// Before version 9, BatchNormalization may have a parameter for each position as well.
Reals channelParameter(EvalContext& context, size_t index, const Reals& x) {
  if (context.node().intAttribute("spatial", 1) == 0) {
    return realOperandOfShape(context, index, Ints(x.dims.begin() + 1, x.dims.end()));
  }
  return perChannel(realOperandOfShape(context, index, {x.dims[1]}), x.rank());
}

void finishChannelNorm(EvalContext& context, Reals& x) {
  x *= channelParameter(context, 1, x);
  x += channelParameter(context, 2, x);
  setRealOutput(context, 0, x);
}

/// Before version 14, asking for more results is what selects training. Runtimes then update the statistics in place.
bool isTrainingBatchNorm(const Node& node) {
  return node.version() >= 14 ? node.intAttribute("training_mode", 0) != 0 : node.outputs().size() > 1;
}

void inferBatchNorm(InferContext& context) {
  inferSameAsInput(context);
  for (size_t output = 1; output < context.node().outputs().size(); ++output) {
    context.setTensor(output, context.element(3), shapeOfInput(context, 3));
  }
}

void setRunningStatistic(EvalContext& context, size_t output, Reals current) {
  const double momentum = context.node().floatAttribute("momentum", 0.9F);
  current.dims = {current.count()};
  Reals running = realOperandOfShape(context, output + 2, current.dims);
  running *= momentum;
  running += current *= 1 - momentum;
  context.setOutput(output, running.toArray(context.input(output + 2).type()));
}

void evaluateBatchNorm(EvalContext& context) {
  const Node& node = context.node();
  Reals x = channelledOperand(context);
  if (!isTrainingBatchNorm(node)) {
    x -= channelParameter(context, 3, x);
    x *= inverseDeviation(node, channelParameter(context, 4, x));
  } else if (node.version() >= 14) {
    Ints kept(x.rank(), 1);
    kept[1] = x.dims[1];
    NormMoments moments = standardize(node, x, kept);
    setRunningStatistic(context, 1, std::move(moments.mean));
    setRunningStatistic(context, 2, std::move(moments.variance));
  } else {
    decline("runtimes disagree on the saved statistics of training");
  }
  finishChannelNorm(context, x);
}

void evaluateInstanceNorm(EvalContext& context) {
  Reals x = channelledOperand(context);
  standardize(context.node(), x, collapsedFrom(x, 2));
  finishChannelNorm(context, x);
}

void evaluateGroupNorm(EvalContext& context) {
  Reals x = channelledOperand(context);
  const int64_t groups = context.node().intAttribute("num_groups", 0);
  if (groups < 1 || x.count() == 0 || x.dims[1] % groups != 0) decline("num_groups does not divide the channels");
  const Ints dims = std::exchange(x.dims, {x.dims[0], groups, x.countFrom(1) / groups});
  standardize(context.node(), x, collapsedFrom(x, 2));
  x.dims = dims;
  finishChannelNorm(context, x);
}

ElementType stashType(const Node& node) { return elementAttribute(node, "stash_type", ElementType::Float32); }

std::optional<Dims> layerStatisticsShape(const InferContext& context, int64_t axis) {
  std::optional<Dims> dims = shapeOfInput(context, 0);
  const size_t rank = dims ? dims->size() : 0;
  const std::optional<size_t> first = checkedAxis(axis, rank);
  if (!dims || !first) return std::nullopt;
  dims->resize(*first);
  dims->resize(rank, 1);
  return dims;
}

void inferLayerNorm(InferContext& context) {
  inferSameAsInput(context);
  const std::optional<Dims> dims = layerStatisticsShape(context, context.node().intAttribute("axis", -1));
  context.setTensor(1, stashType(context.node()), dims);
  context.setTensor(2, stashType(context.node()), dims);
}

void evaluateLayerNorm(EvalContext& context) {
  const Node& node = context.node();
  Reals x = realOperand(context, 0);
  const NormMoments moments = standardize(node, x, collapsedFrom(x, node.intAttribute("axis", -1)));
  x *= realOperand(context, 1);
  if (context.datum(2)) x += realOperand(context, 2);
  setRealOutput(context, 0, x);
  if (node.output(1)) context.setOutput(1, moments.mean.toArray(stashType(node)));
  if (node.output(2)) context.setOutput(2, inverseDeviation(node, moments.variance).toArray(stashType(node)));
}

void inferRmsNorm(InferContext& context) { context.setTensor(0, context.element(1), shapeOfInput(context, 0)); }

void evaluateRmsNorm(EvalContext& context) {
  Reals x = realOperand(context, 0);
  x *= inverseDeviation(context.node(), meanSquareTo(x, collapsedFrom(x, context.node().intAttribute("axis", -1))));
  x *= realOperand(context, 1);
  context.setOutput(0, x.toArray(context.input(1).type()));
}

void evaluateMeanVarianceNorm(EvalContext& context) {
  Reals x = realOperand(context, 0);
  const Ints axes = context.node().intsAttribute("axes", {0, 2, 3});
  Ints kept = axes.empty() ? Ints(x.rank(), 1) : x.dims;
  for (const int64_t axis : axes) kept[normalizedAxis(x, axis)] = 1;
  x -= meanTo(x, kept);
  Reals deviation = meanSquareTo(x, kept);
  if (context.node().version() < 29 && std::ranges::count(deviation.values, 0.0) > 0) {
    decline("runtimes disagree on a variance of zero");
  }
  const double epsilon = context.node().floatAttribute("epsilon", 1e-9F);
  for (double& value : deviation.values) value = std::sqrt(value) + epsilon;
  setRealOutput(context, 0, x /= deviation);
}

void evaluateLpNorm(EvalContext& context) {
  Reals x = realOperand(context, 0);
  declineUnlessFinite(x);
  const Ints kept = collapsedAt(x, context.node().intAttribute("axis", -1));
  const int64_t order = context.node().intAttribute("p", 2);
  if (order != 1 && order != 2) decline("p is neither 1 nor 2");
  const RealOperation divideUnlessZero = [](double value, double by) { return by == 0 ? 0 : value / by; };
  // Scaling by the largest magnitude first keeps the squares in range.
  combineInto(x, foldedTo(x, kept, 0, [](double a, double b) { return std::max(a, std::abs(b)); }), divideUnlessZero);
  Reals norms = order == 1 ? foldedTo(x, kept, 0, [](double sum, double value) { return sum + std::abs(value); })
                           : foldedTo(x, kept, 0, [](double sum, double value) { return sum + (value * value); });
  if (order == 2) {
    for (double& norm : norms.values) norm = std::sqrt(norm);
  }
  combineInto(x, norms, divideUnlessZero);
  setRealOutput(context, 0, x);
}

void evaluateLrn(EvalContext& context) {
  const Node& node = context.node();
  Reals x = channelledOperand(context);
  const int64_t size = node.intAttribute("size", 0);
  if (size < 1 || x.count() == 0) decline("the window is empty");
  spendOnLoops(context, {x.count() + kStepsPerTap, size});
  // The channels become a spatial axis, along which a window sums the squares.
  Reals squares = reshaped(x, {x.dims[0], 1, x.dims[1], x.countFrom(2)});
  for (double& value : squares.values) value *= value;
  Reals sums(squares.dims);
  poolSums(squares, {{size, 1}, {1, 1}, {1, 1}, {(size - 1) / 2, 0, size / 2, 0}}, sums);
  const double factor = node.floatAttribute("alpha", 1e-4F) / static_cast<double>(size);
  const double bias = node.floatAttribute("bias", 1);
  const double exponent = node.floatAttribute("beta", 0.75F);
  for (int64_t index = 0; index < x.count(); ++index) x[index] /= math::pow(bias + (factor * sums[index]), exponent);
  setRealOutput(context, 0, x);
}

/// Before version 13, the axis and all that follow it count as one.
Ints softmaxRows(const Node& node, const Reals& x) {
  return node.version() >= 13 ? collapsedAt(x, node.intAttribute("axis", -1))
                              : collapsedFrom(x, node.intAttribute("axis", 1));
}

/// Declines rows with a NaN, with +inf, or with nothing but -inf.
Reals checkedRowMaxima(const Reals& x, const Ints& rows) {
  Reals maxima = foldedTo(x, rows, -math::kInfinity, [](double a, double b) { return a > b || std::isnan(a) ? a : b; });
  if (x.count() > 0) declineUnlessFinite(maxima);
  return maxima;
}

void evaluateSoftmax(EvalContext& context) {
  const Reals x = realOperand(context, 0);
  const Ints rows = softmaxRows(context.node(), x);
  checkedRowMaxima(x, rows);
  const bool takesLog = context.node().op().type == "LogSoftmax";
  setRealOutput(context, 0, takesLog ? logSoftmax(x, rows) : softmax(x, rows));
}

void evaluateHardmax(EvalContext& context) {
  Reals x = realOperand(context, 0);
  Reals maxima = checkedRowMaxima(x, softmaxRows(context.node(), x));
  for (StrideWalker walk(x.dims, {broadcastStrides(maxima.dims, x.rank())}); !walk.done(); walk.next()) {
    const bool wins = x[walk.index()] == maxima[walk.offset()];
    x[walk.index()] = wins ? 1 : 0;
    // Only the first of equal maxima wins.
    if (wins) maxima[walk.offset()] = math::kNan;
  }
  setRealOutput(context, 0, x);
}

}  // namespace

OpDefs normalizationOps() {
  static constexpr auto kOps = std::to_array<OpDef>({
      {.name = "BatchNormalization",
       .traits = kLayerTraits,
       .infer = inferBatchNorm,
       .evaluate = evaluateBatchNorm,
       .hasEffects = isTrainingBatchNorm,
       .clash = clash::inChannelParameters},
      {"GroupNormalization", kLayerTraits, inferSameAsInput, evaluateGroupNorm},
      {"Hardmax", kPure, inferSameAsInput, evaluateHardmax},
      clash::checkedBy(clash::inChannelParameters,
                       {"InstanceNormalization", kLayerTraits, inferSameAsInput, evaluateInstanceNorm}),
      {"LRN", kLayerTraits, inferSameAsInput, evaluateLrn},
      clash::checkedBy(clash::inTrailingParameters,
                       {"LayerNormalization", kLayerTraits, inferLayerNorm, evaluateLayerNorm}),
      {"LogSoftmax", kLayerTraits, inferSameAsInput, evaluateSoftmax},
      {"LpNormalization", kLayerTraits, inferSameAsInput, evaluateLpNorm},
      {"MeanVarianceNormalization", kLayerTraits, inferSameAsInput, evaluateMeanVarianceNorm},
      clash::checkedBy(clash::inTrailingParameters, {"RMSNormalization", kLayerTraits, inferRmsNorm, evaluateRmsNorm}),
      {"Softmax", kLayerTraits, inferSameAsInput, evaluateSoftmax},
  });
  return kOps;
}

}  // namespace netlathe::onnx
