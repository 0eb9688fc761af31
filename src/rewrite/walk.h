#pragma once

#include <span>
#include <unordered_map>
#include <vector>

#include "rewrite/rewriter.h"

namespace netlathe {

/// Infers every node afresh, each after those that it reads, and offers it to the rules of some passes.
/// After a rewrite it returns only to what that touched, so a walk is linear in the graph.
class Walk {
 public:
  /// A pass, and the record that its time and rewrites are added to.
  struct Entry {
    const Pass* pass;
    PassRecord* record;
    /// Which of its rules take part.
    bool waits;
  };

  /// With `factsAreFresh`, only what a rewrite touches is inferred.
  Walk(Rewriter& rewriter, std::vector<Entry> passes, bool factsAreFresh);

  /// Visits up to `count` nodes. False when none is left.
  bool advance(size_t count);
  /// From 0 to 1.
  double progress() const;

 private:
  struct RuleGroup {
    PassRecord* record;
    std::vector<const Rule*> rules;
  };
  enum class Mark : uint8_t { Waiting, Visited, Requeued };

  void start();
  bool mustRepeat() const;
  void enter(Graph* graph);
  void visit(Node* node);
  bool rewrite(Node* node, bool isRevisit);
  bool tryRules(const RuleGroup& group, const Node& node, bool isRevisit);
  void queueTouched(const Graph* graph);
  const std::vector<RuleGroup>& rulesFor(const Operator& op);
  Mark& mark(const Node* node);

  Rewriter& rewriter_;
  std::vector<Entry> passes_;
  std::unordered_map<const Operator*, std::vector<RuleGroup>> rulesByOperator_;
  /// The next node is last.
  Nodes pending_;
  std::vector<Mark> marks_;
  std::vector<Graph*> bodies_;
  size_t initialCount_ = 0;
  size_t rewritesAtStart_ = 0;
  int rounds_ = 0;
  bool keepsFacts_;
};

}  // namespace netlathe
