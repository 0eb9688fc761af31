#pragma once

// Questions about how a graph is linked. None needs a verified or inferred model.

#include <string>
#include <vector>

#include "analysis/order.h"

namespace netlathe {

/// Each largest group of nodes that all wait for one another. Groups and their nodes are in the graph's order.
std::vector<Nodes> findCycles(const Adjacency& adjacency);

/// The groups of nodes that are linked, in either direction. Groups and their nodes are in the graph's order.
std::vector<Nodes> findComponents(const Adjacency& adjacency);

/// The nodes that have no neighbour and give no output of their graph.
Nodes findIsolatedNodes(const Adjacency& adjacency);

/// Two types that a file gives one value, and that no value can both have.
struct TypeConflict {
  std::string name;
  DeclaredType first;
  DeclaredType second;
};

/// At most one for each name.
std::vector<TypeConflict> findTypeConflicts(const Graph& graph);

}  // namespace netlathe
