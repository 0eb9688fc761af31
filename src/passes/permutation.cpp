#include "passes/permutation.h"

#include <algorithm>
#include <numeric>

namespace netlathe {

Ints inverted(const Ints& permutation) {
  Ints inverse(permutation.size());
  for (size_t axis = 0; axis < permutation.size(); ++axis) {
    inverse[static_cast<size_t>(permutation[axis])] = static_cast<int64_t>(axis);
  }
  return inverse;
}

Ints axisRange(size_t first, size_t end) {
  Ints axes(end - first);
  std::iota(axes.begin(), axes.end(), static_cast<int64_t>(first));
  return axes;
}

bool reordersElements(const Dims& sizes, const Ints& permutation) {
  int64_t previous = -1;
  for (const int64_t axis : permutation) {
    if (sizes[static_cast<size_t>(axis)] == 1) continue;
    if (axis < previous) return true;
    previous = axis;
  }
  return false;
}

std::optional<Ints> unitAxisMove(const Dims& from, const Dims& to) {
  if (from.size() != to.size()) return std::nullopt;
  Ints permutation;
  size_t nextUnit = 0;
  size_t nextOther = 0;
  for (const Dim size : to) {
    size_t& next = size == 1 ? nextUnit : nextOther;
    while (next < from.size() && (from[next] == 1) != (size == 1)) ++next;
    if (next == from.size() || from[next] != size) return std::nullopt;
    permutation.push_back(static_cast<int64_t>(next++));
  }
  return permutation;
}

std::optional<Ints> permutationOf(const Node* node) {
  if (!node || node->isOpaque() || !node->op().definition->permutation) return std::nullopt;
  return node->op().definition->permutation(*node);
}

bool composeTranspositions(const Node& node, Patch& patch, TransposeBuilder transpose) {
  const Node* inner = node.input(0)->producer();
  const auto first = permutationOf(inner);
  const auto second = first ? permutationOf(&node) : std::nullopt;
  if (!second || first->size() != second->size()) return false;
  return patch.replace(node.output(), transpose(patch, inner->input(0), composed(*first, *second)));
}

bool reshapeForTransposition(const Node& node, Patch& patch, ReshapeBuilder reshape) {
  const Dims* from = node.input(0)->shape();
  const auto permutation = from ? permutationOf(&node) : std::nullopt;
  if (!permutation || reordersElements(*from, *permutation)) return false;
  return patch.replace(node.output(), reshape(patch, node.input(0), permuted(*from, *permutation)));
}

}  // namespace netlathe
