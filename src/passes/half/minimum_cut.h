#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

namespace netlathe {

/// Divides the vertices of a directed graph so that the edges from the source's side to the sink's cost least.
class MinimumCut {
 public:
  using Vertex = uint32_t;
  static constexpr Vertex kSource = 0;
  static constexpr Vertex kSink = 1;
  static constexpr int32_t kUncuttable = INT32_MAX / 2;

  Vertex addVertex();
  void addEdge(Vertex from, Vertex to, int32_t cost);

  /// For each vertex, whether it is on the source's side, which is as small as it can be. The work is a bounded
  /// number of passes over the edges; a graph that needs more gets a cut that may not be the cheapest.
  std::vector<bool> solve();

 private:
  static constexpr uint32_t kNone = UINT32_MAX;
  /// Its reverse is its neighbour in the list: they differ in the last bit of their index.
  struct Edge {
    Vertex to;
    uint32_t next;
    int32_t room;
  };

  void measureDistances();
  void saturateShortestPaths();

  std::vector<uint32_t> firstEdges_{kNone, kNone};
  std::vector<Edge> edges_;
  /// From the source, over edges that have room.
  std::vector<uint32_t> distances_;
};

}  // namespace netlathe
