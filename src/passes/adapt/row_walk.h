#pragma once

// Builds a graph again for another batch, so that row i of each result is what the old graph gives for row i.

#include <unordered_map>

#include "passes/adapt/lanes.h"
#include "passes/adapt/row_layout.h"

namespace netlathe::adapt {

/// What the walks of all graphs share. The old nodes keep their facts, and stay until the end.
struct Rebatching {
  Model& model;
  int64_t from;
  Dim to;
  std::unordered_map<const Value*, Rows> rows;
  Nodes superseded;
  Values standIns;

  const Rows* find(const Value* value) const;
  /// Hands the uses of `value` to a copy with its facts, so that it can take its new sizes.
  Value* standInFor(Value* value);
};

/// The walk of one graph.
class RowWalk {
 public:
  RowWalk(Rebatching& job, Graph* graph, const RowWalk* outer = nullptr);

  /// Makes an input of the graph, or a result of a node that stays, hold all rows there.
  void widen(Value* value, const Place& place, bool isSure);
  /// Throws an Error that names the node if that does not keep rows apart.
  void visit(Node* node);
  /// Makes the graph return all rows of an output there.
  void returnAt(size_t output, const Place& place);

 private:
  void rebuild(Node* node);
  void keep(const Value& old, Rows rows);
  Rows placed(Value* value, const Place& place);

  // Through an operator's lanes.
  struct Route {
    const Lane* lane;
    Dim outer;
    int cost;
  };
  std::optional<Route> routeAlong(const Node& node, const Lane& lane) const;
  Route chooseRoute(const Node& node, const Lanes& lanes) const;
  Value* operandAlong(const Node& node, size_t index, const Route& route);
  void rebuildAlong(const Node& node, const Route& route);
  void widenVariable(Value& variable, size_t axis);
  void gatherWithinRows(const Node& node);

  // Through subgraphs.
  void walkBranches(Node* node);
  void walkBody(Node* node);

  Rebatching& job_;
  Graph* graph_;
  Workbench bench_;
  RowLayout layout_;
};

}  // namespace netlathe::adapt
