#include <algorithm>
#include <array>
#include <optional>
#include <utility>

#include "passes/onnx/build.h"
#include "passes/onnx/match.h"
#include "passes/passes.h"
#include "rewrite/effects.h"

namespace netlathe {
namespace onnx {
namespace {

/// The size of an axis that counts from the last, which is 0, as broadcasting sees it.
Dim sizeFromEnd(const Dims& sizes, size_t axis) {
  return axis < sizes.size() ? sizes[sizes.size() - 1 - axis] : Dim(1);
}

/// The value that `value` repeats by the rules of broadcasting, apart from leading axes of size 1.
Value* broadcastSource(const Value* value) {
  const Node* node = value->producer();
  if (!node || !(node->is("Expand") || node->is("Tile") || node->has(kReshapes))) return nullptr;
  const Dims* from = node->input(0)->shape();
  const Dims* to = value->shape();
  if (!from || !to) return nullptr;
  for (size_t axis = 0; axis < std::max(from->size(), to->size()) && !node->is("Expand"); ++axis) {
    const Dim size = sizeFromEnd(*from, axis);
    if (size != sizeFromEnd(*to, axis) && !(node->is("Tile") && size == 1)) return nullptr;
  }
  return node->input(0);
}

/// Whether the node's result keeps its sizes if operand `index` has the sizes `smaller`.
bool othersSupplySizes(const Node& node, size_t index, const Dims& smaller) {
  const Dims& before = *node.input(index)->shape();
  std::vector<const Dims*> others;
  for (size_t other = 0; other < node.inputs().size(); ++other) {
    const Value& operand = *node.input(other);
    const auto& sizes = node.is("Expand") ? operand.contents : operand.type.shape;
    if (other != index && sizes) others.push_back(&*sizes);
  }
  const auto hasRank = [&](const Dims* sizes) { return sizes->size() >= std::max(before.size(), smaller.size()); };
  if (smaller.size() != before.size() && std::ranges::none_of(others, hasRank)) return false;
  const size_t matrixAxes = node.is("MatMul") ? 2 : 0;
  if (std::min(smaller.size(), before.size()) < matrixAxes) return false;
  for (size_t axis = 0; axis < before.size(); ++axis) {
    const Dim size = sizeFromEnd(before, axis);
    const auto supplies = [&](const Dims* sizes) {
      return sizeFromEnd(*sizes, axis) == size || provablyDifferent(sizeFromEnd(*sizes, axis), 1);
    };
    if (sizeFromEnd(smaller, axis) != size && (axis < matrixAxes || std::ranges::none_of(others, supplies)))
      return false;
  }
  return true;
}

constexpr size_t kMaxBroadcastOperands = 8;

/// PRelu broadcasts its slope alone, and the variadic operators nothing before version 8.
bool broadcastsAllOperands(const Node& node) {
  const bool isVariadic = node.is("Sum") || node.is("Mean") || node.is("Min") || node.is("Max");
  return node.has(kBroadcasting) && !node.is("PRelu") && node.version() >= (isVariadic ? 8 : 7);
}

/// OpenCV holds a computed vector as a column, and would broadcast it along the wrong axis.
bool isComputedVector(const Value& value) {
  return value.producer() && isFloat(value.element()) && value.rank() == 1 && value.shape()->front().asNumber() > 1;
}

bool dropBeforeBroadcast(const Node& node, Patch& patch, bool reshapes) {
  const bool broadcasts = broadcastsAllOperands(node) || node.is("MatMul") || node.is("Expand");
  if (!broadcasts || node.inputs().size() > kMaxBroadcastOperands) return false;
  for (size_t index = 0; index < (node.is("Expand") ? 1 : node.inputs().size()); ++index) {
    const Value* operand = node.input(index);
    if (!operand->producer() || !operand->shape() || operand->producer()->has(kReshapes) != reshapes) continue;
    Value* source = broadcastSource(operand);
    if (source && !(reshapes && isComputedVector(*source)) && othersSupplySizes(node, index, *source->shape())) {
      return patch.replace(node, patch.rebuildWith(node, index, source));
    }
    if (const auto fill = fillOf(operand); fill && othersSupplySizes(node, index, {})) {
      return patch.replace(node, patch.rebuildWith(node, index, patch.constant(*fill)));
    }
  }
  return false;
}

/// Runtimes choose the kernel by a product's batch axes, and by whether an exponent is one number.
bool roundsByLayout(const Node& node) { return node.is("MatMul") || node.is("Pow"); }

bool dropReshape(const Node& node, Patch& patch) {
  return !roundsByLayout(node) && dropBeforeBroadcast(node, patch, true);
}

bool dropRepetition(const Node& node, Patch& patch) {
  return !roundsByLayout(node) && dropBeforeBroadcast(node, patch, false);
}

bool dropWithRounding(const Node& node, Patch& patch) {
  return dropBeforeBroadcast(node, patch, true) || dropBeforeBroadcast(node, patch, false);
}

/// An Expand of `x` with a constant target, which has 1 for a size that stays.
Value* expandTo(Patch& patch, Value* x, const Dims& sizes) {
  if (x->shape()->size() > sizes.size()) return nullptr;
  Ints target(sizes.size(), 1);
  for (size_t axis = 0; axis < sizes.size(); ++axis) {
    const Dim size = sizeFromEnd(sizes, axis);
    if (size == sizeFromEnd(*x->shape(), axis)) continue;
    if (!size.isNumber()) return nullptr;
    target[sizes.size() - 1 - axis] = size.number();
  }
  return patch.op("Expand", {x, patch.ints(target)});
}

bool mergeExpands(const Node& node, Patch& patch) {
  Value* source = broadcastSource(node.output()) ? broadcastSource(node.input(0)) : nullptr;
  return source && patch.replace(node.output(), expandTo(patch, source, *node.output()->shape()));
}

bool concatToExpand(const Node& node, Patch& patch) {
  const Dims* sizes = node.output()->shape();
  const auto axis = sizes && node.inputs().size() > 1 ? axisOf(node, 0) : std::nullopt;
  if (!axis || *axis >= sizes->size() || node.output()->element() == ElementType::BFloat16) return false;
  for (Value* source : {broadcastSource(node.input(0)), node.input(0)}) {
    if (!source || !source->shape() || sizeFromEnd(*source->shape(), sizes->size() - 1 - *axis) != 1) continue;
    const auto repeatsSource = [source](const Value* part) {
      return part == source || broadcastSource(part) == source;
    };
    if (!std::ranges::all_of(node.inputs(), repeatsSource)) continue;
    if (Value* expanded = expandTo(patch, source, *sizes)) return patch.replace(node.output(), expanded);
  }
  return false;
}

/// Whether all that the node reads besides `expand` and `known` is no larger than what is expanded.
bool readsOnlyExpanded(const Node& node, const Node& expand, const Value* known = nullptr) {
  if (!(node.has(kElementwise) || broadcastsAllOperands(node)) || node.has(kQuantizes) || node.outputs().size() != 1 ||
      node.inputs().size() > kMaxBroadcastOperands) {
    return false;
  }
  return std::ranges::all_of(node.inputs(), [&](const Value* operand) {
    const Node* other = operand ? operand->producedBy("Expand") : nullptr;
    return !operand || operand == known || (other && other->input(1) == expand.input(1)) ||
           broadcastsInto(operand, expand.input(0));
  });
}

Value* beforeExpanding(Patch& patch, const Node& node, const Node& expand, const Value* from = nullptr,
                       Value* to = nullptr) {
  Values operands = node.inputList();
  for (Value*& operand : operands) {
    const Node* other = operand ? operand->producedBy("Expand") : nullptr;
    if (other && other->input(1) == expand.input(1)) operand = other->input(0);
    if (operand == from) operand = to;
  }
  return patch.rebuild(node, std::move(operands))->output();
}

bool expandLater(const Node& node, Patch& patch, bool rounds) {
  const auto operands = node.inputs().first(std::min(node.inputs().size(), kMaxBroadcastOperands));
  const auto found =
      std::ranges::find_if(operands, [](const Value* each) { return each && each->producedBy("Expand"); });
  if (found == operands.end() || (*found)->graph() != node.graph() || node.is("CastLike")) return false;
  const Node& expand = *(*found)->producer();
  // As in Where(Cast(e), c, e), one step may stand between the Expand and the node.
  const auto between = std::ranges::find_if(operands, [&expand](const Value* each) {
    return each && each->hasOneUse() && each->producer() && each->producer()->input(0) == expand.output() &&
           readsOnlyExpanded(*each->producer(), expand);
  });
  const Value* step = between == operands.end() ? nullptr : *between;
  if (!readsOnlyExpanded(node, expand, step)) return false;
  if (rounds != (roundsByPlace(node) || (step && roundsByPlace(*step->producer())))) return false;
  const ElementType type = node.output()->element();
  if (type != ElementType::Bool && !mayMake(patch, "Expand", type)) return false;
  Value* smallStep = step ? beforeExpanding(patch, *step->producer(), expand) : nullptr;
  Value* small = beforeExpanding(patch, node, expand, step, smallStep);
  return patch.replace(node.output(), patch.op("Expand", {small, expand.input(1)}));
}

bool expandLaterExactly(const Node& node, Patch& patch) { return expandLater(node, patch, false); }

bool expandLaterWithRounding(const Node& node, Patch& patch) { return expandLater(node, patch, true); }

/// The export of repeat_interleave, as for the keys and values of grouped-query attention.
bool repeatByGather(const Node& node, Patch& patch) {
  constexpr int64_t kMaxIndices = 128;
  const Node* expand = soleProducer(node.input(0), "Expand");
  const Node* widen = expand ? expand->input(0)->producer() : nullptr;
  if (!widen || !widen->has(kReshapes)) return false;
  Value* x = widen->input(0);
  const Dims* to = node.output()->shape();
  if (!x->shape() || !to || to->size() != x->shape()->size()) return false;
  Dims sizes = *x->shape();
  const auto axis = static_cast<size_t>(std::ranges::mismatch(sizes, *to).in1 - sizes.begin());
  // Along the last axis a Gather copies single elements, which is slower.
  if (axis + 1 >= sizes.size()) return false;
  const int64_t count = sizes[axis].asNumber().value_or(0);
  const int64_t total = (*to)[axis].asNumber().value_or(0);
  if (count <= 0 || total <= 0 || total > kMaxIndices || total % count != 0) return false;
  Dims repeated = sizes;
  repeated[axis] = total;
  sizes.insert(sizes.begin() + static_cast<std::ptrdiff_t>(axis) + 1, 1);
  if (repeated != *to || widen->output()->type.shape != sizes) return false;
  sizes[axis + 1] = total / count;
  if (expand->output()->type.shape != sizes) return false;
  Ints indices;
  for (int64_t index = 0; index < total; ++index) indices.push_back(index / (total / count));
  return patch.replace(node.output(),
                       patch.op("Gather", {x, patch.ints(indices)}, {{"axis", static_cast<int64_t>(axis)}}));
}

constexpr std::array kBroadcastRules{
    Rule{"reshape-before-broadcast", Exactness::Exact, "Broadcasting adds leading axes of size 1 by itself", "",
         dropReshape, kPure},
    Rule{"expand-before-broadcast", Exactness::Exact,
         "An Expand, Tile or uniform fill goes where the other operands give the result the same sizes", "",
         dropRepetition, kPure},
    Rule{"broadcast-rounded", Exactness::Rounding, "Both of these for Pow, and for the batch axes of a MatMul",
         "MatMul Pow", dropWithRounding},
    Rule{"expand-chain", Exactness::Exact, "Two broadcasts in a row are one", "Expand Tile", mergeExpands},
    Rule{"concat-to-expand", Exactness::Exact, "A Concat of one value along an axis of size 1 is an Expand", "Concat",
         concatToExpand},
    Rule{"expand-later", Exactness::Exact, "f(Expand(x)) = Expand(f(x)) for an element-wise f, which then does less",
         "", expandLaterExactly, kPure},
    Rule{"expand-later-rounded", Exactness::Rounding, "The same for functions such as Log, whose last bits may change",
         "", expandLaterWithRounding, kPure},
    Rule{"repeat-by-gather", Exactness::Exact, "Unsqueeze, Expand and Reshape that repeat each position are one Gather",
         "Reshape", repeatByGather},
};

}  // namespace
}  // namespace onnx

constinit const Pass kBroadcastsPass{.name = "broadcasts",
                                     .summary = "Leaves repetition to the operators that broadcast anyway",
                                     .rules = onnx::kBroadcastRules,
                                     .dialect = "onnx"};

}  // namespace netlathe
