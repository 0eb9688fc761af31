#pragma once

#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "ir/clone.h"
#include "rewrite/settings.h"

namespace netlathe {

/// Objects that rules keep for the length of one walk, one of each type.
class WalkMemory {
 public:
  template <typename T>
  T& get() {
    static constexpr char kKey = 0;
    for (const auto& [key, object] : objects_) {
      if (key == &kKey) return *static_cast<T*>(object.get());
    }
    return *static_cast<T*>(objects_.emplace_back(&kKey, std::make_shared<T>()).second.get());
  }
  void clear() { objects_.clear(); }

 private:
  std::vector<std::pair<const void*, std::shared_ptr<void>>> objects_;
};

/// A change that a rule proposes: new nodes, and the values that they replace. The graph sees none of it until the
/// Rewriter has checked it. That refuses a patch whose operators or types the model's opset or the target lacks, and
/// one that leaves more nodes or more stored data than it found, so rules need not test for these.
class Patch {
 public:
  struct Replacement {
    Value* from;
    Value* to;
  };

  Patch(Model& model, Graph* graph, const RewriteSettings& settings, WalkMemory& memory, bool isRevisit)
      : model_(model), graph_(graph), settings_(settings), memory_(memory), isRevisit_(isRevisit) {}

  const Model& model() const { return model_; }
  const Profile& target() const { return *settings_.target; }
  Effort& effort() const { return model_.effort; }
  /// Where new nodes go.
  Graph* graph() const { return graph_; }
  const RewriteSettings& settings() const { return settings_; }
  template <typename T>
  T& remembered() const {
    return memory_.get<T>();
  }
  /// False when no node that the walk has visited so far can depend on the one that the rule starts from.
  bool isRevisit() const { return isRevisit_; }
  /// The function whose body is being rewritten, if any.
  const Function* scope() const;
  /// The version of a standard operator here; 0 if there is no such operator.
  int versionOf(std::string_view type) const;

  /// A null tensor, as from a recipe that declined, spoils the patch.
  Value* constant(TensorRef tensor, std::string name = {});
  Value* constant(const Array& array, std::string name = {}) { return constant(makeTensor(array), std::move(name)); }
  /// An i64 vector.
  Value* ints(const Ints& elements);
  Value* scalar(ElementType type, double element);

  /// New nodes are inferred at once, so a rule can ask about their results.
  Node* node(const Operator* op, Values inputs, size_t outputCount, Attributes attributes = {});
  Node* node(std::string_view type, Values inputs, size_t outputCount, Attributes attributes = {});
  Value* op(std::string_view type, Values inputs, Attributes attributes = {}) {
    return node(type, std::move(inputs), 1, std::move(attributes))->output();
  }
  /// A node with the operator, name and results of `original`, which must hold no graphs.
  Node* rebuild(const Node& original, Values inputs, Attributes attributes);
  Node* rebuild(const Node& original, Values inputs) {
    return rebuild(original, std::move(inputs), original.attributes);
  }
  /// The same, with one operand changed or added.
  Node* rebuildWith(const Node& original, size_t index, Value* operand);
  void omitResult(Node* draft, size_t index) { model_.omitOutput(draft, index); }
  /// After a change to a new node.
  void infer(Node* node);
  /// Makes the operators of a domain known, unless the model imports it. The import stays if the patch is applied.
  void import(const Opset& opset);

  /// Both return true, for a rule to return. What only `from` needed is erased. `to` must not depend on `from`;
  /// a null `to` spoils the patch.
  bool replace(Value* from, Value* to);
  bool replace(const Node& from, const Node* to);

  /// For copying a body into the graph. The patch must `adopt` the copies.
  Cloner cloner() const { return Cloner(model_); }
  /// Attaches and adopts the last draft, so that such copies can read it.
  void adoptLastDraft(const Node& superseded);
  /// Takes in nodes that a Cloner has already attached, in an order in which they can run. They do all that
  /// `superseded` did, so it goes even if it has effects. It implies `allowMoreNodes` and `allowMoreData`.
  void adopt(const Nodes& attached, const Node& superseded);
  /// For a rule whose gain is not in the count. Such a rule must see to it that no other undoes it.
  void allowMoreNodes() { mayAddNodes_ = true; }
  void allowMoreData(uint64_t bytes = UINT64_MAX / 2) { extraBytes_ = bytes; }
  /// Refuses the patch unless it leaves fewer nodes.
  void requireFewerNodes() { mustSaveNodes_ = true; }

  std::span<Node* const> drafts() const { return drafts_; }
  std::span<Node* const> adopted() const { return adopted_; }
  const Node* superseded() const { return superseded_; }
  std::span<Value* const> constants() const { return constants_; }
  std::span<const Replacement> replacements() const { return replacements_; }
  bool isEmpty() const {
    return drafts_.empty() && !superseded_ && constants_.empty() && replacements_.empty() && imports_ == 0 && !spoiled_;
  }
  /// Whether the patch made this value.
  bool isNew(const Value* value) const { return value->number() >= firstValue_; }

 private:
  friend class Rewriter;

  Model& model_;
  Graph* graph_;
  const RewriteSettings& settings_;
  WalkMemory& memory_;
  bool isRevisit_;
  uint32_t firstValue_ = model_.valueLimit();
  Nodes drafts_;
  Nodes adopted_;
  const Node* superseded_ = nullptr;
  Values constants_;
  std::vector<Replacement> replacements_;
  size_t imports_ = 0;
  bool spoiled_ = false;
  bool mayAddNodes_ = false;
  uint64_t extraBytes_ = 0;
  bool mustSaveNodes_ = false;
};

}  // namespace netlathe
