// A product with stored weights gives its results, and takes its operand, in any order at no cost.

#include <algorithm>
#include <array>
#include <optional>
#include <unordered_map>
#include <utility>

#include "base/sort.h"
#include "passes/onnx/attention/heads.h"
#include "passes/onnx/build.h"
#include "passes/onnx/match.h"
#include "passes/onnx/pieces.h"
#include "passes/passes.h"
#include "passes/permutation.h"
#include "tensor/recipes.h"

namespace netlathe {
namespace onnx {
namespace {

/// The indices of a Gather that takes each position of its axis once.
std::optional<Ints> gatheredOrder(const Node& gather) {
  const auto axis = gather.input(1)->rank() == 1 ? axisOf(gather, 0) : std::nullopt;
  const auto indices = axis ? gatheredIndices(gather) : std::nullopt;
  if (!indices || indices->size() < 2 || staticSize(gather.input(0), *axis) != std::ssize(*indices))
    return std::nullopt;
  Ints sorted = *indices;
  sortStably(sorted);
  return sorted == axisRange(0, sorted.size()) ? indices : std::nullopt;
}

/// Builds values again with the equal blocks of one axis in another order, back to where that is free.
class Reorderer {
 public:
  explicit Reorderer(Patch& patch) : patch_(patch) {}

  /// Null if something on the way tells the blocks apart.
  Value* reordered(Value* x, size_t axis, const Ints& order) {
    const int64_t size = staticSize(x, axis).value_or(0);
    if (--stepsLeft_ < 0 || size <= 0 || size % std::ssize(order) != 0) return nullptr;
    if (const auto known = built_.find(x); known != built_.end()) {
      return known->second.axis == axis && known->second.order == order ? known->second.value : nullptr;
    }
    Value* value = x->constant() ? patch_.constant(reorderedTensor(x->tensor, axis, order), x->name) : nullptr;
    if (x->producer() && x->graph() == patch_.graph()) value = rebuilt(*x, axis, order);
    built_[x] = {value, axis, order};
    return value;
  }

 private:
  struct Built {
    Value* value;
    size_t axis;
    Ints order;
  };

  Value* rebuilt(const Value& x, size_t axis, const Ints& order) {
    const Node& node = *x.producer();
    Value* first = node.input(0);
    if (!first || !first->shape()) return nullptr;
    const bool isLast = axis + 1 == x.rank();
    if (node.is("Split")) return axisOf(node, 0) == axis ? reorderedPart(x, axis, order) : nullptr;
    if (node.is("Gather")) {
      const auto earlier = axisOf(node, 0) == axis ? gatheredOrder(node) : std::nullopt;
      return earlier && order == inverted(*earlier) ? first : nullptr;
    }
    if (node.is("MatMul") && isLast) return node.input(1)->rank() == 2 ? with(node, 1, 1, order) : nullptr;
    if (const auto permutation = permutationOf(&node)) {
      return with(node, 0, static_cast<size_t>((*permutation)[axis]), order);
    }
    if (node.has(kReshapes)) return reorderedReshape(node, axis, order);
    if (isRotation(&node)) {
      const bool keepsHeads = x.rank() == kHeadsRank ? axis == kHeadAxis : isLast && holdsWholeHeads(node, order);
      return keepsHeads ? with(node, 0, axis, order) : nullptr;
    }
    return reorderedOperands(node, axis, order);
  }

  static bool holdsWholeHeads(const Node& rotation, const Ints& order) {
    const int64_t heads = rotation.intAttribute("num_heads", 0);
    return heads > 0 && heads % std::ssize(order) == 0;
  }

  Value* with(const Node& node, size_t index, size_t axis, const Ints& order) {
    Value* operand = reordered(node.input(index), axis, order);
    return operand ? patch_.rebuildWith(node, index, operand)->output() : nullptr;
  }

  Value* reorderedReshape(const Node& node, size_t axis, const Ints& order) {
    const std::span<const Dim> from = *node.input(0)->shape();
    const Dim before = product(std::span(*node.output()->shape()).first(axis));
    for (size_t earlier = from.size(); earlier-- > 0;) {
      if (product(from.first(earlier)) == before) return with(node, 0, earlier, order);
    }
    return nullptr;
  }

  Value* reorderedOperands(const Node& node, size_t axis, const Ints& order) {
    const size_t depth = *node.output()->rank() - axis;
    const size_t count = alignedOperandCount(node, axis);
    if (count == 0) return nullptr;
    Values operands = node.inputList();
    for (Value*& operand : std::span(operands).first(count)) {
      if (operand && !operand->shape()) return nullptr;
      if (!operand || operand->rank() < depth || staticSize(operand, *operand->rank() - depth) == 1) continue;
      operand = reordered(operand, *operand->rank() - depth, order);
      if (!operand) return nullptr;
    }
    return patch_.rebuild(node, std::move(operands))->output();
  }

  /// The other parts come from the new Split too, in their old order.
  Value* reorderedPart(const Value& part, size_t axis, const Ints& order) {
    const Node& split = *part.producer();
    const int64_t block = *staticSize(&part, axis) / std::ssize(order);
    const auto piece = pieceOf(&part, patch_);
    const auto total = staticSize(split.input(0), axis);
    constexpr int64_t kMostBlocks = 1 << 16;
    if (!piece || !total || piece->start % block != 0 || *total % block != 0 || *total / block > kMostBlocks ||
        std::exchange(hasSplit_, true)) {
      return nullptr;
    }
    Ints wider = axisRange(0, static_cast<size_t>(*total / block));
    const int64_t first = piece->start / block;
    std::ranges::transform(order, wider.begin() + first, [first](int64_t index) { return first + index; });
    Value* whole = reordered(split.input(0), axis, wider);
    if (!whole) return nullptr;
    const Node* parts = patch_.rebuildWith(split, 0, whole);
    for (Value* other : split.outputs()) {
      if (other && other != &part) patch_.replace(other, parts->output(other->resultIndex()));
    }
    return parts->output(part.resultIndex());
  }

  Patch& patch_;
  std::unordered_map<const Value*, Built> built_;
  int stepsLeft_ = 64;
  bool hasSplit_ = false;
};

/// A node that is built again, but that something else still reads, would be there twice.
bool replaceIfShorter(Patch& patch, Value* from, Value* to) {
  const auto readsReplaced = [&patch](const Node* draft) {
    const auto replaced = patch.replacements();
    return std::ranges::find_first_of(replaced, draft->inputs(), {}, &Patch::Replacement::from) != replaced.end();
  };
  patch.requireFewerNodes();
  return to && std::ranges::none_of(patch.drafts(), readsReplaced) && patch.replace(from, to);
}

bool reorderEarlierWeights(const Node& node, Patch& patch) {
  const auto order = node.input(0)->hasOneUse() ? gatheredOrder(node) : std::nullopt;
  return order &&
         replaceIfShorter(patch, node.output(), Reorderer(patch).reordered(node.input(0), *axisOf(node, 0), *order));
}

bool reorderLaterWeights(const Node& node, Patch& patch) {
  constexpr int kMostMoves = 4;
  if (!node.input(1)->constant() || node.input(1)->rank() != 2 || node.input(0)->rank().value_or(0) == 0) return false;
  const Node* earlier = node.input(0)->producer();
  for (int moves = 0; earlier && moves < kMostMoves && (earlier->has(kReshapes) || earlier->is("Transpose")); ++moves) {
    earlier = earlier->input(0)->producer();
  }
  const auto order = earlier && earlier->is("Gather") ? gatheredOrder(*earlier) : std::nullopt;
  if (!order) return false;
  Reorderer reorderer(patch);
  Value* rows = reorderer.reordered(node.input(0), *node.input(0)->rank() - 1, inverted(*order));
  Value* weights = rows ? reorderer.reordered(node.input(1), 0, inverted(*order)) : nullptr;
  return weights && replaceIfShorter(patch, node.output(), patch.rebuild(node, {rows, weights})->output());
}

constexpr std::array kReorderedWeightRules{
    Rule{"reorder-columns", Exactness::Rounding,
         "A Gather that only reorders the results of a product, or whole heads of them, reorders its weights instead",
         "Gather", reorderEarlierWeights},
    Rule{"reorder-rows", Exactness::Rounding, "The same for a Gather before a product", "MatMul", reorderLaterWeights},
};

}  // namespace
}  // namespace onnx

constinit const Pass kReorderedWeightsPass{.name = "reordered-weights",
                                           .summary = "Moves a change of order into the weights next to it",
                                           .rules = onnx::kReorderedWeightRules,
                                           .dialect = "onnx"};

}  // namespace netlathe
