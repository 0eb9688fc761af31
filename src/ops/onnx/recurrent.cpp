#include "ops/onnx/recurrent.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "kernels/linear_algebra.h"
#include "kernels/math.h"
#include "ops/onnx/clashes.h"
#include "ops/onnx/families.h"
#include "ops/onnx/layer_support.h"

namespace netlathe::onnx {
namespace {

bool isBatchFirst(const Node& node) { return node.intAttribute("layout", 0) != 0; }
int64_t directionCount(const Node& node) { return node.stringAttribute("direction", "") == "bidirectional" ? 2 : 1; }

using GateFunction = double (*)(double);

GateFunction gateFunctionNamed(std::string_view name) {
  if (name == "Sigmoid") return math::sigmoid;
  if (name == "Tanh") return math::tanh;
  if (name != "Relu") decline("activation ", quote(name), " has no kernel");
  return [](double x) { return std::max(x, 0.0); };
}

/// The parameters of one direction. Weights are transposed, and each tensor has the gates side by side in its rows.
struct RecurrentCell {
  int64_t hidden;
  Reals inputWeights;
  Reals stateWeights;
  Reals inputBias;
  Reals stateBias;
  Reals peepholes;
  std::vector<GateFunction> activations;
  bool resetsAfterProduct;

  Reals gate(const Reals& all, int64_t index) const { return section(all, 1, index * hidden, hidden); }
  Reals activated(size_t which, Reals x) const {
    for (double& value : x.values) value = activations[which](value);
    return x;
  }
  Reals fromState(const Reals& state) const {
    Reals sums = matrixProduct(state, stateWeights);
    return sums += stateBias;
  }
};

/// One row each.
struct RecurrentState {
  Reals hidden;
  Reals memory;
};

void stepRnn(const RecurrentCell& cell, Reals sums, RecurrentState& state) {
  state.hidden = cell.activated(0, sums += cell.fromState(state.hidden));
}

void stepGru(const RecurrentCell& cell, Reals sums, RecurrentState& state) {
  Reals candidate = cell.gate(sums, 2);
  const Reals fromState = cell.fromState(state.hidden);
  sums += fromState;
  const Reals update = cell.activated(0, cell.gate(sums, 0));
  Reals reset = cell.activated(0, cell.gate(sums, 1));
  candidate +=
      cell.resetsAfterProduct ? reset *= cell.gate(fromState, 2) : cell.gate(cell.fromState(reset *= state.hidden), 2);
  candidate = cell.activated(1, std::move(candidate));
  state.hidden -= candidate;
  state.hidden *= update;
  state.hidden += candidate;
}

void stepLstm(const RecurrentCell& cell, Reals sums, RecurrentState& state) {
  sums += cell.fromState(state.hidden);
  const auto opening = [&](int64_t index) {
    Reals gate = cell.gate(cell.peepholes, index);
    gate *= state.memory;
    return cell.activated(0, gate += cell.gate(sums, index));
  };
  Reals incoming = opening(0);
  incoming *= cell.activated(1, cell.gate(sums, 3));
  state.memory *= opening(2);
  state.memory += incoming;
  state.hidden = opening(1);
  state.hidden *= cell.activated(2, state.memory);
}

struct RecurrentKind {
  int64_t gates;
  Strings defaultActivations;
  void (*step)(const RecurrentCell&, Reals, RecurrentState&);
};

RecurrentCell recurrentCellOf(EvalContext& context, const RecurrentKind& kind, int64_t direction, int64_t hidden) {
  const Node& node = context.node();
  const int64_t directions = directionCount(node);
  const int64_t width = kind.gates * hidden;
  const auto weights = [&](size_t index, int64_t depth) {
    const Reals all = realOperandOfShape(context, index, {directions, width, depth});
    return transposedMatrices(reshaped(section(all, 0, direction, 1), {width, depth}));
  };
  const Reals bias = section(realOperandOfShape(context, 3, {directions, 2 * width}), 0, direction, 1);
  const auto* named = node.attributeAs<Strings>("activations");
  const size_t count = kind.defaultActivations.size();
  const size_t first = named ? static_cast<size_t>(direction) * count : 0;
  const Strings& names = named ? *named : kind.defaultActivations;
  if (names.size() < first + count) decline("it lists too few activations");
  std::vector<GateFunction> activations;
  for (const std::string& name : std::span(names).subspan(first, count)) activations.push_back(gateFunctionNamed(name));
  return {hidden,
          weights(1, context.input(0).dims()[2]),
          weights(2, hidden),
          section(bias, 1, 0, width),
          section(bias, 1, width, width),
          section(realOperandOfShape(context, 7, {directions, 3 * hidden}), 0, direction, 1),
          std::move(activations),
          node.intAttribute("linear_before_reset", 0) != 0};
}

/// Between the node's layout and the one whose axis 1 is the batch.
Reals withBatchSecond(const Node& node, Reals x) { return isBatchFirst(node) ? permuted(x, {1, 0, 2}) : std::move(x); }

Reals rowOfRecurrent(const Reals& x, int64_t row) {
  Reals result({1, x.dims.back()});
  for (int64_t column = 0; column < result.count(); ++column) result[column] = x[(row * result.count()) + column];
  return result;
}

void setRowOfRecurrent(Reals& x, int64_t row, const Reals& values) {
  for (int64_t column = 0; column < values.count(); ++column) x[(row * values.count()) + column] = values[column];
}

void evaluateRecurrent(EvalContext& context, const RecurrentKind& kind) {
  const Node& node = context.node();
  if (node.attribute("clip") || node.intAttribute("input_forget", 0) != 0) {
    decline("runtimes disagree on clip and input_forget");
  }
  const Reals x = withBatchSecond(node, realOperandOfRank(context, 0, 3));
  const int64_t steps = x.dims[0];
  const int64_t batch = x.dims[1];
  const int64_t hidden = realOperandOfRank(context, 2, 3).dims[2];
  if (x.count() == 0 || hidden == 0 || node.intAttribute("hidden_size", hidden) != hidden) decline("a size is invalid");
  const int64_t directions = directionCount(node);
  Reals y = realResult(context, {steps, directions, batch, hidden});
  spendOnLoops(context, {y.count(), kind.gates, x.dims[2] + hidden});
  const Ints stateDims = isBatchFirst(node) ? Ints{batch, directions, hidden} : Ints{directions, batch, hidden};
  Reals lastHidden = withBatchSecond(node, realOperandOfShape(context, 5, stateDims));
  Reals lastMemory = withBatchSecond(node, realOperandOfShape(context, 6, stateDims));
  const Reals lengths = realOperandOfShape(context, 4, {batch}, static_cast<double>(steps));

  for (int64_t direction = 0; direction < directions; ++direction) {
    const RecurrentCell cell = recurrentCellOf(context, kind, direction, hidden);
    const bool runsBackward = direction == 1 || node.stringAttribute("direction", "") == "reverse";
    Reals fromInput = matrixProduct(x, cell.inputWeights);
    fromInput += cell.inputBias;
    for (int64_t sample = 0; sample < batch; ++sample) {
      const auto length = static_cast<int64_t>(lengths[sample]);
      if (length < 1 || length > steps) decline("a sequence's length is out of range");
      const int64_t row = (direction * batch) + sample;
      RecurrentState state{rowOfRecurrent(lastHidden, row), rowOfRecurrent(lastMemory, row)};
      for (int64_t step = 0; step < length; ++step) {
        const int64_t time = runsBackward ? length - 1 - step : step;
        kind.step(cell, rowOfRecurrent(fromInput, (time * batch) + sample), state);
        setRowOfRecurrent(y, (time * directions * batch) + row, state.hidden);
      }
      setRowOfRecurrent(lastHidden, row, state.hidden);
      setRowOfRecurrent(lastMemory, row, state.memory);
    }
  }
  setRealOutput(context, 0, isBatchFirst(node) ? permuted(y, {2, 0, 1, 3}) : y);
  setRealOutput(context, 1, withBatchSecond(node, std::move(lastHidden)));
  setRealOutput(context, 2, withBatchSecond(node, std::move(lastMemory)));
}

void evaluateRnn(EvalContext& context) { evaluateRecurrent(context, {1, {"Tanh"}, stepRnn}); }
void evaluateGru(EvalContext& context) { evaluateRecurrent(context, {3, {"Sigmoid", "Tanh"}, stepGru}); }
void evaluateLstm(EvalContext& context) { evaluateRecurrent(context, {4, {"Sigmoid", "Tanh", "Tanh"}, stepLstm}); }

}  // namespace

void inferRecurrent(InferContext& context) {
  const Node& node = context.node();
  const bool batchFirst = isBatchFirst(node);
  const Dim steps = sizeAlong(node.input(0), batchFirst ? 1 : 0);
  const Dim batch = sizeAlong(node.input(0), batchFirst ? 0 : 1);
  for (const Value* initial : {node.input(5), node.input(6)}) {
    context.requireEqual(batch, sizeAlong(initial, batchFirst ? 0 : 1));
  }
  const Dim directions = directionCount(node);
  const Dim hidden = node.attribute("hidden_size") ? countAttribute(node, "hidden_size") : sizeAlong(node.input(2), 2);
  const Dims state = batchFirst ? Dims{batch, directions, hidden} : Dims{directions, batch, hidden};
  context.setTensor(0, context.element(0),
                    batchFirst ? Dims{batch, steps, directions, hidden} : Dims{steps, directions, batch, hidden});
  context.setTensor(1, context.element(0), state);
  context.setTensor(2, context.element(0), state);
}

Dim recurrentMultiplyAdds(const Node& node) {
  const Dim weights = sizeFrom(node.input(1)) + sizeFrom(node.input(2));
  return sizeAlong(node.input(0), 0) * sizeAlong(node.input(0), 1) * weights;
}

OpDefs recurrentOps() {
  static constexpr auto kOps = std::to_array<OpDef>({
      clash::checkedBy(clash::inGru,
                       {"GRU", kLayerTraits, inferRecurrent, evaluateGru, nullptr, recurrentMultiplyAdds}),
      clash::checkedBy(clash::inLstm,
                       {"LSTM", kLayerTraits, inferRecurrent, evaluateLstm, nullptr, recurrentMultiplyAdds}),
      clash::checkedBy(clash::inRnn,
                       {"RNN", kLayerTraits, inferRecurrent, evaluateRnn, nullptr, recurrentMultiplyAdds}),
  });
  return kOps;
}

}  // namespace netlathe::onnx
