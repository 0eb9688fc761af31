// A branch that can only lead to an error is never taken in a run that succeeds. PyTorch exports `squeeze(axis)` as
// "if that size is 1, squeeze", although what follows takes only one of the two ranks. And a branch may be meant for
// other sizes than the inputs have: once that is plain to see, checkers refuse the whole model.

#include <algorithm>
#include <array>
#include <unordered_map>
#include <utility>

#include "analysis/inference.h"
#include "analysis/size_clash.h"
#include "ir/traversal.h"
#include "passes/onnx/build.h"
#include "passes/onnx/control_flow/regions.h"
#include "passes/passes.h"
#include "rewrite/effects.h"

namespace netlathe {
namespace {

constexpr std::array kFailingBranchRules{
    Rule{"if-failing-branch", Exactness::Exact,
         "An If takes its other branch if one gives a later node an operand of a rank that it refuses"},
    Rule{"if-impossible-branch", Exactness::Exact,
         "An If takes its other branch if one holds a node whose operands' sizes can never fit it"},
    Rule{"loop-impossible-body", Exactness::Exact,
         "A Loop that need not run is skipped if its body holds a node whose operands' sizes can never fit it"},
    Rule{"hide-impossible-sizes", Exactness::Exact,
         "Any other such node of a subgraph reads its operands through a Reshape whose sizes only a run tells"},
};
constexpr const Rule& kIfFailingBranch = kFailingBranchRules[0];
constexpr const Rule& kIfImpossibleBranch = kFailingBranchRules[1];
constexpr const Rule& kLoopImpossibleBody = kFailingBranchRules[2];
constexpr const Rule& kHideImpossibleSizes = kFailingBranchRules[3];

bool isUndecidedIf(const Node& node) { return onnx::isSoundIf(node) && !onnx::soleNumber(node.input(0)); }

/// Fixes the condition of an If of which exactly one branch `fails`.
template <typename Fails>
void takeSoundBranch(Rewriter& rewriter, const Rule& rule, Node* node, Fails fails) {
  if (!rewriter.mayApply(rule)) return;
  const bool elseFails = fails(false);
  if (elseFails == fails(true)) return;
  rewriter.model().setInput(node, 0, onnx::addTruth(rewriter.model(), node->graph(), elseFails, {}));
  rewriter.record(rule, {}, {});
}

/// Infers what follows an If as though one branch were taken. It works on drafts, so no fact of the model changes.
class BranchTrial {
 public:
  static constexpr size_t kMaxNodes = 128;

  explicit BranchTrial(Model& model) : model_(model) {}

  bool failsAfter(const Node& node, bool truth, std::span<Node* const> following) {
    takeResults(node, truth);
    return failsIn(following);
  }

 private:
  Value* supposed(Value* value) const {
    const auto found = supposed_.find(value);
    return found == supposed_.end() ? value : found->second;
  }

  void takeResults(const Node& node, bool truth) {
    for (const Value* result : node.outputs()) {
      if (result) supposed_[result] = supposed(onnx::branchOf(node, truth)->outputs()[result->resultIndex()]);
    }
  }

  bool failsIn(std::span<Node* const> nodes) {
    for (const Node* node : nodes) {
      if (++visited_ > kMaxNodes) return false;
      if (node->isOpaque() || !hasUsedResult(*node)) continue;
      if (onnx::isSoundIf(*node) ? failsInIf(*node) : failsAt(*node)) return true;
    }
    return false;
  }

  bool failsInIf(const Node& node) {
    const auto fails = [&](bool truth) { return failsIn(onnx::branchOf(node, truth)->nodes()); };
    const auto condition = onnx::soleNumber(supposed(node.input(0)));
    if (!condition) return fails(true) && fails(false);
    if (fails(*condition != 0)) return true;
    takeResults(node, *condition != 0);
    return false;
  }

  bool failsAt(const Node& node) {
    Values operands;
    for (Value* operand : node.inputs()) operands.push_back(supposed(operand));
    if (std::ranges::equal(operands, node.inputs()) || !node.subgraphs().empty()) return false;
    Node* draft =
        model_.draftNode(node.graph(), &node.op(), std::move(operands), node.outputs().size(), node.attributes);
    if (hasRankClash(*draft)) return true;
    inferNode(model_, draft);
    for (const Value* result : node.outputs()) {
      if (result) supposed_[result] = draft->output(result->resultIndex());
    }
    return false;
  }

  Model& model_;
  std::unordered_map<const Value*, Value*> supposed_;
  size_t visited_ = 0;
};

bool choosesBetweenRanks(const Node& node) {
  const auto mayAgree = [](const Value* a, const Value* b) {
    return !a->rank() || !b->rank() || a->rank() == b->rank();
  };
  return isUndecidedIf(node) &&
         !std::ranges::equal(onnx::branchOf(node, true)->outputs(), onnx::branchOf(node, false)->outputs(), mayAgree);
}

void avoidFailingBranchesIn(Rewriter& rewriter, Graph* graph) {
  sortNodes(rewriter.model(), graph);
  const Nodes nodes = graph->nodes();
  for (size_t index = 0; index < nodes.size(); ++index) {
    if (!choosesBetweenRanks(*nodes[index])) continue;
    takeSoundBranch(rewriter, kIfFailingBranch, nodes[index], [&](bool truth) {
      return BranchTrial(rewriter.model()).failsAfter(*nodes[index], truth, std::span(nodes).subspan(index + 1));
    });
  }
}

bool isImpossible(const Graph* graph);

/// Only clashes that no runtime forgives. Some let an empty operand pass where it does not fit.
bool alwaysFails(const Node* node) {
  if (onnx::isSoundIf(*node)) {
    return isImpossible(onnx::branchOf(*node, true)) && isImpossible(onnx::branchOf(*node, false));
  }
  if (node->isOpaque() || !hasUsedResult(*node)) return false;
  if (hasRankClash(*node)) return true;
  if (!hasSizeClash(*node)) return false;
  const Dims* target = node->is("Reshape") && node->input(1)->contents ? &*node->input(1)->contents : nullptr;
  if (node->has(kBroadcasting) || (target && std::ranges::count(*target, Dim(-1)) == 1)) return true;
  const auto hasElements = [](const Value* operand) {
    return !operand || (operand->shape() && provablyAtMost(1, product(*operand->shape())));
  };
  return node->isAnyOf("Concat Conv Gemm MatMul Reshape Split Squeeze Transpose") &&
         std::ranges::all_of(node->inputs(), hasElements);
}

bool isImpossible(const Graph* graph) { return std::ranges::any_of(graph->nodes(), alwaysFails); }

/// Whether only a run tells if the body is entered.
bool isUndecidedLoop(const Node& node) {
  if (!node.is("Loop") || !node.graphAttribute("body") || node.inputs().size() < 2) return false;
  const auto limit = node.input(0) ? onnx::soleNumber(node.input(0)) : 1;
  const auto starts = node.input(1) ? onnx::soleNumber(node.input(1)) : 1;
  return !(limit && starts) && limit.value_or(1) > 0 && starts != 0;
}

void avoidImpossibleSubgraphs(Rewriter& rewriter) {
  Model& model = rewriter.model();
  for (Node* node : onnx::restructurableNodes(model, isUndecidedIf)) {
    takeSoundBranch(rewriter, kIfImpossibleBranch, node,
                    [node](bool truth) { return isImpossible(onnx::branchOf(*node, truth)); });
  }
  for (Node* node : onnx::restructurableNodes(model, isUndecidedLoop)) {
    if (!rewriter.mayApply(kLoopImpossibleBody) || !isImpossible(node->graphAttribute("body"))) continue;
    model.setInput(node, 1, onnx::addTruth(model, node->graph(), false, {}));
    rewriter.record(kLoopImpossibleBody, {}, {});
  }
}

/// The subgraph may never run, or run on empty tensors that a runtime lets pass. Runtimes infer sizes while they load
/// a model, through all that is constant. So the sizes go through a 0 that comes from a random number.
void hideSizes(Rewriter& rewriter, const Node& node) {
  Patch patch = rewriter.startPatch(node.graph());
  Value* fraction = patch.op("RandomUniform", {}, {{"shape", Ints{1}}, {"high", 0.5F}});
  Value* zero = patch.op("Cast", {fraction}, {{"to", static_cast<int64_t>(ElementType::Int64)}});
  Values operands = node.inputList();
  for (Value*& operand : operands) {
    if (!operand || !operand->shape()) continue;
    Value* sizes = patch.op("Shape", {operand});
    // A Slice hides the rank too.
    sizes = patch.versionOf("Slice") >= 10 ? patch.op("Slice", {sizes, zero, patch.ints({onnx::kToTheEnd})})
                                           : patch.op("Add", {sizes, zero});
    operand = patch.op("Reshape", {operand, sizes});
  }
  const Node* hidden = patch.rebuild(node, std::move(operands));
  patch.allowMoreNodes();
  if (!hasSizeClash(*hidden)) patch.replace(node, hidden);
  rewriter.commit(kHideImpossibleSizes, patch);
}

/// Only the first clash of each subgraph, as what follows may depend on it.
void hideImpossibleSizes(Rewriter& rewriter) {
  const auto clashes = [](const Node* node) { return node->subgraphs().empty() && hasSizeClash(*node); };
  for (const Graph* graph : graphsWithin(rewriter.model().mainGraph())) {
    if (!graph->owner() || graph->owner()->isOpaque() || !rewriter.mayApply(kHideImpossibleSizes)) continue;
    const Nodes nodes = graph->nodes();
    if (const auto first = std::ranges::find_if(nodes, clashes); first != nodes.end()) hideSizes(rewriter, **first);
  }
}

void avoidFailingBranches(Rewriter& rewriter) {
  const size_t before = rewriter.log().rewrites.size();
  avoidImpossibleSubgraphs(rewriter);
  const Graph* done = nullptr;
  for (const Node* node : onnx::restructurableNodes(rewriter.model(), choosesBetweenRanks)) {
    if (std::exchange(done, node->graph()) != node->graph()) avoidFailingBranchesIn(rewriter, node->graph());
  }
  if (rewriter.log().rewrites.size() == before) hideImpossibleSizes(rewriter);
}

}  // namespace

constinit const Pass kFailingBranchesPass{.name = "failing-branches",
                                          .summary = "Avoids a branch or a loop's body that can only lead to an error",
                                          .rules = kFailingBranchRules,
                                          .run = avoidFailingBranches,
                                          .dialect = "onnx"};

}  // namespace netlathe
