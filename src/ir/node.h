#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/small_list.h"
#include "ir/attribute.h"
#include "ir/operator.h"
#include "ir/value.h"

namespace netlathe {

enum class NodeId : uint32_t {};

class Node {
 public:
  NodeId id() const { return id_; }
  uint32_t number() const { return static_cast<uint32_t>(id_); }
  bool isAlive() const { return state_ == State::Attached; }
  Graph* graph() const { return graph_; }
  /// Each graph has one such node outside its list of nodes. Its inputs are the graph's outputs.
  bool isReturn() const;

  const Operator& op() const { return *op_; }
  /// Unknown, malformed or protected by the user: it is never folded, merged, moved or looked through.
  bool isOpaque() const { return op_->definition == nullptr || malformed || kept; }
  /// Whether it is that operator of the dialect's standard domain, and not opaque.
  bool is(std::string_view type) const { return op_->type == type && op_->isStandard && !isOpaque(); }
  /// The same for several, with spaces between them.
  bool isAnyOf(std::string_view types) const;
  /// Whether it has all of `traits`, and is not opaque.
  bool has(Traits traits) const { return !isOpaque() && (op_->definition->traits & traits) == traits; }
  /// The opset in which this version of the operator appeared.
  int version() const { return op_->version; }

  /// An omitted operand or result is null.
  std::span<Value* const> inputs() const { return inputs_; }
  std::span<Value* const> outputs() const { return outputs_; }
  Value* input(size_t index) const { return index < inputs_.size() ? inputs_[index] : nullptr; }
  Value* output(size_t index = 0) const { return index < outputs_.size() ? outputs_[index] : nullptr; }
  Values inputList() const { return {inputs_.begin(), inputs_.end()}; }

  /// Nodes of the same graph that must run first, although no value says so.
  std::span<Node* const> runsAfter() const;
  std::span<Node* const> runsBefore() const;

  const Attribute* attribute(std::string_view attributeName) const;
  /// Null if it is absent or of another type.
  template <typename T>
  const T* attributeAs(std::string_view attributeName) const {
    const Attribute* found = attribute(attributeName);
    return found ? found->as<T>() : nullptr;
  }
  int64_t intAttribute(std::string_view attributeName, int64_t fallback) const;
  float floatAttribute(std::string_view attributeName, float fallback) const;
  std::string_view stringAttribute(std::string_view attributeName, std::string_view fallback) const;
  Ints intsAttribute(std::string_view attributeName, Ints fallback = {}) const;
  Graph* graphAttribute(std::string_view attributeName) const;
  /// The graphs in its attributes.
  std::vector<Graph*> subgraphs() const;

  /// For messages: "Conv 'stem/conv1'".
  std::string describe() const;

  std::string name;
  /// Fields of the file format that are carried without being understood.
  std::string extra;
  /// The nodes that a rewrite made this one from; empty for a node of the file. They may be erased by now.
  std::vector<NodeId> derivedFrom;
  /// Graphs in them are bound to the node when it is attached, or by `Model::setOperator`.
  Attributes attributes;
  /// Set by `--keep`.
  bool kept = false;
  /// It does not fit its operator's signature, or takes an attribute from a function's caller.
  bool malformed = false;

 private:
  friend class Model;
  enum class State : uint8_t { Draft, Attached, Erased };
  struct OrderingEdges {
    std::vector<Node*> after;
    std::vector<Node*> before;
  };

  State state_ = State::Draft;
  NodeId id_{};
  Graph* graph_ = nullptr;
  const Operator* op_ = nullptr;
  SmallList<Value*, 2> inputs_;
  SmallList<Value*, 1> outputs_;
  /// Where each input lists this use, so that it is removed in constant time.
  SmallList<uint32_t, 2> useSlots_;
  std::unique_ptr<OrderingEdges> ordering_;
};

using Nodes = std::vector<Node*>;

}  // namespace netlathe
