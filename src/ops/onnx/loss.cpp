#include <array>
#include <cstdint>
#include <optional>
#include <string_view>
#include <utility>

#include "ops/onnx/families.h"
#include "ops/onnx/layer_support.h"
#include "ops/onnx/shape_rules.h"

namespace netlathe::onnx {
namespace {

std::string_view lossReduction(const Node& node) { return node.stringAttribute("reduction", "mean"); }

void inferLoss(InferContext& context) {
  const bool keepsEach = lossReduction(context.node()) == "none";
  context.setTensor(0, context.element(0), keepsEach ? shapeOfInput(context, 1) : Dims{});
  context.setTensor(1, context.element(0), shapeOfInput(context, 0));
}

/// [batch, class, positions...]
Reals classScores(EvalContext& context) {
  Reals scores = realOperand(context, 0);
  Ints samples = scores.dims;
  if (samples.size() > 1) samples.erase(samples.begin() + 1);
  if (scores.rank() < 2 || context.input(1).dims() != samples) decline("the labels do not fit the scores");
  return scores;
}

void setLossFromLogs(EvalContext& context, const Reals& logs) {
  const int64_t classes = logs.dims[1];
  const int64_t positions = logs.countFrom(2);
  const Reals weights = realOperandOfShape(context, 2, {classes}, 1);
  const auto* ignored = context.node().attributeAs<int64_t>("ignore_index");
  const Ints labels = context.input(1).toInts();
  Reals losses(context.input(1).dims());
  double totalLoss = 0;
  double totalWeight = 0;
  for (int64_t sample = 0; sample < losses.count(); ++sample) {
    const int64_t label = labels[static_cast<size_t>(sample)];
    if (ignored && label == *ignored) continue;
    if (label < 0 || label >= classes) decline("label ", label, " is out of range");
    losses[sample] =
        -weights[label] * logs[(((sample / positions * classes) + label) * positions) + (sample % positions)];
    totalLoss += losses[sample];
    totalWeight += weights[label];
  }
  const std::string_view reduction = lossReduction(context.node());
  if (reduction == "sum") {
    losses = Reals({}, totalLoss);
  } else if (reduction == "mean" && totalWeight != 0) {
    losses = Reals({}, totalLoss / totalWeight);
  } else if (reduction != "none") {
    decline("reduction ", quote(reduction), " has no value here");
  }
  setRealOutput(context, 0, losses);
}

void evaluateLikelihoodLoss(EvalContext& context) { setLossFromLogs(context, classScores(context)); }

void evaluateCrossEntropyLoss(EvalContext& context) {
  Reals scores = classScores(context);
  declineUnlessFinite(scores);
  Ints rows = scores.dims;
  rows[1] = 1;
  const Reals logs = logSoftmax(std::move(scores), rows);
  setLossFromLogs(context, logs);
  setRealOutput(context, 1, logs);
}

}  // namespace

OpDefs lossOps() {
  static constexpr auto kOps = std::to_array<OpDef>({
      {"NegativeLogLikelihoodLoss", kLayerTraits, inferLoss, evaluateLikelihoodLoss},
      {"SoftmaxCrossEntropyLoss", kLayerTraits, inferLoss, evaluateCrossEntropyLoss},
  });
  return kOps;
}

}  // namespace netlathe::onnx
