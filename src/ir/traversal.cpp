#include "ir/traversal.h"

#include <algorithm>
#include <unordered_map>
#include <unordered_set>
#include <utility>

namespace netlathe {
namespace {

bool holdsGraphs(const Node& node) {
  return node.graph()->mayHoldGraphs() &&
         std::ranges::any_of(node.attributes, [](const Attribute& attribute) { return !attribute.graphs().empty(); });
}

void appendPredecessors(const Node& node, Nodes& found) {
  const auto addProducer = [&](const Value* value) {
    if (value && value->producer() && value->graph() == node.graph()) found.push_back(value->producer());
  };
  std::ranges::for_each(node.inputs(), addProducer);
  if (holdsGraphs(node)) std::ranges::for_each(capturedValues(node), addProducer);
  found.insert(found.end(), node.runsAfter().begin(), node.runsAfter().end());
}

enum class Visit : uint8_t { NotYet, Open, Done };

/// A table over all nodes would cost too much for each of many small subgraphs, and a hash map for a large graph.
class VisitMarks {
 public:
  explicit VisitMarks(const Nodes& nodes) {
    size_t limit = 0;
    for (const Node* node : nodes) limit = std::max<size_t>(limit, node->number() + 1);
    if (nodes.size() * 256 >= limit) dense_.resize(limit);
  }
  Visit& operator[](const Node* node) {
    return node->number() < dense_.size() ? dense_[node->number()] : sparse_[node];
  }

 private:
  std::vector<Visit> dense_;
  std::unordered_map<const Node*, Visit> sparse_;
};

}  // namespace

std::vector<Graph*> graphsWithin(Graph* graph) {
  std::vector<Graph*> graphs{graph};
  for (size_t next = 0; next < graphs.size(); ++next) {
    if (!graphs[next]->mayHoldGraphs()) continue;
    for (const Node* node : graphs[next]->nodes()) {
      for (const Attribute& attribute : node->attributes) {
        for (Graph* held : attribute.graphs()) graphs.push_back(held);
      }
    }
  }
  return graphs;
}

std::vector<Graph*> allGraphs(const Model& model) {
  std::vector<Graph*> graphs = graphsWithin(model.mainGraph());
  for (const Function* function : model.functions()) {
    for (Graph* graph : graphsWithin(function->body)) graphs.push_back(graph);
  }
  return graphs;
}

Nodes nodesWithin(Graph* graph) {
  Nodes nodes = graph->nodes();
  for (size_t next = 0; graph->mayHoldGraphs() && next < nodes.size(); ++next) {
    for (const Graph* held : nodes[next]->subgraphs()) {
      for (Node* node : held->nodes()) nodes.push_back(node);
    }
  }
  return nodes;
}

size_t nestingOf(const Graph* graph) {
  size_t depth = 0;
  for (; graph->parent(); graph = graph->parent()) ++depth;
  return depth;
}

Values capturedValues(const Node& node) {
  Values captured;
  std::unordered_set<const Value*> seen;
  for (Graph* subgraph : node.subgraphs()) {
    for (const Graph* graph : graphsWithin(subgraph)) {
      Nodes readers = graph->nodes();
      readers.push_back(graph->returnNode());
      for (const Node* reader : readers) {
        for (Value* value : reader->inputs()) {
          const bool outside = value && value->isAlive() && !value->graph()->isWithin(subgraph);
          if (outside && seen.insert(value).second) captured.push_back(value);
        }
      }
    }
  }
  return captured;
}

Node* ancestorIn(const Graph* graph, Node* node) {
  while (node && node->graph() != graph) node = node->graph()->owner();
  return node;
}

Nodes predecessors(const Node& node) {
  Nodes found;
  appendPredecessors(node, found);
  return found;
}

RunOrder runOrder(const Graph* graph) {
  if (graph->isSorted()) return {.nodes = graph->nodes()};
  const Nodes present = graph->nodes();
  VisitMarks marks(present);
  Nodes order;
  order.reserve(present.size());
  // An open node stays on the stack, under its predecessors, until they are done.
  Nodes stack(present.rbegin(), present.rend());
  Nodes needed;
  while (!stack.empty()) {
    Node* node = stack.back();
    if (const Visit visit = marks[node]; visit != Visit::NotYet) {
      if (visit == Visit::Open) order.push_back(node);
      marks[node] = Visit::Done;
      stack.pop_back();
      continue;
    }
    marks[node] = Visit::Open;
    needed.clear();
    appendPredecessors(*node, needed);
    for (size_t index = needed.size(); index-- > 0;) {
      const Visit visit = marks[needed[index]];
      if (visit == Visit::Open) return {.onCycle = needed[index]};
      if (visit == Visit::NotYet) stack.push_back(needed[index]);
    }
  }
  return {.nodes = std::move(order)};
}

Node* sortNodes(Model& model, Graph* graph) {
  if (graph->isSorted()) return nullptr;
  RunOrder order = runOrder(graph);
  if (!order.onCycle) model.setNodeOrder(graph, std::move(order.nodes));
  return order.onCycle;
}

}  // namespace netlathe
