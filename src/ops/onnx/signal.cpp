#include <array>
#include <cstdint>
#include <numbers>
#include <optional>
#include <utility>

#include "kernels/fourier.h"
#include "kernels/math.h"
#include "kernels/strides.h"
#include "ops/onnx/families.h"
#include "ops/onnx/layer_support.h"
#include "ops/onnx/operands.h"

namespace netlathe::onnx {
namespace {

ElementType signalOutputType(const Node& node) {
  return elementAttribute(node, "output_datatype", ElementType::Float32);
}

/// A length that an operand states; unknown if it cannot be one.
Dim statedLength(const Operands& operands, size_t index) {
  const Dim length = operands.entry(index);
  return provablyAtMost(length, -1) ? Dim::unknown() : length;
}

Dim oneSidedBins(Dim length) { return floorDivide(length, 2) + 1; }

void inferTaper(InferContext& context) {
  context.setTensor(0, signalOutputType(context.node()), Dims{statedLength(Operands(context.node()), 0)});
}

void evaluateCosineTaper(EvalContext& context, double constant, double first, double second) {
  const ElementType type = signalOutputType(context.node());
  Reals y = realResult(context, resultSizes(Dims{statedLength(Operands(context), 0)}));
  const int64_t period = y.count() - int64_t{context.node().intAttribute("periodic", 1) == 0};
  if (period < 1 || !isFloat(type)) decline("runtimes disagree on this window");
  for (int64_t index = 0; index < y.count(); ++index) {
    const double angle = 2 * std::numbers::pi * static_cast<double>(index) / static_cast<double>(period);
    y[index] = constant - (first * math::cos(angle)) + (second * math::cos(2 * angle));
  }
  context.setOutput(0, y.toArray(type));
}

void evaluateHannWindow(EvalContext& context) { evaluateCosineTaper(context, 0.5, 0.5, 0); }
void evaluateBlackmanWindow(EvalContext& context) { evaluateCosineTaper(context, 0.42, 0.5, 0.08); }

void evaluateHammingWindow(EvalContext& context) {
  const Node& node = context.node();
  if (node.version() < 29) {
    evaluateCosineTaper(context, 25.0 / 46, 21.0 / 46, 0);
  } else {
    evaluateCosineTaper(context, node.floatAttribute("alpha", 0.54F), node.floatAttribute("beta", 0.46F), 0);
  }
}

void inferMelWeightMatrix(InferContext& context) {
  const Operands operands(context.node());
  context.setTensor(0, signalOutputType(context.node()),
                    Dims{oneSidedBins(statedLength(operands, 1)), statedLength(operands, 0)});
}

struct DftPlan {
  size_t axis;
  Dim length;
  Dims result;
  bool isInverse;
  /// The operand is half of a spectrum whose signal is real.
  bool restoresReal;
};

std::optional<DftPlan> planDft(const Operands& operands) {
  const Node& node = operands.node();
  std::optional<Dims> dims = operands.shape(0);
  Dim stated = node.version() < 20 ? node.intAttribute("axis", 1) : -2;
  if (operands.has(2)) stated = operands.entry(2);
  if (!dims || !stated.isNumber()) return std::nullopt;
  const std::optional<size_t> axis = checkedAxis(stated.number(), dims->size());
  if (!axis || *axis + 1 == dims->size()) return std::nullopt;
  const bool isInverse = node.intAttribute("inverse", 0) != 0;
  const bool isOneSided = node.intAttribute("onesided", 0) != 0;
  const bool restoresReal = isInverse && isOneSided;
  Dim& size = (*dims)[*axis];
  Dim length = restoresReal ? maximum(2 * (size - 1), 0) : size;
  if (operands.has(1)) length = statedLength(operands, 1);
  size = isOneSided && !isInverse ? oneSidedBins(length) : length;
  dims->back() = restoresReal ? 1 : 2;
  return DftPlan{*axis, length, std::move(*dims), isInverse, restoresReal};
}

void inferDft(InferContext& context) {
  const std::optional<DftPlan> plan = planDft(Operands(context.node()));
  std::optional<Dims> dims;
  if (plan) {
    dims = plan->result;
  } else if (context.shape(0)) {
    dims = Dims(context.shape(0)->size(), Dim::unknown());
  }
  context.setTensor(0, context.element(0), std::move(dims));
}

Reals signalOperand(EvalContext& context) {
  Reals x = realOperand(context, 0);
  if (x.rank() < 2 || x.count() == 0 || x.dims.back() > 2) decline("the operand is not a signal");
  return x;
}

void transformInto(EvalContext& context, const Reals& x, size_t axis, int64_t length, bool isInverse, Reals& y) {
  if (length < 1) decline("the transform has no points");
  spendOnLoops(context, {y.count(), length, 2});
  fourierTransform(x, axis, length, isInverse, y);
}

void evaluateDft(EvalContext& context) {
  Reals x = signalOperand(context);
  const std::optional<DftPlan> plan = planDft(Operands(context));
  if (!plan) decline("the axis is out of range");
  Reals y = realResult(context, resultSizes(plan->result));
  const int64_t length = plan->length.number();
  if (plan->restoresReal) {
    if (oneSidedBins(length) != x.dims[plan->axis]) decline("runtimes disagree on cutting or padding half a spectrum");
    // Each frequency between the lowest and the highest also stands for its mirror image.
    for (StrideWalker walk(x.dims, {}); !walk.done(); walk.next()) {
      const int64_t twice = 2 * walk.position()[plan->axis];
      if (twice > 0 && twice < length) x[walk.index()] *= 2;
    }
  }
  transformInto(context, x, plan->axis, length, plan->isInverse, y);
  setRealOutput(context, 0, y);
}

Dim operandSize(const Operands& operands, size_t index, size_t axis) {
  const std::optional<Dims> dims = operands.shape(index);
  return dims && axis < dims->size() ? (*dims)[axis] : Dim::unknown();
}

Dim stftFrameLength(const Operands& operands) {
  const Dim stated = operands.has(3) ? statedLength(operands, 3) : Dim::unknown();
  if (operands.has(2)) return moreTelling(stated, operandSize(operands, 2, 0));
  return operands.has(3) ? stated : operandSize(operands, 0, 1);
}

Dims stftShape(const Operands& operands) {
  const Dim length = stftFrameLength(operands);
  const Dim step = statedLength(operands, 1);
  const Dim slack = operandSize(operands, 0, 1) - length;
  const Dim frames = step == 0 || provablyAtMost(slack, -1) ? Dim::unknown() : floorDivide(slack, step) + 1;
  const bool isOneSided = operands.node().intAttribute("onesided", 1) != 0;
  return {operandSize(operands, 0, 0), frames, isOneSided ? oneSidedBins(length) : length, 2};
}

void inferStft(InferContext& context) { context.setTensor(0, context.element(0), stftShape(Operands(context.node()))); }

void evaluateStft(EvalContext& context) {
  const Operands operands(context);
  const Reals x = signalOperand(context);
  if (x.rank() != 3) decline("the signal does not have 3 axes");
  Reals y = realResult(context, resultSizes(stftShape(operands)));
  const int64_t length = stftFrameLength(operands).number();
  const int64_t step = y.dims[1] > 1 ? operands.entry(1).number() : 0;
  const Reals window = realOperandOfShape(context, 2, {length}, 1);
  Reals frames = realResult(context, {x.dims[0], y.dims[1], length, x.dims[2]});
  for (StrideWalker walk(frames.dims, {{x.countFrom(1), step * x.dims[2], x.dims[2], 1}}); !walk.done(); walk.next()) {
    frames[walk.index()] = x[walk.offset()] * window[walk.position()[2]];
  }
  transformInto(context, frames, 2, length, false, y);
  setRealOutput(context, 0, y);
}

}  // namespace

OpDefs signalOps() {
  static constexpr auto kOps = std::to_array<OpDef>({
      {"BlackmanWindow", kLayerTraits, inferTaper, evaluateBlackmanWindow},
      {"DFT", kLayerTraits, inferDft, evaluateDft},
      {"HammingWindow", kLayerTraits, inferTaper, evaluateHammingWindow},
      {"HannWindow", kLayerTraits, inferTaper, evaluateHannWindow},
      {"MelWeightMatrix", kLayerTraits, inferMelWeightMatrix},
      {"STFT", kLayerTraits, inferStft, evaluateStft},
  });
  return kOps;
}

}  // namespace netlathe::onnx
