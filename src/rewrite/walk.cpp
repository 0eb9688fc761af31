#include "rewrite/walk.h"

#include <algorithm>
#include <optional>
#include <string>
#include <utility>

#include "analysis/inference.h"
#include "base/stopwatch.h"
#include "base/text.h"
#include "ir/traversal.h"
#include "symbolic/symbol_table.h"

namespace netlathe {
namespace {

bool startsFrom(const Rule& rule, const Operator& op) {
  if (!rule.apply) return rule.outside && rule.outside->startsFrom(op);
  if (rule.operators == kCalls) return op.function != nullptr;
  if (!op.definition || (op.definition->traits & rule.traits) != rule.traits) return false;
  const auto names = splitWords(rule.operators);
  const std::string name = op.isStandard ? op.type : cat(op.domain, '.', op.type);
  return names.empty() || std::ranges::find(names, name) != names.end();
}

}  // namespace

Walk::Walk(Rewriter& rewriter, std::vector<Entry> passes, bool factsAreFresh)
    : rewriter_(rewriter),
      passes_(std::move(passes)),
      keepsFacts_(factsAreFresh && rewriter.model().functions().empty()) {
  start();
}

void Walk::start() {
  Model& model = rewriter_.model();
  rewriter_.memory().clear();
  rewritesAtStart_ = rewriter_.log().rewrites.size();
  ++rounds_;
  if (!keepsFacts_) restartInference(model);
  marks_.assign(model.nodeLimit(), Mark::Waiting);
  for (const Function* function : model.functions()) bodies_.push_back(function->body);
  enter(model.mainGraph());
  initialCount_ = pending_.size();
}

/// Earlier nodes have not seen the sizes that later ones proved equal. After a rewrite, another walk follows anyway.
bool Walk::mustRepeat() const {
  return !keepsFacts_ && rewriter_.model().symbols().hasNewEqualities() && rounds_ < kMaxProofRounds &&
         rewriter_.log().rewrites.size() == rewritesAtStart_;
}

void Walk::enter(Graph* graph) {
  // Fresh facts come from a walk that sorted the nodes and changed nothing.
  if (!keepsFacts_ || graph->owner()) sortNodes(rewriter_.model(), graph);
  const Nodes nodes = graph->nodes();
  for (const Node* node : nodes) mark(node) = Mark::Waiting;
  pending_.insert(pending_.end(), nodes.rbegin(), nodes.rend());
}

bool Walk::advance(size_t count) {
  for (; count > 0; --count) {
    if (pending_.empty() && bodies_.empty()) {
      if (!mustRepeat()) return false;
      start();
      continue;
    }
    if (pending_.empty()) {
      // A body serves every caller, so what one of them passed must be forgotten.
      for (Value* input : bodies_.back()->inputs()) {
        if (!rewriter_.model().dialect().statesTypes()) input->type = {};
        input->contents.reset();
      }
      enter(bodies_.back());
      bodies_.pop_back();
      continue;
    }
    Node* node = pending_.back();
    pending_.pop_back();
    if (node->isAlive()) visit(node);
  }
  return true;
}

double Walk::progress() const {
  return 1 - std::min(1.0, static_cast<double>(pending_.size()) / static_cast<double>(initialCount_ + 1));
}

void Walk::visit(Node* node) {
  const bool isRevisit = std::exchange(mark(node), Mark::Visited) != Mark::Waiting;
  if (!keepsFacts_ || isRevisit) inferNode(rewriter_.model(), node);
  if (node->kept || node->malformed) return;
  if (rewrite(node, isRevisit)) {
    if (node->isAlive()) {
      mark(node) = isRevisit ? Mark::Requeued : Mark::Waiting;
      pending_.push_back(node);
    }
    queueTouched(node->graph());
  } else if (!node->isOpaque()) {
    const size_t first = pending_.size();
    for (Graph* graph : node->subgraphs()) enter(graph);
    // What depends on the node depends on all that is inside it.
    for (size_t index = first; isRevisit && index < pending_.size(); ++index) mark(pending_[index]) = Mark::Requeued;
  }
}

bool Walk::rewrite(Node* node, bool isRevisit) {
  if (rewriter_.isStopped()) return false;
  std::optional<Stopwatch> stopwatch;
  if (rewriter_.settings().timesRules) stopwatch.emplace();
  for (const RuleGroup& group : rulesFor(node->op())) {
    const bool changed = tryRules(group, *node, isRevisit);
    if (stopwatch) group.record->seconds += stopwatch->lap();
    group.record->rewrites += uint64_t{changed};
    if (changed) return true;
  }
  return false;
}

bool Walk::tryRules(const RuleGroup& group, const Node& node, bool isRevisit) {
  for (const Rule* rule : group.rules) {
    Patch patch = rewriter_.startPatch(node.graph(), isRevisit);
    OutsideRule* outside = rule->outside;
    if (!(outside ? outside->apply(node, patch) : rule->apply(node, patch))) {
      rewriter_.discard(patch);
    } else if (rewriter_.commit(*rule, patch)) {
      if (outside) outside->applied(node, patch);
      return true;
    } else if (outside) {
      outside->refused(node, rewriter_.refusal());
    }
  }
  return false;
}

void Walk::queueTouched(const Graph* graph) {
  const Nodes& touched = rewriter_.touched();
  for (auto node = touched.rbegin(); node != touched.rend(); ++node) {
    // A node that is still waiting has its turn after all that it reads.
    if (!(*node)->isAlive() || (*node)->isReturn() || mark(*node) != Mark::Visited) continue;
    // Facts inside a subgraph hold only just after its owner was inferred, so the next walk takes those.
    if ((*node)->graph() != graph) continue;
    mark(*node) = Mark::Requeued;
    pending_.push_back(*node);
  }
}

const std::vector<Walk::RuleGroup>& Walk::rulesFor(const Operator& op) {
  const auto [entry, isNew] = rulesByOperator_.try_emplace(&op);
  if (!isNew) return entry->second;
  for (const auto& [pass, record, waits] : passes_) {
    RuleGroup group{record, {}};
    for (const Rule& rule : pass->rules) {
      if (rule.waits == waits && startsFrom(rule, op) && rewriter_.mayApply(rule)) group.rules.push_back(&rule);
    }
    if (!group.rules.empty()) entry->second.push_back(std::move(group));
  }
  return entry->second;
}

/// Nodes that are newer than the walk count as visited, so that they are queued when touched.
Walk::Mark& Walk::mark(const Node* node) {
  if (node->number() >= marks_.size()) marks_.resize(rewriter_.model().nodeLimit(), Mark::Visited);
  return marks_[node->number()];
}

}  // namespace netlathe
