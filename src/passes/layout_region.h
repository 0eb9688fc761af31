#pragma once

#include <cstdint>
#include <optional>
#include <unordered_map>
#include <vector>

#include "passes/transpose_motion.h"

namespace netlathe {

/// The work that goes into transposing, or a change in it.
struct MotionCost {
  /// With every size that is not a number at one nominal value.
  int64_t bytes = 0;
  int64_t nodes = 0;
  int64_t storedBytes = 0;
};

/// The permutation of a transposition, or of a reshape that one has become. `node` may be null.
std::optional<Ints> effectivePermutation(const Node* node);

/// Whether transposing a tensor of these sizes by `order` gives the same tensor. An empty order is the identity.
bool changesNothing(const Dims& sizes, const Ints& order);

/// Nodes that would run in another order of axes, and what that would cost. The graph does not change.
class LayoutRegion {
 public:
  struct Member {
    Node* node;
    AxisFlow flow;
    Ints order;
  };

  /// How a member reads an operand.
  struct Reading {
    /// Of the operand's own axes; empty to take it as it is.
    Ints order;
    /// For an operand that broadcasts from a lower rank: it is transposed for this reader alone, by `ownOrder`, and
    /// then gets `newAxes`.
    bool isPrivate = false;
    Ints ownOrder;
    Ints newAxes;
  };
  static Reading readingOf(const Member& member, size_t index);
  /// Empty for the identity.
  static Ints resultOrderOf(const Member& member);

  LayoutRegion(const MotionDialect& dialect, bool mayRound) : dialect_(dialect), mayRound_(mayRound) {}

  /// Adds a node that reads or makes `anchor`, so that it does so transposed by `order`. False if it cannot.
  bool join(Node* node, const Value* anchor, const Ints& order);

  const std::vector<Member>& members() const { return members_; }
  bool contains(const Node* node) const;
  /// Empty if the value stays as it is.
  const Ints& orderOf(const Value* value) const { return values_.at(value).order; }
  /// The change from the graph as it is.
  const MotionCost& cost() const { return cost_; }

 private:
  struct Tracked {
    Ints order;
    bool isMadeInside = false;
    bool isBesideQuantizer = false;
    size_t usesInside = 0;
    /// Once it is made inside: the transpositions that read it, and how they change.
    size_t transposingUses = 0;
    MotionCost ofTransposingUses;
  };

  std::optional<AxisFlow> flowOf(const Node& node) const;
  bool fits(const Member& member) const;
  bool mayTrack(const Value* value, const Ints& order) const;
  void track(const Value* value, const Ints& order, bool isMadeHere);
  /// Of a new transposition of the value.
  static MotionCost insertingCost(const Value* value, const Tracked& tracked);
  static MotionCost costOf(const Value* value, const Tracked& tracked);

  const MotionDialect& dialect_;
  bool mayRound_;
  std::vector<Member> members_;
  std::unordered_map<const Value*, Tracked> values_;
  MotionCost cost_;
};

}  // namespace netlathe
