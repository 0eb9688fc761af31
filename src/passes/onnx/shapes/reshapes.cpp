#include <algorithm>
#include <array>

#include "passes/chains.h"
#include "passes/onnx/build.h"
#include "passes/onnx/match.h"
#include "passes/passes.h"
#include "targets/operand_limits.h"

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

/// With axes, what a Squeeze without them gives. Where that is then broadcast against `rank` axes, it may have axes of
/// size 1 in front, so the first size that stays need not be known to differ from 1.
Value* squeezedByName(Patch& patch, const Node& node, size_t rank) {
  Value* x = node.input(0);
  if (!squeezesBySize(node) || !x->shape()) return nullptr;
  const Dims& sizes = *x->shape();
  const auto staying = sizes.size() - static_cast<size_t>(std::ranges::count(sizes, Dim(1)));
  const auto leading =
      static_cast<size_t>(std::ranges::find_if(sizes, [](Dim size) { return size != 1; }) - sizes.begin());
  const size_t spared = std::min(leading, rank - std::min(rank, staying));
  Ints axes;
  for (size_t axis = spared; axis < sizes.size(); ++axis) {
    if (sizes[axis] == 1) {
      axes.push_back(static_cast<int64_t>(axis));
    } else if (!provablyDifferent(sizes[axis], 1) && (axis > leading || staying > rank)) {
      return nullptr;
    }
  }
  return squeeze(patch, x, axes);
}

/// The same behind a few element-wise nodes, which are done again.
Value* squeezedBehind(Patch& patch, const Value* value, size_t rank, int depth) {
  const Node* node = value->producer();
  if (!node || node->is("Squeeze")) return node ? squeezedByName(patch, *node, rank) : nullptr;
  const bool passes = depth > 0 && value->hasOneUse() && node->has(kPure | kElementwise) && node->outputs().size() == 1;
  Value* operand = passes ? squeezedBehind(patch, node->input(0), rank, depth - 1) : nullptr;
  return operand ? patch.rebuildWith(*node, 0, operand)->output() : nullptr;
}

bool nameSqueezedAxes(const Node& node, Patch& patch) {
  Value* named = node.is("Squeeze") ? squeezedByName(patch, node, 0) : nullptr;
  if (named || !node.has(kBroadcasting)) return named && patch.replace(node.output(), named);
  size_t rank = 0;
  for (const Value* operand : node.inputs()) rank = std::max(rank, operand->rank().value_or(0));
  constexpr int kDeepest = 8;
  for (size_t index = 0; index < node.inputs().size(); ++index) {
    named = node.input(index)->rank() ? nullptr : squeezedBehind(patch, node.input(index), rank, kDeepest);
    if (!named) continue;
    patch.allowMoreNodes();
    return patch.replace(node, patch.rebuildWith(node, index, named));
  }
  return false;
}

constexpr std::array kReshapeRules{
    Rule{"reshape-chain", Exactness::Exact, "Reshape, Flatten, Squeeze and Unsqueeze in a row are one, or none", "",
         mergeReshapes, kReshapes},
    Rule{"reduce-keepdims", Exactness::Exact,
         "A reshape that adds or drops the reduced axes is the reduction's keepdims", "", absorbIntoReduction,
         kReshapes},
    Rule{"gather-reshape", Exactness::Exact, "A reshape of the gathered axes is a reshape of the constant indices", "",
         absorbIntoGather, kReshapes},
    Rule{"squeeze-axes", Exactness::Exact, "A Squeeze names its axes, where its sizes or a later broadcast settle them",
         "", nameSqueezedAxes, kPure, true},
};

}  // namespace
}  // namespace onnx

constinit const Pass kReshapesPass{.name = "reshapes",
                                   .summary = "Merges changes of shape with each other and with their neighbours",
                                   .rules = onnx::kReshapeRules,
                                   .dialect = "onnx"};

}  // namespace netlathe
