#include <algorithm>
#include <array>

#include "ops/onnx/accessors.h"
#include "passes/chains.h"
#include "passes/onnx/build.h"
#include "passes/onnx/match.h"
#include "passes/passes.h"
#include "rewrite/effects.h"

namespace netlathe {
namespace {

bool bypass(const Node& node, Patch& patch) { return patch.replace(node.output(), node.input(0)); }

bool keepsShape(const Node& node) { return sameShape(node.input(0)->type, node.output()->type); }

bool removeSameShape(const Node& node, Patch& patch) { return keepsShape(node) && bypass(node, patch); }

bool removeDropout(const Node& node, Patch& patch) {
  if (!isPure(node)) return false;
  Value* mask = node.output(1);
  if (mask && mask->isUsed()) {
    // Before version 12 runtimes disagree on the mask.
    if (node.version() < 12) return false;
    Value* x = node.input(0);
    const auto dims = x->type.staticShape();
    const Array yes = Array::fromInts(ElementType::Bool, {}, Ints{1});
    patch.replace(mask, onnx::filled(patch, yes, dims ? patch.ints(*dims) : patch.op("Shape", {x})));
  }
  return bypass(node, patch);
}

bool removeCopy(const Node& node, Patch& patch) {
  const auto copiesOperand = node.op().definition->copiesOperand;
  const bool copies = copiesOperand ? copiesOperand(node) : node.has(kBroadcasting) && node.inputs().size() == 1;
  return copies && isStoredAlike(*node.input(0), *node.output()) && bypass(node, patch);
}

bool simplifyCastLike(const Node& node, Patch& patch) {
  const ElementType type = node.input(1)->element();
  if (type == ElementType::Undefined) return false;
  const Attributes attributes = withAttribute(node.attributes, "to", static_cast<int64_t>(type));
  return patch.replace(node.output(), patch.op("Cast", {node.input(0)}, attributes));
}

bool removeTranspose(const Node& node, Patch& patch) {
  const auto permutation = node.op().definition->permutation ? node.op().definition->permutation(node) : std::nullopt;
  return permutation && std::ranges::is_sorted(*permutation) && bypass(node, patch);
}

bool removeReduction(const Node& node, Patch& patch) {
  const auto axes = onnx::reducedAxes(node);
  if (!axes) return false;
  if (axes->empty()) return bypass(node, patch);
  const Dims* shape = node.input(0)->shape();
  const auto isUnit = [shape](int64_t axis) { return (*shape)[static_cast<size_t>(axis)] == 1; };
  if (!shape || !std::ranges::all_of(*axes, isUnit)) return false;
  return patch.replace(node.output(), keepsShape(node) ? node.input(0) : onnx::squeeze(patch, node.input(0), *axes));
}

bool removeResampling(const Node& node, Patch& patch) {
  if (!keepsShape(node) || node.stringAttribute("mode", "nearest") != "nearest") return false;
  const std::string_view mode = node.stringAttribute("coordinate_transformation_mode", "half_pixel");
  // A scale of 1.2 keeps a size of 4, but not the positions.
  const Value* scales = node.input(node.version() < 11 ? 1 : 2);
  const bool unscaled = node.input(3) != nullptr || onnx::fillNumber(scales) == 1.0;
  return unscaled && !mode.starts_with("tf_") && !node.attribute("keep_aspect_ratio_policy") && bypass(node, patch);
}

bool removePooling(const Node& node, Patch& patch) {
  const auto holdsOnly = [&node](std::string_view name, int64_t number) {
    const Ints numbers = node.intsAttribute(name);
    return numbers == Ints(numbers.size(), number);
  };
  return node.outputs().size() == 1 && holdsOnly("kernel_shape", 1) && holdsOnly("strides", 1) &&
         holdsOnly("pads", 0) && bypass(node, patch);
}

constexpr auto kExactly = Exactness::Exact;
constexpr std::array kNoOpRules{
    Rule{"no-op-identity", kExactly, "Identity(x) = x", "Identity", bypass},
    Rule{"no-op-reshape", kExactly, "A reshape to the sizes that x has is x", "", removeSameShape, kReshapes},
    Rule{"no-op-expand", kExactly, "An Expand to the sizes that x has is x", "Expand", removeCopy},
    Rule{"no-op-dropout", kExactly, "At inference Dropout(x) = x, and its mask is true", "Dropout", removeDropout},
    Rule{"no-op-cast", kExactly, "A Cast to the type that x has is x", "Cast", removeCopy},
    Rule{"no-op-pad", kExactly, "A Pad by nothing is x", "Pad", removeCopy},
    Rule{"no-op-slice", kExactly, "A forward Slice that is proved to take everything is x", "Slice", removeCopy},
    Rule{"no-op-concat", kExactly, "Concat, Sum, Mean, Min or Max of x alone is x", "Concat Sum Mean Min Max",
         removeCopy},
    Rule{"no-op-split", kExactly, "A Split into one part is x", "Split", removeCopy},
    Rule{"no-op-transpose", kExactly, "A Transpose that moves no axis is x", "", removeTranspose, kMovesData},
    Rule{"no-op-tile", kExactly, "A Tile by ones is x", "Tile", removeCopy},
    Rule{"no-op-reduce", kExactly, "A sum, mean, product or extreme of single elements is those elements",
         "ReduceSum ReduceMean ReduceProd ReduceMin ReduceMax", removeReduction},
    Rule{"no-op-resize", kExactly, "A nearest-neighbour Resize by 1 is x", "Resize", removeResampling},
    Rule{"no-op-pool", kExactly, "An average over windows of one element is x", "AveragePool", removePooling},
    Rule{"tflite-no-op", kExactly,
         "A pad, slice, split, tile, broadcast, cast or concatenation that changes nothing is x",
         "PAD PADV2 MIRROR_PAD SLICE STRIDED_SLICE SPLIT_V TILE BROADCAST_TO CAST CONCATENATION", removeCopy},
    Rule{"cast-like", kExactly, "CastLike(x, y) is a Cast once the type of y is known", "CastLike", simplifyCastLike},
};

}  // namespace

constinit const Pass kNoOpsPass{"no-ops", "Removes nodes that pass their operand on unchanged", kNoOpRules};

}  // namespace netlathe
