#include "passes/unfolded_forms.h"

#include <algorithm>

namespace netlathe {

bool meetsComputedValue(const Value& value) {
  const auto isComputed = [&value](const Value* operand) {
    return operand && operand != &value && !operand->constant();
  };
  return std::ranges::any_of(value.uses(), [&](const Use& use) {
    return use.node->has(kBroadcasting) && std::ranges::any_of(use.node->inputs(), isComputed);
  });
}

bool mustStayUnfolded(const Node& node) {
  const Value* result = node.output();
  if (!result) return false;
  if (result->element() == ElementType::Bool && node.is("Cast")) {
    return node.input(0)->constant() && node.input(0)->element() == ElementType::Int8 && meetsComputedValue(*result);
  }
  // With its optimizer off, ONNX Runtime gives zeros for constant codes of blocks whose scales are computed.
  const auto waitsForScales = [](const Use& use) {
    return use.index == 1 && use.node->has(kQuantizes) && use.node->input(2) && use.node->input(2)->producedBy("Cast");
  };
  if (node.has(kReshapes) && std::ranges::any_of(result->uses(), waitsForScales)) return true;
  const auto isLoop = [](const Use& use) { return use.node->is("Loop"); };
  return result->shape() && std::ranges::count(*result->shape(), Dim(0)) > 0 &&
         std::ranges::any_of(result->uses(), isLoop);
}

}  // namespace netlathe
