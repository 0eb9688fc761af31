#include "report/provenance.h"

#include <string_view>

#include "analysis/summary.h"
#include "ir/traversal.h"

namespace netlathe {
namespace {

NodeLabel labelOfNode(const Node& node) {
  NodeLabel label{.name = node.name, .op = operatorLabel(node.op())};
  for (const Value* result : node.outputs()) {
    if (result) label.outputs.push_back(result->name);
  }
  return label;
}

}  // namespace

std::vector<NodeLabel> labelAllNodes(const Model& model) {
  std::vector<NodeLabel> labels(model.nodeLimit());
  for (const Graph* graph : allGraphs(model)) {
    for (const Node* node : graph->nodes()) labels[node->number()] = labelOfNode(*node);
  }
  return labels;
}

std::vector<Origin> traceOrigins(const Model& model, const RewriteLog& log, const std::vector<NodeLabel>& originals) {
  std::vector<std::string_view> madeBy(model.nodeLimit());
  for (const Rewrite& rewrite : log.rewrites) {
    for (const NodeId added : rewrite.added) madeBy[static_cast<uint32_t>(added)] = rewrite.rule;
  }
  std::vector<Origin> origins;
  for (const Graph* graph : allGraphs(model)) {
    for (const Node* node : graph->nodes()) {
      if (node->derivedFrom.empty()) continue;
      Origin& origin = origins.emplace_back(Origin{.node = labelOfNode(*node), .rule = madeBy[node->number()]});
      for (const NodeId id : originalNodes(model, *node)) {
        if (const auto number = static_cast<uint32_t>(id); number < originals.size()) {
          origin.from.push_back(originals[number]);
        }
      }
    }
  }
  return origins;
}

}  // namespace netlathe
