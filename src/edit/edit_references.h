#pragma once

#include <string>
#include <unordered_map>

#include "analysis/numbering.h"
#include "base/json.h"

namespace netlathe {

/// Finds what an edit refers to: by its id from before the first edit, or by its present name.
class References {
 public:
  explicit References(const Model& model);

  Graph* graph(const Json& id) const;
  /// A node also goes by the names of its results.
  Node* node(const Json& reference) const;
  /// Of several values with one name, it takes the one that `scope` sees.
  Value* value(const Json& reference, const Graph* scope = nullptr) const;
  /// Null if there is no such name.
  Value* valueIfAny(const Json& reference, const Graph* scope = nullptr) const;

  /// Each refuses a name that is taken.
  void name(Node* node, const std::string& name);
  void name(Value* value, const std::string& name);

 private:
  Values valuesNamed(const std::string& name) const;
  Nodes nodesNamed(const std::string& name) const;

  Numbering ids_;
  const Graph* main_;
  /// Entries stay when their nodes and values are renamed or erased.
  std::unordered_map<std::string, Nodes> nodes_;
  std::unordered_map<std::string, Values> values_;
};

}  // namespace netlathe
