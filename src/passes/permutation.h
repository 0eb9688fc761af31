#pragma once

// Permutations of axes, as a transposition takes them: axis i of the result is axis permutation[i] of the operand.

#include <optional>
#include <span>
#include <vector>

#include "rewrite/patch.h"

namespace netlathe {

template <typename T>
std::vector<T> permuted(const std::vector<T>& items, const Ints& permutation) {
  std::vector<T> result;
  result.reserve(permutation.size());
  for (const int64_t axis : permutation) result.push_back(items[static_cast<size_t>(axis)]);
  return result;
}

/// The one that does `first` and then `second`.
inline Ints composed(const Ints& first, const Ints& second) { return permuted(first, second); }
Ints inverted(const Ints& permutation);
/// `first`, `first + 1` and so on, below `end`.
Ints axisRange(size_t first, size_t end);

/// Whether it changes the order of the elements of a tensor of these sizes. Moving an axis of size 1 does not.
bool reordersElements(const Dims& sizes, const Ints& permutation);
/// The permutation that turns `from` into `to`, if they differ only in where their axes of size 1 are.
std::optional<Ints> unitAxisMove(const Dims& from, const Dims& to);

/// Nothing unless `node`, which may be null, is a transposition.
std::optional<Ints> permutationOf(const Node* node);

/// A dialect's way to add a transposition. It gives `x` itself for the identity.
using TransposeBuilder = Value* (*)(Patch & patch, Value* x, const Ints& permutation);

/// The rule that makes one transposition of two, for a dialect to list with its builder.
bool composeTranspositions(const Node& node, Patch& patch, TransposeBuilder transpose);

/// A dialect's way to give `x` other sizes.
using ReshapeBuilder = Value* (*)(Patch & patch, Value* x, const Dims& sizes);

/// The rule that makes a reshape of a transposition that moves only axes of size 1.
bool reshapeForTransposition(const Node& node, Patch& patch, ReshapeBuilder reshape);

}  // namespace netlathe
