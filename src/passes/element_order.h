#pragma once

#include <optional>

#include "symbolic/dim.h"

namespace netlathe {

/// One transposition: of a tensor with these sizes, by this permutation.
struct Transposition {
  Dims sizes;
  Ints permutation;
};

/// Where a chain of reshapes and transpositions puts the elements of a tensor. The element count is split into
/// factors, which reshapes only regroup, and which transpositions reorder.
class ElementOrder {
 public:
  explicit ElementOrder(const Dims& sizes);

  /// Follows a reshape to `step.sizes` and a transposition. False, leaving the order useless, if those sizes cut
  /// across factors, as from [2,3] transposed to [2,3] again.
  bool follow(const Transposition& step);

  /// The whole chain over all its factors, and over as few as can be. The latter has none if nothing moves.
  Transposition overFactors() const { return {factors_, order_}; }
  Transposition simplest() const;
  /// The whole chain as a transposition from, or to, these sizes, if there is one.
  std::optional<Transposition> from(const Dims& sizes) const;
  std::optional<Transposition> to(const Dims& sizes) const;

  bool isProvedSame(const ElementOrder& other) const;

 private:
  void splitFactor(size_t position, Dim outer, Dim inner);

  /// In the order of the chain's source. None is the number 1.
  Dims factors_;
  /// The factors in their present order.
  Ints order_;
};

}  // namespace netlathe
