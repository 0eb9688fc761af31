#pragma once

#include <cstdint>
#include <vector>

#include "ir/model.h"

namespace netlathe {

/// Places in a list of nodes.
using Places = std::vector<uint32_t>;

/// Which nodes of one graph wait for which, by operand, capture or ordering edge. The graph may have cycles.
struct Adjacency {
  explicit Adjacency(const Graph& graph);

  Nodes nodesAt(const Places& places) const;

  /// In the graph's present order.
  Nodes nodes;
  /// For each node, the places of its direct neighbours: ascending, and each once.
  std::vector<Places> predecessors;
  std::vector<Places> successors;
};

enum class OrderKind : uint8_t {
  /// As close to the present order as possible.
  File,
  /// Of the nodes that are ready, the one that has waited longest runs next.
  BreadthFirst,
  /// Of the nodes that are ready, the one that became ready last runs next.
  DepthFirst,
};

/// An order in which the graph's nodes can run. Empty if the graph has a cycle.
Nodes topologicalOrder(const Graph& graph, OrderKind kind);

/// Whether the nodes can run in exactly one order.
bool hasUniqueOrder(const Adjacency& adjacency);

/// Whether `second` waits for `first`, directly or through other nodes. Both are places.
bool mustPrecede(const Adjacency& adjacency, uint32_t first, uint32_t second);

}  // namespace netlathe
