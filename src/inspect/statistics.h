#pragma once

// Counts and costs over the main graph and its subgraphs. Each node counts once, however often it runs.

#include <cstdint>
#include <string>
#include <vector>

#include "ir/model.h"

namespace netlathe {

/// A sum over nodes, of which some may have no figure.
struct CostTotal {
  Dim known = 0;
  uint64_t uncountedNodes = 0;

  void add(Dim amount);
};

struct NodeCost {
  Dim multiplyAdds = Dim::unknown();
  Dim trafficBytes = Dim::unknown();
};

/// Without what happens in its subgraphs, whose nodes have costs of their own. The model has been inferred.
NodeCost ownCostOf(const Node& node);

struct OperatorStatistics {
  std::string name;
  uint64_t nodes = 0;
  /// Of the weights that these nodes are the first to read.
  uint64_t parameters = 0;
  uint64_t weightBytes = 0;
  CostTotal multiplyAdds;
  CostTotal trafficBytes;
};

/// How often a node of one operator reads a result of a node of another.
struct OperatorPair {
  std::string producer;
  std::string user;
  uint64_t count = 0;
};

/// Both lists have the most frequent first, and are otherwise sorted by name.
struct Statistics {
  std::vector<OperatorStatistics> operators;
  std::vector<OperatorPair> pairs;
  CostTotal multiplyAdds;
  CostTotal trafficBytes;
};

Statistics gatherStatistics(const Model& model, bool isInferred);

}  // namespace netlathe
