// Dinic's algorithm, without recursion.

#include "passes/half/minimum_cut.h"

#include <algorithm>
#include <utility>

namespace netlathe {

MinimumCut::Vertex MinimumCut::addVertex() {
  firstEdges_.push_back(kNone);
  return static_cast<Vertex>(firstEdges_.size() - 1);
}

void MinimumCut::addEdge(Vertex from, Vertex to, int32_t cost) {
  const auto index = static_cast<uint32_t>(edges_.size());
  edges_.push_back({to, std::exchange(firstEdges_[from], index), cost});
  edges_.push_back({from, std::exchange(firstEdges_[to], index + 1), 0});
}

void MinimumCut::measureDistances() {
  distances_.assign(firstEdges_.size(), kNone);
  distances_[kSource] = 0;
  std::vector<Vertex> reached{kSource};
  for (size_t index = 0; index < reached.size(); ++index) {
    const Vertex from = reached[index];
    for (uint32_t at = firstEdges_[from]; at != kNone; at = edges_[at].next) {
      const Edge& edge = edges_[at];
      if (edge.room == 0 || distances_[edge.to] != kNone) continue;
      distances_[edge.to] = distances_[from] + 1;
      if (edge.to != kSink) reached.push_back(edge.to);
    }
  }
}

void MinimumCut::saturateShortestPaths() {
  std::vector<uint32_t> untried = firstEdges_;
  std::vector<uint32_t> path;
  while (true) {
    const Vertex here = path.empty() ? kSource : edges_[path.back()].to;
    if (here == kSink) {
      int32_t flow = kUncuttable;
      for (const uint32_t at : path) flow = std::min(flow, edges_[at].room);
      for (const uint32_t at : std::exchange(path, {})) {
        edges_[at].room -= flow;
        edges_[at ^ 1].room += flow;
      }
      continue;
    }
    // The sink is taken at any distance, so that regions of different lengths are settled in one round.
    const auto leadsOn = [&](const Edge& edge) {
      return edge.room > 0 && (edge.to == kSink || distances_[edge.to] == distances_[here] + 1);
    };
    uint32_t& at = untried[here];
    while (at != kNone && !leadsOn(edges_[at])) at = edges_[at].next;
    if (at != kNone) {
      path.push_back(at);
    } else if (path.empty()) {
      return;
    } else {
      distances_[here] = kNone;
      path.pop_back();
    }
  }
}

std::vector<bool> MinimumCut::solve() {
  constexpr int kMaxRounds = 64;
  measureDistances();
  for (int round = 0; round < kMaxRounds && distances_[kSink] != kNone; ++round) {
    saturateShortestPaths();
    measureDistances();
  }
  std::vector<bool> onSourceSide(distances_.size());
  for (Vertex vertex = 0; vertex < distances_.size(); ++vertex) {
    onSourceSide[vertex] = vertex != kSink && distances_[vertex] != kNone;
  }
  return onSourceSide;
}

}  // namespace netlathe
