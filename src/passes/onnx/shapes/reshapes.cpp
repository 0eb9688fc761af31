#include <algorithm>
#include <array>

#include "passes/chains.h"
#include "passes/onnx/build.h"
#include "passes/onnx/match.h"
#include "passes/passes.h"

namespace netlathe {
namespace onnx {
namespace {

/// The same Reshape, with the same target, of `source` instead of its operand. Null if a 0 would then copy another
/// size.
Value* reshapeInstead(const Node& node, Patch& patch, Value* source) {
  if (node.intAttribute("allowzero", 0) != 0) return patch.rebuildWith(node, 0, source)->output();
  if (!node.input(1)->contents) return nullptr;
  const Dims& target = *node.input(1)->contents;
  const Dims* before = node.input(0)->shape();
  const Dims* after = source->shape();
  const bool hasInferredSize = !sizesProvedNonzero(node).empty();
  bool copiesAlike = true;
  for (size_t axis = 0; axis < target.size(); ++axis) {
    if (provablyDifferent(target[axis], 0)) continue;
    if (before && after && axis < std::min(before->size(), after->size()) && (*before)[axis] == (*after)[axis])
      continue;
    if (target[axis] == 0 || (target[axis].dependsOnData() && target[axis].bounds().min < 0)) return nullptr;
    // Where the entry was the size that it would copy, an empty tensor worked, and must go on working.
    const bool workedWhenEmpty =
        !hasInferredSize && (!before || (axis < before->size() && (*before)[axis] == target[axis]));
    copiesAlike = copiesAlike && !workedWhenEmpty;
  }
  if (copiesAlike) return patch.rebuildWith(node, 0, source)->output();
  if (node.version() < 14 || std::ranges::find(target, Dim(0)) != target.end()) return nullptr;
  return patch.rebuild(node, {source, node.input(1)}, withAttribute(node.attributes, "allowzero", int64_t{1}))
      ->output();
}

Value* reshapeFrom(const Node& node, Patch& patch, Value* source) {
  if (const Dims* to = node.output()->shape()) {
    if (Value* merged = reshape(patch, source, *to)) return merged;
    if (const auto target = reshapeTarget(source->shape(), *to, sizesProvedNonzero(node))) {
      return patch.op("Reshape", {source, patch.ints(*target)});
    }
  }
  return node.is("Reshape") ? reshapeInstead(node, patch, source) : nullptr;
}

bool mergeReshapes(const Node& node, Patch& patch) {
  return !node.is("Identity") && mergeReshapeChain(node, patch, reshapeFrom);
}

bool absorbIntoReduction(const Node& node, Patch& patch) {
  const Value* reduced = node.input(0);
  const Node* reduction = reduced->producer();
  if (!reduction || !reduced->hasOneUse() || reduction->graph() != node.graph()) return false;
  const bool findsIndex = reduction->is("ArgMax") || reduction->is("ArgMin");
  if (!(reduction->has(kReduces) || findsIndex) || !node.output()->shape()) return false;
  const bool keptDims = reduction->intAttribute("keepdims", 1) != 0;
  const Attributes attributes = withAttribute(reduction->attributes, "keepdims", int64_t{!keptDims});
  Value* flipped = patch.rebuild(*reduction, reduction->inputList(), attributes)->output();
  return sameShape(flipped->type, node.output()->type) && patch.replace(node.output(), flipped);
}

bool absorbIntoGather(const Node& node, Patch& patch) {
  const Node* gather = soleProducer(node.input(0), "Gather");
  const Tensor* indices = gather ? gather->input(1)->constant() : nullptr;
  const Dims* to = node.output()->shape();
  if (!indices || !to || !gather->input(0)->rank()) return false;
  const auto axis = axisOf(*gather, 0);
  const size_t otherAxes = *gather->input(0)->rank() - 1;
  if (!axis || to->size() < otherAxes) return false;
  const auto dims = toNumbers(std::span(*to).subspan(*axis, to->size() - otherAxes));
  if (!dims || checkedCount(*dims) != indices->count()) return false;
  Value* merged = patch.rebuildWith(*gather, 1, patch.constant(reshapedTensor(*indices, *dims)))->output();
  return sameShape(merged->type, node.output()->type) && patch.replace(node.output(), merged);
}

constexpr std::array kReshapeRules{
    Rule{"reshape-chain", Exactness::Exact, "Reshape, Flatten, Squeeze and Unsqueeze in a row are one, or none", "",
         mergeReshapes, kReshapes},
    Rule{"reduce-keepdims", Exactness::Exact,
         "A reshape that adds or drops the reduced axes is the reduction's keepdims", "", absorbIntoReduction,
         kReshapes},
    Rule{"gather-reshape", Exactness::Exact, "A reshape of the gathered axes is a reshape of the constant indices", "",
         absorbIntoGather, kReshapes},
};

}  // namespace
}  // namespace onnx

constinit const Pass kReshapesPass{.name = "reshapes",
                                   .summary = "Merges changes of shape with each other and with their neighbours",
                                   .rules = onnx::kReshapeRules,
                                   .dialect = "onnx"};

}  // namespace netlathe
