#pragma once

// Where the rows of a batch lie in a tensor, and how to move them.

#include <optional>

#include "passes/adapt/workbench.h"

namespace netlathe::adapt {

/// The batch is a factor of one axis: that is `outer` blocks, each with an equal stretch for every row.
struct Place {
  size_t axis = 0;
  Dim outer = 1;
  friend bool operator==(const Place&, const Place&) = default;
};

/// What stands for a value of the old graph that differs from row to row.
struct Rows {
  Value* holder = nullptr;
  /// The sizes for a batch of 1. A scalar has one axis.
  Dims sizes;
  Place place;
  /// Among several axes of size 1, the one that holds the batch may be a guess. Results are right either way.
  bool isSure = false;

  bool hasOwnAxis() const { return sizes[place.axis] == 1; }
};

/// Nothing unless it is proved to leave no remainder.
std::optional<Dim> exactQuotient(Dim dividend, Dim divisor);

/// The product of all that comes before the batch in the order of the elements.
Dim blocksBefore(const Dims& sizes, const Place& place);

/// Changes a batch of `from` rows to one of `to`. An Error says what is in the way, without naming the node.
class RowLayout {
 public:
  RowLayout(Workbench& bench, int64_t from, Dim to) : bench_(bench), from_(from), to_(to) {}

  /// A value of the old graph with these sizes, as `holder` now has it.
  Rows rowsOf(Value* holder, Dims old, Place place, bool isSure) const;
  Dims sizesForAll(Dims sizes, size_t axis) const;

  /// Each row under the sizes that the old graph gives the whole batch.
  Rows reshaped(Rows rows, Dims old);
  /// Only the rows of a batch of 1 can move, as an operator that needs a larger one elsewhere mixes its rows.
  Rows moved(Rows rows, const Place& place);
  /// A value that does not depend on the batch, for each row.
  Rows spread(Value* value, const Place& place);

 private:
  Rows inFront(Rows rows);
  Rows exchanged(const Rows& rows, const Place& place, Dim first, Dim passed, bool movesForward);
  Value* firstRowOf(Value* value, const Place& place);

  Workbench& bench_;
  int64_t from_;
  Dim to_;
};

}  // namespace netlathe::adapt
