#pragma once

#include <vector>

#include "ir/model.h"

namespace netlathe {

/// `graph` and the graphs inside it, each before those that it holds.
std::vector<Graph*> graphsWithin(Graph* graph);
/// The graphs within the main graph, then those within each function.
std::vector<Graph*> allGraphs(const Model& model);
/// The nodes of `graphsWithin(graph)`.
Nodes nodesWithin(Graph* graph);
/// How many graphs are around it.
size_t nestingOf(const Graph* graph);

/// The values from outside `node` that its subgraphs read, each once.
Values capturedValues(const Node& node);
/// The node of `graph` that is `node` or holds it; null if there is none.
Node* ancestorIn(const Graph* graph, Node* node);
/// The nodes of its own graph that must run directly before `node`: by operand, capture or ordering edge.
/// One may be listed more than once.
Nodes predecessors(const Node& node);

struct RunOrder {
  Nodes nodes;
  /// Not null if there is no order.
  Node* onCycle = nullptr;
};

/// An order in which the nodes can run, as close to the present one as possible.
RunOrder runOrder(const Graph* graph);

/// Puts the nodes in that order. With a cycle, it changes nothing and returns a node on the cycle; otherwise null.
Node* sortNodes(Model& model, Graph* graph);

}  // namespace netlathe
