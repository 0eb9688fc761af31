#include "analysis/order.h"

#include <algorithm>
#include <cstddef>
#include <deque>
#include <unordered_map>

#include "base/sort.h"
#include "ir/traversal.h"

namespace netlathe {
namespace {

struct ReadyWalk {
  Nodes order;
  /// At some step, more than one node was ready.
  bool hadChoice = false;
};

/// Kahn's algorithm. It stops short of any cycle.
ReadyWalk walkReadyNodes(const Adjacency& adjacency, OrderKind kind) {
  std::vector<size_t> waitingFor;
  std::deque<uint32_t> ready;
  for (uint32_t place = 0; place < adjacency.nodes.size(); ++place) {
    if (waitingFor.emplace_back(adjacency.predecessors[place].size()) == 0) ready.push_back(place);
  }
  ReadyWalk walk;
  Places released;
  while (!ready.empty()) {
    walk.hadChoice = walk.hadChoice || ready.size() > 1;
    const uint32_t place = ready.front();
    ready.pop_front();
    walk.order.push_back(adjacency.nodes[place]);
    released.clear();
    for (const uint32_t next : adjacency.successors[place]) {
      if (--waitingFor[next] == 0) released.push_back(next);
    }
    ready.insert(kind == OrderKind::DepthFirst ? ready.begin() : ready.end(), released.begin(), released.end());
  }
  return walk;
}

}  // namespace

Adjacency::Adjacency(const Graph& graph) : nodes(graph.nodes()), predecessors(nodes.size()), successors(nodes.size()) {
  std::unordered_map<const Node*, uint32_t> places(nodes.size());
  for (uint32_t place = 0; place < nodes.size(); ++place) places.emplace(nodes[place], place);
  for (uint32_t place = 0; place < nodes.size(); ++place) {
    Places& earlier = predecessors[place];
    for (const Node* node : netlathe::predecessors(*nodes[place])) earlier.push_back(places.at(node));
    sortStably(earlier);
    earlier.erase(std::ranges::unique(earlier).begin(), earlier.end());
    for (const uint32_t first : earlier) successors[first].push_back(place);
  }
}

Nodes Adjacency::nodesAt(const Places& places) const {
  Nodes found;
  found.reserve(places.size());
  for (const uint32_t place : places) found.push_back(nodes[place]);
  return found;
}

Nodes topologicalOrder(const Graph& graph, OrderKind kind) {
  if (kind == OrderKind::File) return runOrder(&graph).nodes;
  const Adjacency adjacency(graph);
  Nodes order = walkReadyNodes(adjacency, kind).order;
  if (order.size() < adjacency.nodes.size()) order.clear();
  return order;
}

bool hasUniqueOrder(const Adjacency& adjacency) {
  const ReadyWalk walk = walkReadyNodes(adjacency, OrderKind::BreadthFirst);
  return !walk.hadChoice && walk.order.size() == adjacency.nodes.size();
}

bool mustPrecede(const Adjacency& adjacency, uint32_t first, uint32_t second) {
  std::vector<bool> reached(adjacency.nodes.size());
  for (Places pending{first}; !pending.empty();) {
    const uint32_t place = pending.back();
    pending.pop_back();
    for (const uint32_t next : adjacency.successors[place]) {
      if (!reached[next]) pending.push_back(next);
      reached[next] = true;
    }
  }
  return reached[second];
}

}  // namespace netlathe
