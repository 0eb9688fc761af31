#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <unordered_map>
#include <unordered_set>

#include "analysis/evaluator.h"

namespace netlathe {

using Region = std::unordered_set<const Node*>;

/// Where a trial draws its numbers from.
struct TrialRanges {
  Interval sizes;
  Interval integers;
};

/// Why a trial has no answer. The text is one of a few, so that the report can count by it.
class Inconclusive : public Error {
 public:
  using Error::Error;
};

/// Other numbers would not help.
class TooLargeToTry : public Inconclusive {
 public:
  TooLargeToTry() : Inconclusive("its tensors are too large") {}
};

/// One run of some nodes that are cut out of their graph. What they read from outside is made up at random, within
/// all that inference has proved about it.
class Trial {
 public:
  Trial(const Region& region, const TrialRanges& ranges, uint64_t seed)
      : region_(region), ranges_(ranges), state_(seed) {}

  /// Runs the nodes that it needs. Throws Inconclusive.
  const Datum& valueOf(const Value* value);

  /// The results that it made up, as their nodes are outside the region.
  const std::vector<const Value*>& border() const { return border_; }
  uint64_t steps() const { return steps_; }
  /// Of the finite floats that it has seen. Rounding errors are in proportion to it.
  double largestMagnitude() const;

 private:
  void run(const Node& node);
  void requireAffordable(const Node& node);
  void spend(int64_t elements);
  void learnSymbols(const Value& value, const Datum& datum);
  Datum makeUp(const Value& value);
  Array randomArray(ElementType type, Ints dims);
  int64_t choose(Dim dim, bool isSize);
  std::optional<int64_t> numberFor(Dim dim) const;
  int64_t draw(Interval range);

  const Region& region_;
  TrialRanges ranges_;
  uint64_t state_;
  Bindings values_;
  std::unordered_map<const Polynomial*, int64_t> symbols_;
  std::vector<const Value*> border_;
  uint64_t steps_ = 0;
};

}  // namespace netlathe
