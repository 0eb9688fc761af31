// A branch that can only lead to an error is never taken in a run that succeeds. PyTorch exports `squeeze(axis)` as
// "if that size is 1, squeeze", although what follows takes only one of the two ranks. And a branch may be meant for
// other sizes than the inputs have: once that is plain to see, checkers refuse the whole model.

#include <algorithm>
#include <array>
#include <unordered_map>
#include <utility>

#include "analysis/inference.h"
#include "analysis/size_clash.h"
#include "base/text.h"
#include "ir/traversal.h"
#include "passes/onnx/regions.h"
#include "passes/passes.h"
#include "rewrite/effects.h"

namespace netlathe {
namespace {

constexpr std::array kFailingBranchRules{
    Rule{"if-failing-branch", Exactness::Exact,
         "An If takes its other branch if one gives a later node an operand of a rank that it refuses"},
    Rule{"if-impossible-branch", Exactness::Exact,
         "An If takes its other branch if one holds a node whose operands' sizes can never fit it"},
};

/// Whether the operator is defined for no operands of these ranks.
bool refusesRanks(const Node& node) {
  const auto differs = [&node](size_t index, std::optional<size_t> wanted) {
    return node.input(index) && node.input(index)->rank() && wanted && node.input(index)->rank() != wanted;
  };
  if (node.is("LSTM") || node.is("GRU") || node.is("RNN")) return differs(0, 3) || differs(5, 3);
  if (node.is("Conv") || node.is("ConvTranspose")) return differs(0, node.input(1)->rank());
  const Ints* axes = node.is("Transpose") ? node.attributeAs<Ints>("perm") : nullptr;
  return axes && !axes->empty() && differs(0, axes->size());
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
    if (refusesRanks(*draft)) return true;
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
  return onnx::isSoundIf(node) && !onnx::soleNumber(node.input(0)) &&
         !std::ranges::equal(onnx::branchOf(node, true)->outputs(), onnx::branchOf(node, false)->outputs(), mayAgree);
}

void avoidFailingBranchesIn(Rewriter& rewriter, Graph* graph) {
  Model& model = rewriter.model();
  const Rule& rule = kFailingBranchRules[0];
  sortNodes(model, graph);
  const Nodes nodes = graph->nodes();
  for (size_t index = 0; index < nodes.size() && rewriter.mayApply(rule); ++index) {
    Node* node = nodes[index];
    if (!choosesBetweenRanks(*node)) continue;
    const auto fails = [&](bool truth) {
      return BranchTrial(model).failsAfter(*node, truth, std::span(nodes).subspan(index + 1));
    };
    const bool elseFails = fails(false);
    if (elseFails == fails(true)) continue;
    model.setInput(node, 0, onnx::addTruth(model, graph, elseFails, {}));
    rewriter.record(rule, {}, {});
  }
}

/// Only clashes that no runtime forgives. Some let an empty operand pass where it does not fit.
bool alwaysFails(const Node* node) {
  if (onnx::isSoundIf(*node)) {
    return std::ranges::any_of(onnx::branchOf(*node, true)->nodes(), alwaysFails) &&
           std::ranges::any_of(onnx::branchOf(*node, false)->nodes(), alwaysFails);
  }
  if (node->isOpaque() || !hasUsedResult(*node)) return false;
  if (refusesRanks(*node)) return true;
  if (!hasSizeClash(*node)) return false;
  const Dims* target = node->is("Reshape") && node->input(1)->contents ? &*node->input(1)->contents : nullptr;
  if (node->has(kBroadcasting) || (target && std::ranges::count(*target, Dim(-1)) == 1)) return true;
  const auto hasElements = [](const Value* operand) {
    return !operand || (operand->shape() && provablyAtMost(1, product(*operand->shape())));
  };
  return hasWord("Concat Conv Gemm MatMul Reshape Split Squeeze Transpose", node->op().type) &&
         std::ranges::all_of(node->inputs(), hasElements);
}

void avoidImpossibleBranches(Rewriter& rewriter) {
  const Rule& rule = kFailingBranchRules[1];
  const auto isUndecided = [](const Node& node) { return onnx::isSoundIf(node) && !onnx::soleNumber(node.input(0)); };
  for (Node* node : onnx::restructurableNodes(rewriter.model(), isUndecided)) {
    const bool elseFails = std::ranges::any_of(onnx::branchOf(*node, false)->nodes(), alwaysFails);
    const bool thenFails = std::ranges::any_of(onnx::branchOf(*node, true)->nodes(), alwaysFails);
    if (elseFails == thenFails || !rewriter.mayApply(rule)) continue;
    rewriter.model().setInput(node, 0, onnx::addTruth(rewriter.model(), node->graph(), elseFails, {}));
    rewriter.record(rule, {}, {});
  }
}

void avoidFailingBranches(Rewriter& rewriter) {
  avoidImpossibleBranches(rewriter);
  const Graph* done = nullptr;
  for (const Node* node : onnx::restructurableNodes(rewriter.model(), choosesBetweenRanks)) {
    if (std::exchange(done, node->graph()) != node->graph()) avoidFailingBranchesIn(rewriter, node->graph());
  }
}

}  // namespace

constinit const Pass kFailingBranchesPass{.name = "failing-branches",
                                          .summary = "Decides an If of which one branch can only lead to an error",
                                          .rules = kFailingBranchRules,
                                          .run = avoidFailingBranches,
                                          .dialect = "onnx"};

}  // namespace netlathe
