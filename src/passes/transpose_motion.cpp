// A region grows outward from a transposition, one node at a time, and the stage of its growth that costs least is
// applied. Each move lowers the bytes that are transposed, or else the number of nodes, so none is ever undone.

#include "passes/transpose_motion.h"

#include <algorithm>
#include <deque>
#include <map>
#include <tuple>
#include <unordered_map>
#include <unordered_set>
#include <utility>

#include "base/sort.h"
#include "ir/traversal.h"
#include "passes/layout_region.h"
#include "rewrite/rewriter.h"
#include "tensor/recipes.h"

namespace netlathe {
namespace {

using RegionMember = LayoutRegion::Member;

/// Fills a patch with the nodes of a region in their new order of axes.
class RegionBuilder {
 public:
  RegionBuilder(Patch& patch, const MotionDialect& dialect) : patch_(patch), dialect_(dialect) {}

  bool build(std::span<const RegionMember> members) {
    const auto ordered = inRunOrder(members);
    if (!std::ranges::all_of(ordered, [this](const RegionMember* member) { return rebuild(*member); })) return false;
    for (const RegionMember* member : ordered) {
      for (Value* result : member->node->outputs()) replaceOutside(result);
    }
    return true;
  }

 private:
  /// Another value that is `order` applied to this one.
  struct Moved {
    Value* value;
    Ints order;
  };

  std::vector<const RegionMember*> inRunOrder(std::span<const RegionMember> members) {
    for (const RegionMember& member : members) waiting_[member.node] = {&member, 0};
    std::vector<const RegionMember*> ordered;
    for (const RegionMember& member : members) {
      const auto isMadeInside = [this](const Value* operand) {
        return operand && waiting_.contains(operand->producer());
      };
      const auto count = std::ranges::count_if(member.node->inputs(), isMadeInside);
      waiting_[member.node].second = count;
      if (count == 0) ordered.push_back(&member);
    }
    for (size_t next = 0; next < ordered.size(); ++next) {
      for (const Value* result : ordered[next]->node->outputs()) {
        for (const Use& use : result->uses()) {
          const auto user = waiting_.find(use.node);
          if (user != waiting_.end() && --user->second.second == 0) ordered.push_back(user->second.first);
        }
      }
    }
    return ordered;
  }

  Value* constantLike(const Value* original, TensorRef tensor) {
    Value* constant = patch_.constant(std::move(tensor), original->name);
    constant->type.quantization = original->type.quantization;
    return constant;
  }

  Value* transposed(Value* x, const Ints& order) {
    if (order.empty() || changesNothing(*x->shape(), order)) return x;
    if (x->constant()) return constantLike(x, transposedTensor(x->tensor, order));
    return dialect_.transpose(patch_, x, order);
  }

  /// A value of the old graph, transposed by `order`.
  Value* inOrder(Value* value, const Ints& order) {
    const auto inside = moved_.find(value);
    if (inside != moved_.end() && inside->second.order == order) return inside->second.value;
    if (inside == moved_.end() && order.empty()) return value;
    Value*& made = made_[{value->number(), order}];
    if (made) return made;
    if (inside != moved_.end()) {
      const Ints back = inside->second.order.empty() ? axisRange(0, *value->rank()) : inverted(inside->second.order);
      made = transposed(inside->second.value, order.empty() ? back : composed(back, order));
    } else if (const auto permutation = effectivePermutation(value->producer())) {
      made = transposed(value->producer()->input(0), composed(*permutation, order));
    } else {
      made = transposed(value, order);
    }
    return made;
  }

  Value* withNewAxes(Value* x, const Ints& axes) {
    if (!x || !x->constant()) return dialect_.unsqueeze(patch_, x, axes);
    Ints dims = x->tensor->dims;
    for (const int64_t axis : axes) dims.insert(dims.begin() + static_cast<std::ptrdiff_t>(axis), 1);
    dims.erase(dims.begin(), std::ranges::find_if(dims, [](int64_t size) { return size != 1; }));
    return constantLike(x, reshapedTensor(*x->tensor, std::move(dims)));
  }

  bool rebuild(const RegionMember& member) {
    const Node& node = *member.node;
    Values operands = node.inputList();
    for (size_t index = 0; index < operands.size(); ++index) {
      Value*& operand = operands[index];
      if (!operand) continue;
      const LayoutRegion::Reading reading = LayoutRegion::readingOf(member, index);
      operand = reading.isPrivate ? withNewAxes(inOrder(operand, reading.ownOrder), reading.newAxes)
                                  : inOrder(operand, reading.order);
      if (!operand) return false;
    }
    const Node* draft = node.has(kElementwise) || node.has(kBroadcasting)
                            ? patch_.rebuild(node, std::move(operands))
                            : dialect_.rebuild(patch_, node, member.flow, std::move(operands), member.order);
    if (!draft) return false;
    const Ints order = LayoutRegion::resultOrderOf(member);
    for (size_t index = 0; index < node.outputs().size(); ++index) {
      // The old sizes are proved, and the cost was worked out from them.
      const Dims& sizes = *node.output(index)->shape();
      draft->output(index)->type.shape = order.empty() ? sizes : permuted(sizes, order);
      moved_[node.output(index)] = {draft->output(index), order};
    }
    return true;
  }

  void replaceOutside(Value* result) {
    bool isReadOutside = false;
    for (const auto& [user, index] : result->uses()) {
      if (waiting_.contains(user)) continue;
      const bool mayChange = index == 0 && !user->isReturn() && user->graph() == result->graph();
      if (const auto permutation = mayChange ? effectivePermutation(user) : std::nullopt) {
        patch_.replace(user->output(), inOrder(result, *permutation));
      } else {
        isReadOutside = true;
      }
    }
    if (isReadOutside) patch_.replace(result, inOrder(result, {}));
  }

  Patch& patch_;
  const MotionDialect& dialect_;
  /// Each member, with the number of its operands that other members have yet to make.
  std::unordered_map<const Node*, std::pair<const RegionMember*, std::ptrdiff_t>> waiting_;
  std::unordered_map<const Value*, Moved> moved_;
  std::map<std::pair<uint32_t, Ints>, Value*> made_;
};

class RegionSearch {
 public:
  RegionSearch(Rewriter& rewriter, const MotionDialect& dialect) : rewriter_(rewriter), dialect_(dialect) {}

  /// Tries to move a transposition past what reads it, and then past what it reads.
  void startFrom(const Node& node) {
    const auto permutation = permutationOf(&node);
    if (!permutation || !node.input(0)->shape() || !reordersElements(*node.input(0)->shape(), *permutation)) return;
    if (!moveRegionAround(node.output(), inverted(*permutation), node.graph())) {
      moveRegionAround(node.input(0), *permutation, node.graph());
    }
  }

 private:
  /// A few searches may look at each node and value. Beyond that each has a small allowance, so the work is linear.
  bool mayVisit(std::vector<uint8_t>& visits, uint32_t number, size_t work) {
    constexpr uint8_t kFreeVisits = 4;
    if (number >= visits.size()) visits.resize(number + 1);
    if (visits[number] < kFreeVisits) {
      ++visits[number];
      return true;
    }
    if (work > allowance_) return false;
    allowance_ -= work;
    return true;
  }

  bool mayVisit(const Node* node) {
    // Counting the uses of many results is itself work.
    if (!mayVisit(nodeVisits_, node->number(), node->inputs().size() + node->outputs().size())) return false;
    return std::ranges::all_of(node->outputs(), [this](const Value* result) {
      return result && mayVisit(resultVisits_, result->number(), result->uses().size());
    });
  }

  Nodes neighboursOf(const Value* value, const Graph* graph) {
    Nodes nodes;
    if (value->constant() || !mayVisit(valueVisits_, value->number(), value->uses().size())) return nodes;
    if (value->producer()) nodes.push_back(value->producer());
    for (const Use& use : value->uses()) nodes.push_back(use.node);
    std::erase_if(nodes, [graph](const Node* node) { return node->graph() != graph || node->isReturn(); });
    sortStably(nodes, {}, &Node::number);
    nodes.erase(std::ranges::unique(nodes).begin(), nodes.end());
    return nodes;
  }

  bool moveRegionAround(const Value* seed, const Ints& seedOrder, Graph* graph) {
    constexpr size_t kAllowance = 64;
    allowance_ = kAllowance;
    LayoutRegion region(dialect_, rewriter_.mayApply(kMotionRules[1]));
    MotionCost best;
    size_t bestCount = 0;
    std::unordered_set<const Value*> queued{seed};
    for (std::deque<const Value*> pending{seed}; !pending.empty(); pending.pop_front()) {
      const Value* value = pending.front();
      const Ints order = value == seed ? seedOrder : region.orderOf(value);
      for (Node* node : neighboursOf(value, graph)) {
        if (region.contains(node) || !mayVisit(node) || !region.join(node, value, order)) continue;
        const MotionCost& cost = region.cost();
        if (cost.nodes <= 0 && std::cmp_less_equal(cost.storedBytes, kTinyBytes) &&
            std::tie(cost.bytes, cost.nodes) < std::tie(best.bytes, best.nodes)) {
          best = cost;
          bestCount = region.members().size();
        }
        for (const auto values : {node->inputs(), node->outputs()}) {
          for (const Value* next : values) {
            if (next && !next->constant() && !region.orderOf(next).empty() && queued.insert(next).second)
              pending.push_back(next);
          }
        }
      }
    }
    return bestCount > 0 && apply(std::span(region.members()).first(bestCount), graph);
  }

  bool apply(std::span<const RegionMember> members, Graph* graph) {
    const bool rounds = std::ranges::any_of(members, [](const RegionMember& member) { return member.flow.rounds; });
    const Rule& rule = kMotionRules[size_t{rounds}];
    if (!rewriter_.mayApply(rule)) return false;
    Patch patch = rewriter_.startPatch(graph);
    if (RegionBuilder(patch, dialect_).build(members)) return rewriter_.commit(rule, patch);
    rewriter_.discard(patch);
    return false;
  }

  Rewriter& rewriter_;
  const MotionDialect& dialect_;
  std::vector<uint8_t> nodeVisits_;
  std::vector<uint8_t> resultVisits_;
  std::vector<uint8_t> valueVisits_;
  size_t allowance_ = 0;
};

}  // namespace

void moveTranspositions(Rewriter& rewriter, const MotionDialect& dialect) {
  RegionSearch search(rewriter, dialect);
  for (const Graph* graph : allGraphs(rewriter.model())) {
    for (const Node* node : graph->nodes()) {
      if (node->isAlive() && !rewriter.isStopped()) search.startFrom(*node);
    }
  }
}

}  // namespace netlathe
