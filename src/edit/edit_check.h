#pragma once

#include <string>
#include <unordered_map>
#include <vector>

#include "ir/model.h"

namespace netlathe {

/// Remembers what was true of a model before it is edited, so that faults that it already had are not blamed on that.
class EditCheck {
 public:
  explicit EditCheck(Model& model);

  /// Throws Error if the model cannot run, or a node no longer fits its operator or its operands. Otherwise brings the
  /// declared types up to date. Those of `stated` come from the edit, and stay where nothing better is inferred.
  void finish(const Values& stated = {});

 private:
  struct NodeBefore {
    bool wasUnfit = false;
    /// Their types, and the contents of small ones.
    std::string operands;
    Attributes attributes;
  };
  struct ValueBefore {
    std::string type;
    std::shared_ptr<const Declaration> declaration;
    std::shared_ptr<const Quantization> quantization;
    bool wasUnfit = false;
    bool wasOutput = false;
    std::optional<size_t> rank;
  };

  bool statesTypes() const { return model_.dialect().statesTypes(); }
  /// Null for a new one.
  const NodeBefore* before(const Node& node) const;
  const ValueBefore* before(const Value& value) const;
  bool hasChanged(const Node& node) const;
  bool hasChanged(const Value& value) const;

  void infer(bool isEdited);
  void inferStated(Node& node);
  void findStale(const Values& stated);
  void checkAsDeclared(const Graph& graph) const;
  /// These bring up to date the types that values state, and those that a graph declares.
  void restate() const;
  void passOnNotes() const;
  void redeclare(Graph& graph) const;
  void redeclareOutput(Graph& graph, size_t index) const;

  Model& model_;
  bool couldBePrepared_ = false;
  /// By their numbers.
  std::vector<NodeBefore> nodes_;
  std::vector<ValueBefore> values_;
  /// Whether what the file declared of a value may no longer hold.
  std::vector<bool> isStale_;
  std::vector<bool> isStated_;
  /// Unless one has, a result whose rank is not inferred is taken to keep it.
  bool hasRankChanged_ = false;
  /// Those of the main graph, by their names.
  std::unordered_map<std::string, Value*> outputs_;
};

}  // namespace netlathe
