// It starts from all candidates, drops each that costs more Casts than it is worth, and then keeps the connected
// regions that still gain.

#include "passes/placement/narrow_region.h"

#include <algorithm>
#include <cstdint>
#include <unordered_map>
#include <unordered_set>

#include "passes/placement/integer_ranges.h"

namespace netlathe {
namespace {

/// In Casts that the target runs.
constexpr int64_t kCostOfFallback = 1024;

/// The values that change their type with the node. A constant needs no Cast.
Values valuesNarrowedBy(const Node& node) {
  Values values;
  for (size_t index = 0; index < node.inputs().size(); ++index) {
    if (isWideData(node, index) && !node.input(index)->constant()) values.push_back(node.input(index));
  }
  for (Value* result : node.outputs()) {
    if (isWideResult(node, result)) values.push_back(result);
  }
  return values;
}

class NarrowedNodes {
 public:
  explicit NarrowedNodes(bool castsFallBack) : costOfCast_(castsFallBack ? kCostOfFallback + 1 : 1) {}

  bool contains(const Node* node) const { return nodes_.contains(node); }

  /// Adds the node, or removes it. Gives the change in cost.
  int64_t toggle(const Node* node) {
    const int64_t sign = nodes_.erase(node) > 0 ? -1 : 1;
    if (sign > 0) nodes_.insert(node);
    int64_t change = -sign * kCostOfFallback;
    for (const Value* value : valuesNarrowedBy(*node)) {
      const auto [entry, isNew] = values_.try_emplace(value);
      Widths& widths = entry->second;
      if (isNew) {
        widths.uses =
            std::ranges::count_if(value->uses(), [](Use use) { return !takesEitherWidth(*use.node, use.index); });
      }
      change -= widths.needsCast() ? costOfCast_ : 0;
      (value->producer() == node ? widths.madeNarrow : widths.narrowUses) += sign;
      change += widths.needsCast() ? costOfCast_ : 0;
    }
    return change;
  }

  /// The members that share values with `first`, directly or not. Values in `seen` are not followed again.
  Nodes regionOf(Node* first, std::unordered_set<const void*>& seen) const {
    Nodes region;
    const auto reach = [&](Node* node) {
      if (contains(node) && seen.insert(node).second) region.push_back(node);
    };
    reach(first);
    for (size_t next = 0; next < region.size(); ++next) {
      for (const Value* value : valuesNarrowedBy(*region[next])) {
        if (!seen.insert(value).second) continue;
        reach(value->producer());
        for (const Use& use : value->uses()) reach(use.node);
      }
    }
    return region;
  }

 private:
  struct Widths {
    int64_t madeNarrow = 0;
    int64_t narrowUses = 0;
    /// Those that need one width or the other.
    int64_t uses = 0;

    bool needsCast() const { return madeNarrow > 0 ? narrowUses < uses : narrowUses > 0; }
  };

  int64_t costOfCast_;
  std::unordered_set<const void*> nodes_;
  std::unordered_map<const Value*, Widths> values_;
};

}  // namespace

bool isWideResult(const Node& node, const Value* result) {
  return result && result->element() == ElementType::Int64 && !node.is("Shape") && !node.is("ArgMax") &&
         !node.is("ArgMin");
}

bool takesEitherWidth(const Node& node, size_t index) {
  return index == 1 && !node.isReturn() &&
         (node.is("Gather") || node.is("GatherElements") || node.is("ScatterElements"));
}

Nodes chooseNarrowed(const Nodes& candidates, bool castsFallBack) {
  NarrowedNodes narrowed(castsFallBack);
  for (const Node* node : candidates) narrowed.toggle(node);
  const auto dropIfCheaper = [&narrowed](const Node* node) {
    if (narrowed.contains(node) && narrowed.toggle(node) >= 0) narrowed.toggle(node);
  };
  std::ranges::for_each(candidates, dropIfCheaper);
  std::for_each(candidates.rbegin(), candidates.rend(), dropIfCheaper);

  std::unordered_set<const void*> seen;
  for (Node* candidate : candidates) {
    const Nodes region = narrowed.regionOf(candidate, seen);
    int64_t gain = 0;
    for (const Node* node : region) gain += narrowed.toggle(node);
    if (gain <= 0) continue;
    for (const Node* node : region) narrowed.toggle(node);
  }
  Nodes chosen = candidates;
  std::erase_if(chosen, [&narrowed](const Node* node) { return !narrowed.contains(node); });
  return chosen;
}

}  // namespace netlathe
