#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "ir/node.h"

namespace netlathe {

enum class GraphId : uint32_t {};

/// The main graph, the body of a function, or a graph in a node's attribute.
class Graph {
 public:
  GraphId id() const { return id_; }
  /// The node that holds it; null for the main graph and for a function's body.
  Node* owner() const { return owner_; }
  Graph* parent() const { return owner_ ? owner_->graph() : nullptr; }
  /// Whether it is `other` or lies inside it, so that it may read the values of `other`.
  bool isWithin(const Graph* other) const;

  std::span<Value* const> inputs() const { return inputs_; }
  std::span<Value* const> outputs() const { return return_->inputs(); }
  Node* returnNode() const { return return_; }

  /// A copy of the list, so the graph may change during a walk. New nodes come last: see `sortNodes`.
  Nodes nodes() const;
  /// True only if the list is in an order in which the nodes can run.
  bool isSorted() const { return isSorted_; }
  /// False only if none of its nodes holds a graph.
  bool mayHoldGraphs() const { return mayHoldGraphs_; }
  /// Constants, and inputs that have a default, in the file's order.
  Values initializers() const;

  std::string name;
  /// One for each output.
  std::vector<Declaration> outputDeclarations;
  /// ONNX's value_info, by name and in the file's order. It is never trusted.
  std::vector<std::pair<std::string, Declaration>> valueDeclarations;
  /// Fields of the file format that are carried without being understood.
  std::string extra;

 private:
  friend class Model;

  GraphId id_{};
  bool isSorted_ = true;
  bool mayHoldGraphs_ = false;
  bool listsErasedNodes_ = false;
  Node* owner_ = nullptr;
  Node* return_ = nullptr;
  Values inputs_;
  /// Both lists keep erased entries until the order is next set.
  Values initializers_;
  Nodes nodes_;
};

}  // namespace netlathe
