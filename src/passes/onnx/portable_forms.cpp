// Forms that compute the same and are no smaller, but that more runtimes and tools take.

#include <algorithm>
#include <array>
#include <memory>
#include <optional>
#include <utility>

#include "ir/traversal.h"
#include "passes/passes.h"
#include "passes/unfolded_forms.h"
#include "rewrite/patch.h"

namespace netlathe {
namespace onnx {
namespace {

bool unsqueezeAsReshape(const Node& node, Patch& patch) {
  const auto sizes = node.output()->type.staticShape();
  const auto rank = node.input(0)->rank();
  if (!sizes || !rank || sizes->size() < *rank + 2 || std::ranges::count(*sizes, 0) > 0) return false;
  return patch.replace(node.output(), patch.op("Reshape", {node.input(0), patch.ints(*sizes)}));
}

struct SubgraphCensus {
  std::optional<bool> isFlat;
};

/// OpenCV reads no Boolean tensor. It reads no subgraph either, so a model with one has nothing to gain.
bool castBooleanConstant(const Node& node, Patch& patch) {
  const auto isBoolean = [](const Value* operand) {
    return operand && operand->constant() && operand->element() == ElementType::Bool && !operand->isOutput();
  };
  const auto found = std::ranges::find_if(node.inputs(), isBoolean);
  if (found == node.inputs().end() || !node.has(kBroadcasting) || !meetsComputedValue(**found)) return false;
  std::optional<bool>& isFlat = patch.remembered<SubgraphCensus>().isFlat;
  if (!isFlat) isFlat = allGraphs(patch.model()).size() == 1;
  if (!*isFlat) return false;
  // The two types store 0 and 1 alike.
  auto bytes = std::make_shared<Tensor>(*(*found)->tensor);
  bytes->type = ElementType::Int8;
  patch.allowMoreNodes();
  const Attributes toBoolean{{"to", static_cast<int64_t>(ElementType::Bool)}};
  return patch.replace(*found, patch.op("Cast", {patch.constant(std::move(bytes))}, toBoolean));
}

/// A static quantizer scales a bias by its layer's operands, and reuses the first layer's result for the others.
bool copySharedBias(const Node& node, Patch& patch) {
  const Value* weight = node.input(1);
  const Value* bias = node.input(2);
  if (!bias || !bias->constant() || bias->hasOneUse() || bias->rank() > 1 || !weight->constant() ||
      !weight->hasOneUse()) {
    return false;
  }
  patch.allowMoreData(bias->tensor->byteSize());
  return patch.replace(node, patch.rebuildWith(node, 2, patch.constant(bias->tensor)));
}

constexpr std::array kPortableFormRules{
    Rule{"unsqueeze-as-reshape", Exactness::Exact,
         "An Unsqueeze of several axes, which OpenCV refuses, is a Reshape if the sizes are known", "Unsqueeze",
         unsqueezeAsReshape},
    Rule{"boolean-as-cast", Exactness::Exact,
         "A Boolean constant, which OpenCV refuses, is a Cast of the same bytes; it adds a node", "",
         castBooleanConstant},
    Rule{"own-bias", Exactness::Exact,
         "A layer with a weight of its own gets a bias of its own, as static quantizers need",
         "Conv ConvTranspose Gemm", copySharedBias},
};

}  // namespace
}  // namespace onnx

constinit const Pass kPortableFormsPass{.name = "portable-forms",
                                        .summary = "Writes the forms that the most runtimes and tools take",
                                        .rules = onnx::kPortableFormRules,
                                        .dialect = "onnx"};

}  // namespace netlathe
