// ONNX Runtime has a faster product for a single query, which its attention uses only without a scale.

#include <cmath>
#include <optional>
#include <utility>

#include "passes/onnx/attention/heads.h"
#include "passes/onnx/attention/lowerings.h"

namespace netlathe::onnx {
namespace {

/// Of a decoder's attention in single precision, if its queries can take it.
std::optional<double> movableScale(const Node& attention, const Patch& patch) {
  const Value* queries = attention.input(0);
  const Value* keys = attention.input(1);
  const float scale = attention.floatAttribute("scale", 1);
  const bool addsBias = !attention.is("Attention") && attention.input(3);
  if (!queries || !keys || queries->element() != ElementType::Float32 || !std::isnormal(scale) || scale < 0 ||
      scale >= 1 || addsBias || !isDecoder(patch)) {
    return std::nullopt;
  }
  // Grouped heads that are folded into rows are never a single query.
  const bool isFolded = queries->rank() == 3 && keys->rank() == 3 && (*queries->shape())[1] != (*keys->shape())[1];
  return isFolded ? std::nullopt : std::optional<double>(scale);
}

Value* scaledBy(Patch& patch, Value* x, double scale) {
  return patch.op("Mul", {x, patch.scalar(x->element(), scale)});
}

bool replaceQueries(const Node& attention, Patch& patch, Value* scaled) {
  Values operands = attention.inputList();
  operands[0] = scaled;
  patch.allowMoreNodes();
  return patch.replace(
      attention, patch.rebuild(attention, std::move(operands), withAttribute(attention.attributes, "scale", 1.0F)));
}

}  // namespace

// Weights that took the scale would be much smaller than those of the keys beside them, and quantize worse.
bool scaleRotaryTables(const Node& node, Patch& patch) {
  const auto scale = movableScale(node, patch);
  const Node* rotation = scale && node.input(0)->hasOneUse() ? node.input(0)->producer() : nullptr;
  if (!isRotation(rotation) || rotation->intAttribute("rotary_embedding_dim", 0) != 0) return false;
  const size_t first = rotation->op().isStandard ? 1 : 2;
  const Value* cos = rotation->input(first);
  const Value* sin = rotation->input(first + 1);
  // A stored table has a row for every position there could be.
  if (!cos || !sin || !cos->producer() || !sin->producer()) return false;
  Values operands = rotation->inputList();
  for (const size_t table : {first, first + 1}) operands[table] = scaledBy(patch, operands[table], *scale);
  return replaceQueries(node, patch, patch.rebuild(*rotation, std::move(operands))->output());
}

bool scaleQueries(const Node& node, Patch& patch) {
  const auto scale = movableScale(node, patch);
  return scale && replaceQueries(node, patch, scaledBy(patch, node.input(0), *scale));
}

}  // namespace netlathe::onnx
