#include <algorithm>
#include <array>
#include <unordered_map>
#include <unordered_set>

#include "ir/traversal.h"
#include "passes/passes.h"
#include "rewrite/effects.h"
#include "rewrite/rewriter.h"

namespace netlathe {
namespace {

constexpr std::array kDeadCodeRules{
    Rule{"dead-nodes", Exactness::Exact, "A node whose results nothing uses goes, unless it may have effects"},
    Rule{"dead-results", Exactness::Exact, "An optional result that nothing uses is no longer asked for"},
    Rule{"dead-constants", Exactness::Exact, "A constant that nothing uses goes"},
    Rule{"dead-functions", Exactness::Exact, "A local function that nothing calls goes"},
    Rule{"dead-opsets", Exactness::Exact, "The import of a domain that no node uses goes"},
    Rule{"dead-pool-indices", Exactness::Rounding,
         "MaxPool no longer finds indices that nothing uses; runtimes may then treat NaN and -inf otherwise"},
};
constexpr const Rule& kDeadNodes = kDeadCodeRules[0];
constexpr const Rule& kDeadResults = kDeadCodeRules[1];
constexpr const Rule& kDeadConstants = kDeadCodeRules[2];
constexpr const Rule& kDeadFunctions = kDeadCodeRules[3];
constexpr const Rule& kDeadOpsets = kDeadCodeRules[4];
constexpr const Rule& kDeadPoolIndices = kDeadCodeRules[5];

/// `isErasable`, and also true for a call of a function whose whole body is.
class ErasableNodes {
 public:
  bool contains(const Node* node) {
    const Function* function = node->op().function;
    if (!function || node->kept) return isErasable(*node);
    if (const auto known = functions_.find(function); known != functions_.end()) return known->second;
    const auto isHarmless = [this](const Node* inner) {
      return inner->op().function ? contains(inner) : isErasableAlone(*inner);
    };
    const bool erasable = std::ranges::all_of(nodesWithin(function->body), isHarmless);
    return functions_[function] = erasable;
  }

 private:
  std::unordered_map<const Function*, bool> functions_;
};

/// Elsewhere an optional result changes what the operator does, as BatchNormalization's did.
bool mayOmitResults(const Node& node) {
  constexpr std::array<std::string_view, 8> kOperators{
      "Dropout", "GRU", "LSTM", "LayerNormalization", "MaxPool", "RNN", "SoftmaxCrossEntropyLoss", "Unique"};
  return node.outputs().size() > 1 && std::ranges::any_of(kOperators, [&](auto name) { return node.is(name); });
}

void omitDeadResults(Rewriter& rewriter, Node* node) {
  const Rule& rule = node->is("MaxPool") ? kDeadPoolIndices : kDeadResults;
  for (size_t index = node->outputs().size(); index-- > 1;) {
    if (!node->output(index) || node->output(index)->isUsed() || !rewriter.mayApply(rule)) continue;
    rewriter.model().omitOutput(node, index);
    rewriter.record(rule, {}, {});
  }
}

void eraseDeadIn(Rewriter& rewriter, Graph* graph, ErasableNodes& erasable) {
  Model& model = rewriter.model();
  sortNodes(model, graph);
  const Nodes nodes = graph->nodes();
  for (auto each = nodes.rbegin(); each != nodes.rend(); ++each) {
    Node* node = *each;
    if (hasUsedResult(*node)) {
      if (mayOmitResults(*node)) omitDeadResults(rewriter, node);
    } else if (rewriter.mayApply(kDeadNodes) && erasable.contains(node)) {
      rewriter.keepOrderAround(*node);
      model.erase(node);
      rewriter.record(kDeadNodes, {node}, {});
    }
  }
  for (Value* constant : graph->initializers()) {
    if (constant->kind() != ValueKind::Constant || constant->isUsed() || !rewriter.mayApply(kDeadConstants)) continue;
    model.erase(constant);
    rewriter.record(kDeadConstants, {}, {});
  }
}

void eraseDeadFunctions(Rewriter& rewriter) {
  Model& model = rewriter.model();
  if (model.functions().empty() || model.dialect().keepsFunctions()) return;
  // By name, as a call that overrides a known operator is not resolved to its function.
  std::unordered_multimap<std::string_view, const Function*> uncalled;
  for (const Function* function : model.functions()) uncalled.emplace(function->name, function);
  std::unordered_set<const Function*> called;
  std::vector<Graph*> pending{model.mainGraph()};
  while (!pending.empty()) {
    const Nodes nodes = nodesWithin(pending.back());
    pending.pop_back();
    for (const Node* node : nodes) {
      for (auto [entry, end] = uncalled.equal_range(node->op().type); entry != end; ++entry) {
        const bool matches = node->op().function ? node->op().function == entry->second : !node->op().definition;
        if (matches && called.insert(entry->second).second) pending.push_back(entry->second->body);
      }
    }
  }
  for (Function* function : std::vector(model.functions().begin(), model.functions().end())) {
    if (called.contains(function) || !rewriter.mayApply(kDeadFunctions)) continue;
    const Nodes body = nodesWithin(function->body);
    model.eraseFunction(function);
    rewriter.record(kDeadFunctions, body, {});
  }
}

void eraseDeadOpsets(Rewriter& rewriter) {
  std::vector<Opset>& opsets = rewriter.model().header.opsets;
  if (opsets.size() < 2) return;
  std::unordered_set<std::string_view> domains{"", "ai.onnx"};
  for (const Graph* graph : allGraphs(rewriter.model())) {
    for (const Node* node : graph->nodes()) domains.insert(node->op().domain);
  }
  for (size_t index = opsets.size(); index-- > 0 && opsets.size() > 1;) {
    if (domains.contains(opsets[index].domain) || !rewriter.mayApply(kDeadOpsets)) continue;
    opsets.erase(opsets.begin() + static_cast<std::ptrdiff_t>(index));
    rewriter.record(kDeadOpsets, {}, {});
  }
}

void eraseDeadCode(Rewriter& rewriter) {
  ErasableNodes erasable;
  // Inner graphs first, as what dies there may have been the last use of something outside.
  const std::vector<Graph*> graphs = allGraphs(rewriter.model());
  for (auto graph = graphs.rbegin(); graph != graphs.rend(); ++graph) eraseDeadIn(rewriter, *graph, erasable);
  eraseDeadFunctions(rewriter);
  eraseDeadOpsets(rewriter);
}

}  // namespace

constinit const Pass kDeadCodePass{"dead-code", "Removes what no output depends on", kDeadCodeRules, eraseDeadCode};

}  // namespace netlathe
