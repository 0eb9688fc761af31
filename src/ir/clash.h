#pragma once

// What the checks in `OpDef::clash` share. What is not known never clashes.

#include "ir/node.h"

namespace netlathe::clash {

/// `definition` with that check.
constexpr OpDef checkedBy(Clash (*check)(const Node&), OpDef definition) {
  definition.clash = check;
  return definition;
}

inline Clash ofSizesIf(bool isProved) { return isProved ? Clash::OfSizes : Clash::None; }

/// Each takes the index of an operand, which may be omitted.
const Dims* shape(const Node& node, size_t operand);
const Dims* contents(const Node& node, size_t operand);
Dim rank(const Node& node, size_t operand);
/// A negative axis counts from the end.
Dim size(const Node& node, size_t operand, int64_t axis);

inline bool differ(Dim a, Dim b) { return provablyDifferent(a, b); }
bool isOutside(Dim index, Dim count);
bool anyOutside(const Ints& axes, Dim count);
bool leavesRemainder(Dim size, Dim divisor);
/// Without their last `skipped` axes. If `isOneWay`, only `a` may be stretched.
bool cannotBroadcast(const Dims* a, const Dims* b, bool isOneWay, size_t skipped = 0);
/// Whether the attribute "axis" names no axis of operand 0, with `added` more.
bool lacksAxis(const Node& node, int added = 0);
/// Of operand 0 and operand `right`, each of which may be transposed.
bool cannotMultiply(const Node& node, size_t right, bool transposesLeft = false, bool transposesRight = false);

// Checks for operators that several dialects have.
Clash inAxis(const Node& node);
/// The attribute "axis" names an axis that the result gains.
Clash inNewAxis(const Node& node);
Clash inBroadcast(const Node& node);
Clash inCount(const Node& node);
/// The axes are operand 1, or else the attribute "axes".
Clash inReducedAxes(const Node& node);
Clash inConcatenation(const Node& node);
Clash inStack(const Node& node);
Clash inGather(const Node& node);
/// Operand 1 has an entry for each axis of operand 0.
Clash inEntriesForAxes(const Node& node);

}  // namespace netlathe::clash
