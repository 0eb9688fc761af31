#include "ops/onnx/linear_attention.h"

#include <cmath>
#include <cstdint>
#include <string_view>
#include <utility>
#include <vector>

#include "kernels/linear_algebra.h"
#include "kernels/math.h"
#include "ops/onnx/layer_support.h"

namespace netlathe::onnx {
namespace {

struct LinearHeads {
  Dim queries;
  Dim keys;
  Dim states;
  Dim outputs;
};

LinearHeads linearHeadsOf(const Node& node) {
  const Dim queries = countAttribute(node, "q_num_heads");
  const Dim keys = countAttribute(node, "kv_num_heads");
  if (node.intAttribute("v_num_heads", 0) == 0) return {queries, keys, keys, queries};
  const Dim values = countAttribute(node, "v_num_heads");
  return {queries, keys, values, values};
}

/// [batch, heads, key width, value width]
Dims linearStateShape(const Node& node) {
  const LinearHeads heads = linearHeadsOf(node);
  return {sizeAlong(node.input(0), 0), heads.states, floorDivide(sizeAlong(node.input(0), 2), heads.queries),
          floorDivide(sizeAlong(node.input(2), 2), heads.states)};
}

/// From [batch, length, heads * width] to [length, batch, wanted, width], where neighbours repeat a head.
Reals headsByToken(EvalContext& context, size_t index, int64_t heads, int64_t wanted) {
  const Reals x = realOperandOfRank(context, index, 3);
  const Ints& query = context.input(0).dims();
  if (x.dims[0] != query[0] || x.dims[1] != query[1] || x.dims[2] % heads != 0 || wanted % heads != 0) {
    decline("operand ", index, " does not split into heads");
  }
  const int64_t width = x.dims[2] / heads;
  Reals y = realResult(context, {x.dims[0], x.dims[1], heads, wanted / heads, width});
  y += reshaped(x, {x.dims[0], x.dims[1], heads, 1, width});
  return permuted(reshaped(std::move(y), {x.dims[0], x.dims[1], wanted, width}), {1, 0, 2, 3});
}

/// One token's vectors, as a matrix of `rows` rows for each batch and state head.
Reals tokenMatrices(const Reals& x, int64_t token, const Reals& state, int64_t rows) {
  return reshaped(section(x, 0, token, 1), {state.dims[0], state.dims[1], rows, x.dims[3]});
}

}  // namespace

void inferLinearAttention(InferContext& context) {
  const Dim length = sizeAlong(context.input(0), 1);
  const ElementType stateType = context.element(context.input(3) ? 3 : 0);
  Dims state = linearStateShape(context.node());
  context.setTensor(0, context.element(0), Dims{state[0], length, linearHeadsOf(context.node()).outputs * state[3]});
  context.setTensor(1, stateType, state);
  state.insert(state.begin() + 1, length);
  context.setTensor(2, stateType, std::move(state));
}

/// Each token updates each state and reads it for each output head. The delta rule reads it once more.
Dim linearAttentionMultiplyAdds(const Node& node) {
  const LinearHeads heads = linearHeadsOf(node);
  const Dims state = linearStateShape(node);
  const Dim passes = heads.states * (node.input(5) ? 2 : 1) + heads.outputs;
  return state[0] * sizeAlong(node.input(0), 1) * passes * state[2] * state[3];
}

void evaluateLinearAttention(EvalContext& context) {
  const Node& node = context.node();
  const std::string_view rule = node.stringAttribute("update_rule", "gated_delta");
  const bool decays = rule == "gated" || rule == "gated_delta";
  const bool corrects = rule == "delta" || rule == "gated_delta";
  if ((!decays && !corrects && rule != "linear") || decays != (context.datum(4) != nullptr) ||
      corrects != (context.datum(5) != nullptr)) {
    decline("the operands do not fit update_rule");
  }
  const LinearHeads counts = linearHeadsOf(node);
  if (!toNumbers(Dims{counts.queries, counts.keys, counts.states})) decline("a number of heads is not positive");
  const int64_t heads = counts.states.number();
  const int64_t outputHeads = counts.outputs.number();
  const Reals queries = headsByToken(context, 0, counts.queries.number(), outputHeads);
  const Reals keys = headsByToken(context, 1, counts.keys.number(), heads);
  const Reals values = headsByToken(context, 2, heads, heads);
  Reals gates = decays ? headsByToken(context, 4, heads, heads) : Reals(Ints{});
  for (double& gate : gates.values) gate = math::exp(gate);
  const bool sharesRate = corrects && context.input(5).rank() == 3 && context.input(5).dims()[2] == 1;
  const Reals rates = corrects ? headsByToken(context, 5, sharesRate ? 1 : heads, heads) : Reals(Ints{});

  const int64_t length = queries.dims[0];
  const int64_t batch = queries.dims[1];
  const Ints stateDims{batch, heads, keys.dims[3], values.dims[3]};
  reserveResult(context, stateDims);
  Reals state = realOperandOfShape(context, 3, stateDims);
  spendOnLoops(context, {length, batch, outputHeads, stateDims[2], stateDims[3], 3});
  Reals y = realResult(context, {length, batch, outputHeads * stateDims[3]});
  Reals states = realResult(context, {node.output(2) ? length : 0, batch, heads, stateDims[2], stateDims[3]});
  y.values.clear();
  states.values.clear();
  for (int64_t token = 0; token < length; ++token) {
    if (decays) state *= transposedMatrices(tokenMatrices(gates, token, state, 1));
    const Reals key = tokenMatrices(keys, token, state, 1);
    Reals update = tokenMatrices(values, token, state, 1);
    if (corrects) {
      update -= matrixProduct(key, state);
      update *= tokenMatrices(rates, token, state, 1);
    }
    state += matrixProduct(transposedMatrices(key), update);
    const Reals read = matrixProduct(tokenMatrices(queries, token, state, outputHeads / heads), state);
    y.values.insert(y.values.end(), read.values.begin(), read.values.end());
    if (node.output(2)) states.values.insert(states.values.end(), state.values.begin(), state.values.end());
  }
  const float scale = node.floatAttribute("scale", 0);
  y *= scale != 0 ? scale : 1 / std::sqrt(stateDims[2]);
  const ElementType stateType = context.input(context.datum(3) ? 3 : 0).type();
  setRealOutput(context, 0, permuted(y, {1, 0, 2}));
  context.setOutput(1, state.toArray(stateType));
  context.setOutput(2, permuted(states, {1, 0, 2, 3, 4}).toArray(stateType));
}

}  // namespace netlathe::onnx
