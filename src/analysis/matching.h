#pragma once

#include <unordered_map>
#include <vector>

#include "ir/model.h"

namespace netlathe {

/// Which graph, node or value of one model stands for which of another. Neither need be verified or inferred.
/// Partners have the same operator, but may differ in all else. Constants have none: compare them where they are read.
class Matching {
 public:
  Matching(const Model& first, const Model& second);

  /// Each takes something of the first model, and is null if the second has nothing that stands for it.
  const Node* partner(const Node& node) const { return nodes_[node.number()]; }
  const Value* partner(const Value& value) const { return values_[value.number()]; }
  const Function* partner(const Function& function) const;
  /// Whether a node of the second model is the partner of one of the first.
  bool isTaken(const Node& node) const { return taken_[node.number()]; }

 private:
  friend class NodeMatcher;

  std::vector<const Node*> nodes_;
  std::vector<const Value*> values_;
  std::vector<bool> taken_;
  std::unordered_map<const Function*, const Function*> functions_;
};

}  // namespace netlathe
