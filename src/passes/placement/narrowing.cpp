// Each chosen node is rebuilt in i32 and followed by a Cast back. Its readers look through that Cast, which goes
// when the last of them has.

#include "passes/placement/narrowing.h"

#include <algorithm>
#include <unordered_map>
#include <utility>

#include "ir/traversal.h"
#include "kernels/cast.h"
#include "passes/onnx/match.h"
#include "passes/placement/integer_ranges.h"
#include "passes/placement/narrow_region.h"
#include "passes/placement/placement.h"

namespace netlathe {
namespace {

constexpr Rule kNarrowIntegers{"narrow-integers", Exactness::Exact, "Integers that fit in int32 are int32", ""};
constexpr Rule kCastFirst{"cast-first", Exactness::Exact, "An int64 is converted before it is moved", ""};

Value* castTo(Patch& patch, Value* x, ElementType type) {
  return x->element() == type ? x : patch.op("Cast", {x}, {{"to", static_cast<int64_t>(type)}});
}

/// Null unless `value` is an i32 that was made wider.
Value* beforeWidening(const Value* value) {
  const Node* cast = value->producedBy("Cast");
  return cast && cast->input(0)->element() == ElementType::Int32 && isWideResult(*cast, value) ? cast->input(0)
                                                                                               : nullptr;
}

class Narrower {
 public:
  Narrower(Rewriter& rewriter, Graph* graph) : rewriter_(rewriter), graph_(graph) {}

  void narrow(const Node& node) {
    if (!node.isAlive() || rewriter_.isStopped()) return;
    Patch patch = rewriter_.startPatch(graph_);
    patch.allowMoreNodes();
    patch.allowMoreData();
    Values operands = node.inputList();
    for (size_t index = 0; index < operands.size(); ++index) {
      if (isWideData(node, index)) operands[index] = narrowed(patch, operands[index]);
    }
    Values results;
    if (node.is("Cast") && (isWideResult(node, node.output()) || node.output()->element() == ElementType::Int32)) {
      results = {castTo(patch, operands[0], ElementType::Int32)};
    } else {
      const auto outputs = patch.rebuild(node, std::move(operands))->outputs();
      results.assign(outputs.begin(), outputs.end());
    }
    for (size_t index = 0; index < results.size(); ++index) {
      patch.replace(node.output(index), castTo(patch, results[index], node.output(index)->element()));
    }
    if (!rewriter_.commit(kNarrowIntegers, patch)) narrowed_.clear();
  }

  void narrowIndices(const Node& node) {
    Value* indices = takesEitherWidth(node, 1) ? beforeWidening(node.input(1)) : nullptr;
    if (!indices || rewriter_.isStopped()) return;
    Patch patch = rewriter_.startPatch(node.graph());
    patch.replace(node, patch.rebuildWith(node, 1, indices));
    rewriter_.commit(kNarrowIntegers, patch);
  }

 private:
  Value* narrowed(Patch& patch, Value* wide) {
    if (Value* narrow = beforeWidening(wide)) return narrow;
    Value*& narrow = narrowed_[wide];
    if (narrow && (narrow->isAlive() || patch.isNew(narrow))) return narrow;
    const Tensor* tensor = wide->constant();
    narrow = tensor ? patch.constant(castArray(tensor->load(), ElementType::Int32), wide->name)
                    : castTo(patch, wide, ElementType::Int32);
    return narrow;
  }

  Rewriter& rewriter_;
  Graph* graph_;
  std::unordered_map<const Value*, Value*> narrowed_;
};

/// By node number: whether its i64 is all that keeps the target from running it.
std::vector<bool> findHeldBack(const Model& model, const Profile& profile) {
  const std::vector<Obstacle> now = placeNodes(model, profile);
  const std::vector<Obstacle> then = placeNodes(model, profile, ElementType::Int32);
  std::vector<bool> isHeldBack(now.size());
  for (size_t number = 0; number < now.size(); ++number) isHeldBack[number] = now[number] && !then[number];
  return isHeldBack;
}

void narrowRegions(Rewriter& rewriter, const Profile& profile, const std::vector<bool>& isHeldBack) {
  const IntegerRanges ranges(rewriter.model());
  std::vector<Nodes> chosen;
  for (const Graph* graph : allGraphs(rewriter.model())) {
    Nodes candidates = runOrder(graph).nodes;
    std::erase_if(candidates, [&](const Node* node) {
      const bool isOrdered = !node->runsAfter().empty() || !node->runsBefore().empty();
      return !isHeldBack[node->number()] || isOrdered || !ranges.worksInInt32(*node);
    });
    chosen.push_back(chooseNarrowed(candidates, !profile.has("Cast", ElementType::Int64)));
  }
  for (const Nodes& nodes : chosen) {
    if (nodes.empty()) continue;
    Graph* graph = nodes[0]->graph();
    Narrower narrower(rewriter, graph);
    for (const Node* node : nodes) narrower.narrow(*node);
    for (const Node* node : nodesWithin(graph)) {
      if (node->isAlive()) narrower.narrowIndices(*node);
    }
  }
}

/// A mask arrives as an i64 of which nothing is proved, and is reshaped before it is converted. Gives the new Cast.
const Node* castBeforeMove(Rewriter& rewriter, const Node& cast, const Profile& profile,
                           const std::vector<bool>& isHeldBack) {
  const Node* move = cast.input(0)->producer();
  const ElementType type = cast.output()->element();
  if (!move || move->number() >= isHeldBack.size() || !isHeldBack[move->number()] || rewriter.isStopped() ||
      !(move->has(kReshapes) || move->is("Expand") || move->is("Transpose")) ||
      !onnx::soleProducer(cast.input(0), move->op().type) || !profile.has(move->op().type, type) ||
      !(onnx::isCommonFloat(type) || type == ElementType::Int32 || type == ElementType::Bool)) {
    return nullptr;
  }
  Patch patch = rewriter.startPatch(cast.graph());
  const Node* earlier = patch.rebuildWith(cast, 0, move->input(0));
  patch.replace(cast.output(), patch.rebuildWith(*move, 0, earlier->output())->output());
  return rewriter.commit(kCastFirst, patch) ? earlier : nullptr;
}

}  // namespace

void narrowIntegers(Rewriter& rewriter, const Profile& profile) {
  const Model& model = rewriter.model();
  const std::vector<bool> isHeldBack = findHeldBack(model, profile);
  narrowRegions(rewriter, profile, isHeldBack);
  for (const Graph* graph : allGraphs(model)) {
    for (const Node* node : graph->nodes()) {
      while (node && node->isAlive() && node->is("Cast")) node = castBeforeMove(rewriter, *node, profile, isHeldBack);
    }
  }
}

}  // namespace netlathe
