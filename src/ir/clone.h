#pragma once

#include <functional>
#include <memory>
#include <unordered_map>

#include "ir/model.h"

namespace netlathe {

/// An independent model that shares its tensors with `model`. Symbolic facts are not copied, and ids differ.
std::unique_ptr<Model> cloneModel(const Model& model);

/// Copies graphs, or what is in them, within a model or into another.
class Cloner {
 public:
  explicit Cloner(Model& target) : target_(target) {}

  Model& target() const { return target_; }

  /// Copies read `to` where the originals read `from`. `to` may be null, for an omitted operand.
  void map(const Value* from, Value* to) { values_[from] = to; }
  /// What stands for `value` in the copy: itself if it was neither mapped nor copied.
  Value* mapped(Value* value) const;

  /// Appends the constants and nodes of `from` to `to`, and returns the new nodes of `to`. Map the inputs first.
  Nodes copyContents(const Graph* from, Graph* to);
  /// Also copies inputs, outputs and declarations, into an empty graph.
  void copyGraph(const Graph* from, Graph* to);

  /// With copies of the graphs in them.
  Attributes copyAttributes(Attributes attributes);

  /// The function whose opsets apply to the copies.
  const Function* scope = nullptr;
  /// Gives the attributes of a node's copy, before the graphs in them are copied.
  std::function<Attributes(const Node&)> attributesOf;
  /// Called for every node that is copied, at any depth.
  std::function<void(const Node& original, Node& copy)> onCopy;

 private:
  Value* copyValue(const Value* value, Graph* to);
  Value* operand(Value* value);
  void copyConstants(const Graph* from, Graph* to, bool withDefaults);
  Nodes copyNodes(const Graph* from, Graph* to);
  Node* copyNode(const Node& original, Graph* to);

  Model& target_;
  std::unordered_map<const Value*, Value*> values_;
};

}  // namespace netlathe
