#include <algorithm>
#include <array>
#include <optional>

#include "base/sort.h"
#include "ops/onnx/einsum.h"
#include "passes/onnx/build.h"
#include "passes/onnx/match.h"
#include "passes/passes.h"
#include "tensor/recipes.h"

namespace netlathe {
namespace onnx {
namespace {

bool hasLabel(const Ints& labels, int64_t label) { return std::ranges::find(labels, label) != labels.end(); }

bool repeatsLabel(Ints labels) {
  sortStably(labels);
  return std::ranges::adjacent_find(labels) != labels.end();
}

size_t axisOfLabel(const Ints& labels, int64_t label) {
  return static_cast<size_t>(std::ranges::find(labels, label) - labels.begin());
}

/// `x`, whose axes have the labels `from`, in the order `to`. A constant or an earlier Transpose takes the change.
Value* relabelled(Patch& patch, Value* x, const Ints& from, const Ints& to) {
  if (from == to) return x;
  Ints permutation;
  for (const int64_t label : to) permutation.push_back(static_cast<int64_t>(axisOfLabel(from, label)));
  if (x->constant()) return patch.constant(transposedTensor(x->tensor, permutation));
  const Node* earlier = x->producedBy("Transpose");
  const auto first = earlier ? earlier->op().definition->permutation(*earlier) : std::nullopt;
  if (!first || first->size() != permutation.size()) return transpose(patch, x, permutation);
  for (int64_t& axis : permutation) axis = (*first)[static_cast<size_t>(axis)];
  return transpose(patch, earlier->input(0), permutation);
}

Ints joinedLabels(Ints first, const Ints& second, const Ints& third = {}) {
  first.insert(first.end(), second.begin(), second.end());
  first.insert(first.end(), third.begin(), third.end());
  return first;
}

Value* asMatMul(Patch& patch, const Node& node, const EinsumEquation& equation, size_t leftIndex) {
  const Ints& left = equation.operands[leftIndex];
  const Ints& right = equation.operands[1 - leftIndex];
  Value* a = node.input(leftIndex);
  Value* b = node.input(1 - leftIndex);
  Ints batch;
  Ints rows;
  Ints columns;
  Ints summed;
  for (const int64_t label : equation.result) {
    const bool inLeft = hasLabel(left, label);
    (inLeft ? (hasLabel(right, label) ? batch : rows) : columns).push_back(label);
  }
  for (const int64_t label : left) {
    if (!hasLabel(equation.result, label)) summed.push_back(label);
  }
  const Ints rightOrder = joinedLabels(batch, summed, columns);
  if (summed.size() != 1 || !std::ranges::is_permutation(right, rightOrder) || columns.size() > 1) return nullptr;
  if (!batch.empty() && (rows.size() != 1 || columns.size() != 1)) return nullptr;
  // Einsum also broadcasts the axis that it sums over.
  if ((*a->shape())[axisOfLabel(left, summed[0])] != (*b->shape())[axisOfLabel(right, summed[0])]) return nullptr;
  Value* product = patch.op("MatMul", {relabelled(patch, a, left, joinedLabels(batch, rows, summed)),
                                       relabelled(patch, b, right, rightOrder)});
  return relabelled(patch, product, joinedLabels(batch, rows, columns), equation.result);
}

Value* asReduction(Patch& patch, Value* x, const EinsumEquation& equation) {
  Ints kept;
  Ints axes;
  for (const int64_t label : equation.operands[0]) {
    if (hasLabel(equation.result, label)) {
      kept.push_back(label);
    } else {
      axes.push_back(static_cast<int64_t>(kept.size() + axes.size()));
    }
  }
  return relabelled(patch, axes.empty() ? x : reduce(patch, "ReduceSum", x, axes, false), kept, equation.result);
}

bool lowerEinsum(const Node& node, Patch& patch) {
  if (node.inputs().size() > 2 || !mayMake(patch, "MatMul", node.output()->element())) return false;
  std::vector<size_t> ranks;
  for (const Value* operand : node.inputs()) {
    if (!operand->rank()) return false;
    ranks.push_back(*operand->rank());
  }
  const auto equation = parseEinsum(node.stringAttribute("equation", ""), ranks);
  if (!equation || std::ranges::any_of(equation->operands, repeatsLabel)) return false;
  if (ranks.size() == 1) return patch.replace(node.output(), asReduction(patch, node.input(0), *equation));
  Value* product = asMatMul(patch, node, *equation, 0);
  if (!product || !product->producedBy("MatMul")) product = asMatMul(patch, node, *equation, 1);
  return patch.replace(node.output(), product);
}

constexpr std::array kEinsumRules{
    Rule{"einsum-to-matmul", Exactness::Rounding,
         "An Einsum that sums over one shared axis is a MatMul, and one of a single operand a sum or a Transpose",
         "Einsum", lowerEinsum},
};

}  // namespace
}  // namespace onnx

constinit const Pass kEinsumsPass{.name = "einsums",
                                  .summary = "Replaces Einsum by plainer operators, where that takes no more nodes",
                                  .rules = onnx::kEinsumRules,
                                  .dialect = "onnx"};

}  // namespace netlathe
