#include "ir/verifier.h"

#include <algorithm>
#include <string_view>
#include <unordered_map>

#include "base/error.h"
#include "base/limits.h"
#include "base/name_set.h"
#include "ir/traversal.h"

namespace netlathe {
namespace {

using Fault = std::optional<std::string>;

Fault findOperandFault(const Node& node) {
  for (const Value* operand : node.inputs()) {
    if (!operand && !node.isReturn()) continue;
    if (!operand) return "an output of the graph has no name";
    const bool defined = operand->isAlive() && operand->kind() != ValueKind::Undefined;
    if (defined && node.graph()->isWithin(operand->graph())) continue;
    if (node.isReturn()) return cat("the output ", quote(operand->name), " is undefined: nothing produces it");
    return cat(node.describe(), " reads the undefined value ", quote(operand->name));
  }
  return std::nullopt;
}

Fault findRedefinition(const Graph& graph, const Nodes& nodes) {
  Values defined(graph.inputs().begin(), graph.inputs().end());
  for (Value* initializer : graph.initializers()) {
    if (initializer->kind() == ValueKind::Constant) defined.push_back(initializer);
  }
  for (const Node* node : nodes) defined.insert(defined.end(), node->outputs().begin(), node->outputs().end());
  NameSet names(defined.size());
  for (const Value* value : defined) {
    if (value && !value->name.empty() && !names.insert(value->name)) {
      return cat("the value ", quote(value->name), " is defined twice");
    }
  }
  return std::nullopt;
}

Fault findGraphFault(const Graph& graph) {
  size_t depth = 0;
  for (const Graph* outer = graph.parent(); outer; outer = outer->parent()) {
    if (++depth > kMaxNesting) return cat("subgraphs are nested more than ", kMaxNesting, " deep");
  }
  const Nodes nodes = graph.nodes();
  for (const Node* node : nodes) {
    if (Fault fault = findOperandFault(*node)) return fault;
  }
  if (Fault fault = findOperandFault(*graph.returnNode())) return fault;
  if (Fault fault = findRedefinition(graph, nodes)) return fault;
  if (const Node* node = runOrder(&graph).onCycle) return cat("the graph has a cycle through ", node->describe());
  return std::nullopt;
}

/// Walks the calls between functions. It recurses no deeper than kMaxNesting.
class CallChecker {
 public:
  Fault check(const Function& function, size_t depth) {
    if (const auto known = heights_.find(&function); known != heights_.end()) {
      if (known->second == kOpen) return cat("the function ", quote(function.name), " calls itself");
      return depth + known->second > kMaxNesting ? tooDeep() : std::nullopt;
    }
    if (depth >= kMaxNesting) return tooDeep();
    heights_[&function] = kOpen;
    size_t height = 1;
    for (const Node* node : nodesWithin(function.body)) {
      const Function* callee = node->op().function;
      if (!callee) continue;
      if (Fault fault = check(*callee, depth + 1)) return fault;
      height = std::max(height, heights_[callee] + 1);
    }
    heights_[&function] = height;
    return std::nullopt;
  }

 private:
  static Fault tooDeep() { return cat("functions call one another more than ", kMaxNesting, " deep"); }

  static constexpr size_t kOpen = 0;
  std::unordered_map<const Function*, size_t> heights_;
};

}  // namespace

std::optional<std::string> findFault(const Model& model) {
  for (const Graph* graph : allGraphs(model)) {
    if (Fault fault = findGraphFault(*graph)) return fault;
  }
  CallChecker calls;
  for (const Function* function : model.functions()) {
    if (Fault fault = calls.check(*function, 0)) return fault;
  }
  return std::nullopt;
}

void verify(const Model& model) {
  if (const Fault fault = findFault(model)) fail(*fault);
}

}  // namespace netlathe
