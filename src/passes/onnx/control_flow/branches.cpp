#include <algorithm>
#include <array>
#include <unordered_map>
#include <unordered_set>
#include <utility>

#include "base/hash.h"
#include "ir/equality.h"
#include "ir/traversal.h"
#include "passes/onnx/control_flow/regions.h"
#include "passes/passes.h"
#include "rewrite/effects.h"
#include "tensor/compare.h"

namespace netlathe {
namespace {

using onnx::branchOf;

bool inlineBranch(const Node& node, Patch& patch, bool condition) {
  const Values results = onnx::inlineBody(patch, node, branchOf(node, condition), {});
  for (size_t index = 0; index < results.size(); ++index) {
    if (node.output(index)) patch.replace(node.output(index), results[index]);
  }
  return true;
}

bool inlineKnownBranch(const Node& node, Patch& patch) {
  const auto condition = onnx::soleNumber(node.input(0));
  return condition && onnx::isSoundIf(node) && hasUsedResult(node) && inlineBranch(node, patch, *condition != 0);
}

bool inlineEqualBranches(const Node& node, Patch& patch) {
  return onnx::isSoundIf(node) && hasUsedResult(node) && sameGraph(*branchOf(node, true), *branchOf(node, false)) &&
         inlineBranch(node, patch, true);
}

bool forwardCommonResults(const Node& node, Patch& patch) {
  if (!onnx::isSoundIf(node)) return false;
  for (size_t index = 0; index < node.outputs().size(); ++index) {
    Value* result = node.output(index);
    Value* common = onnx::behindCopies(branchOf(node, true)->outputs()[index]);
    if (!result || !result->isUsed()) continue;
    if (!isSameValue(common, onnx::behindCopies(branchOf(node, false)->outputs()[index]))) continue;
    patch.replace(result, node.graph()->isWithin(common->graph()) ? common : patch.constant(common->tensor));
  }
  return !patch.isEmpty();
}

constexpr std::array kBranchRules{
    Rule{"if-known", Exactness::Exact, "An If whose condition is known is that branch", "If", inlineKnownBranch},
    Rule{"if-equal-branches", Exactness::Exact, "An If with equal branches is either of them", "If",
         inlineEqualBranches},
    Rule{"if-common-result", Exactness::Exact,
         "A result that is the same outer value or constant in both branches is that value", "If",
         forwardCommonResults},
    Rule{"if-not", Exactness::Exact, "If(Not(c)) is If(c) with its branches swapped"},
    Rule{"if-own-condition", Exactness::Exact, "Inside a branch, the condition that leads there is a constant"},
    Rule{"if-unused-results", Exactness::Exact, "Branches no longer return what nothing uses"},
    Rule{"if-common-work", Exactness::Exact, "What both branches compute from outer values is computed once, before"},
    Rule{"if-merge", Exactness::Exact, "Two Ifs on one condition are one, if no other node lies between them"},
};
constexpr const Rule& kIfNot = kBranchRules[3];
constexpr const Rule& kIfOwnCondition = kBranchRules[4];
constexpr const Rule& kIfUnusedResults = kBranchRules[5];
constexpr const Rule& kIfCommonWork = kBranchRules[6];
constexpr const Rule& kIfMerge = kBranchRules[7];

void swapNegatedBranches(Rewriter& rewriter, Node* node) {
  const Node* negation = node->input(0)->producedBy("Not");
  if (!negation || !rewriter.mayApply(kIfNot)) return;
  Graph* whenTrue = branchOf(*node, true);
  Graph* whenFalse = branchOf(*node, false);
  node->attributes = withAttribute(withAttribute(node->attributes, "then_branch", whenFalse), "else_branch", whenTrue);
  rewriter.model().setInput(node, 0, negation->input(0));
  rewriter.record(kIfNot, {}, {});
}

void fixOwnCondition(Rewriter& rewriter, const Node& node, bool truth) {
  const Value* condition = node.input(0);
  if (condition->hasOneUse() || condition->constant()) return;
  // An If takes one element under any sizes, but other readers need the sizes too.
  const auto sizes = condition->type.staticShape();
  if (sizes && checkedCount(*sizes) != 1) return;
  Graph* branch = branchOf(node, truth);
  Value* known = nullptr;
  for (Node* reader : nodesWithin(branch)) {
    if (reader->kept || (!sizes && !reader->is("If"))) continue;
    for (size_t index = 0; index < reader->inputs().size(); ++index) {
      if (reader->input(index) != condition || !rewriter.mayApply(kIfOwnCondition)) continue;
      if (!known) known = onnx::addTruth(rewriter.model(), branch, truth, sizes.value_or(Ints{}));
      rewriter.model().setInput(reader, index, known);
      rewriter.record(kIfOwnCondition, {}, {});
    }
  }
}

void dropUnusedResults(Rewriter& rewriter, Node* node) {
  std::vector<bool> unused;
  for (const Value* result : node->outputs()) unused.push_back(!result || !result->isUsed());
  Values rest = onnx::unmarked(node->outputs(), unused);
  if (rest.empty() || rest.size() == unused.size() || !rewriter.mayApply(kIfUnusedResults)) return;
  Model& model = rewriter.model();
  for (Graph* branch : node->subgraphs()) onnx::removeOutputs(model, branch, unused);
  rewriter.record(kIfUnusedResults, {node},
                  {onnx::reissue(model, node, node->inputList(), std::move(rest), node->attributes)});
}

uint64_t hashOfOuterWork(const Node& node) {
  uint64_t hash = hashOfOperation(node);
  for (const Value* operand : node.inputs()) {
    if (operand) hash = combineHash(hash, operand->constant() ? fingerprint(*operand->tensor) : operand->number());
  }
  return hash;
}

/// A result that both branches return, but in different places, would cost an Identity in each.
bool savesByMovingOut(const Node& a, const Node& b) {
  const auto placeOf = [](const Value* result) {
    return std::ranges::find_if(result->uses(), [](const Use& use) { return use.node->isReturn(); })->index;
  };
  return std::ranges::equal(a.outputs(), b.outputs(), [&](const Value* first, const Value* second) {
    if (!first || !second) return first == second;
    return !first->isOutput() || !second->isOutput() || placeOf(first) == placeOf(second);
  });
}

/// Quantizers look for the operands of a product in its own graph, and for a tied weight behind its Transpose.
bool feedsProduct(const Node& node) {
  const auto multiplies = [](const Use& use) {
    return use.node->op().definition && use.node->op().definition->multiplyAdds;
  };
  return std::ranges::any_of(
      node.outputs(), [&](const Value* result) { return result && std::ranges::any_of(result->uses(), multiplies); });
}

void moveOutCommonWork(Rewriter& rewriter, const Node& node) {
  Model& model = rewriter.model();
  const Graph* other = branchOf(node, false);
  std::unordered_map<uint64_t, Node*> twins;
  const auto offer = [&](Node* candidate) {
    if (candidate->graph() == other && onnx::readsOnlyOuterValues(*candidate)) {
      twins[hashOfOuterWork(*candidate)] = candidate;
    }
  };
  std::ranges::for_each(other->nodes(), offer);
  for (Node* work : branchOf(node, true)->nodes()) {
    if (twins.empty() || !rewriter.mayApply(kIfCommonWork)) return;
    const auto found = onnx::readsOnlyOuterValues(*work) ? twins.find(hashOfOuterWork(*work)) : twins.end();
    if (found == twins.end()) continue;
    Node* twin = found->second;
    if (!sameOperation(*work, *twin) || !std::ranges::equal(work->inputs(), twin->inputs(), isSameValue)) continue;
    if (!savesByMovingOut(*work, *twin) || feedsProduct(*work) || feedsProduct(*twin)) continue;
    twins.erase(found);
    Node* moved = onnx::moveOut(model, work);
    for (Value* result : twin->outputs()) {
      if (!result) continue;
      Value* shared = moved->output(result->resultIndex());
      onnx::redirectUses(model, result, shared);
      for (const Use& use : shared->uses()) offer(use.node);
    }
    model.erase(twin);
    rewriter.record(kIfCommonWork, {work, twin}, {moved});
  }
}

bool isMergeableIf(const Node& node) {
  return onnx::isSoundIf(node) && node.runsAfter().empty() && node.runsBefore().empty() &&
         std::ranges::count(node.outputs(), nullptr) == 0 && isPure(node);
}

/// Whether the last of these sorted nodes depends on the first through one of the others.
bool isLinkedIndirectly(std::span<Node* const> nodes) {
  std::unordered_set<const Node*> dependents;
  for (const Node* node : nodes.subspan(1)) {
    for (const Node* needed : predecessors(*node)) {
      if (dependents.contains(needed) || (needed == nodes.front() && node != nodes.back())) dependents.insert(node);
    }
  }
  return dependents.contains(nodes.back());
}

void mergeIfs(Rewriter& rewriter, Node* first, Node* second) {
  Model& model = rewriter.model();
  for (const bool truth : {true, false}) {
    Graph* into = branchOf(*first, truth);
    Graph* from = branchOf(*second, truth);
    Cloner cloner(model);
    for (const Value* result : first->outputs()) cloner.map(result, into->outputs()[result->resultIndex()]);
    onnx::copyInto(cloner, from, into);
    for (size_t index = 0; index < from->outputs().size(); ++index) {
      model.addOutput(into, cloner.mapped(from->outputs()[index]), from->outputDeclarations[index]);
    }
  }
  Values results(first->outputs().begin(), first->outputs().end());
  results.insert(results.end(), second->outputs().begin(), second->outputs().end());
  model.erase(second);
  rewriter.record(kIfMerge, {first, second},
                  {onnx::reissue(model, first, first->inputList(), std::move(results), first->attributes)});
}

/// Pairs lie in stretches of the order that do not overlap, so that merging one cannot link another.
void mergeIfsIn(Rewriter& rewriter, Graph* graph) {
  constexpr size_t kMaxDistance = 256;
  sortNodes(rewriter.model(), graph);
  const Nodes nodes = graph->nodes();
  std::unordered_map<const Value*, size_t> lastByCondition;
  size_t firstFree = 0;
  for (size_t index = 0; index < nodes.size() && rewriter.mayApply(kIfMerge); ++index) {
    if (!isMergeableIf(*nodes[index])) continue;
    const size_t last = std::exchange(lastByCondition.try_emplace(nodes[index]->input(0), index).first->second, index);
    if (last == index || last < firstFree || index - last > kMaxDistance) continue;
    if (isLinkedIndirectly(std::span(nodes).subspan(last, index - last + 1))) continue;
    mergeIfs(rewriter, nodes[last], nodes[index]);
    firstFree = index + 1;
  }
}

void restructureBranches(Rewriter& rewriter) {
  std::vector<Graph*> graphs;
  for (Node* node : onnx::restructurableNodes(rewriter.model(), onnx::isSoundIf)) {
    if (graphs.empty() || graphs.back() != node->graph()) graphs.push_back(node->graph());
    swapNegatedBranches(rewriter, node);
    for (const bool truth : {true, false}) fixOwnCondition(rewriter, *node, truth);
    moveOutCommonWork(rewriter, *node);
    dropUnusedResults(rewriter, node);
  }
  for (Graph* graph : graphs) mergeIfsIn(rewriter, graph);
}

}  // namespace

constinit const Pass kBranchesPass{.name = "branches",
                                   .summary = "Decides, trims and merges If nodes",
                                   .rules = kBranchRules,
                                   .run = restructureBranches,
                                   .dialect = "onnx"};

}  // namespace netlathe
