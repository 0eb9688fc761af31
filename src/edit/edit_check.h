#pragma once

#include <string>
#include <vector>

#include "ir/model.h"

namespace netlathe {

/// Remembers what was true of a model before it is edited, so that faults that it already had are not blamed on that.
class EditCheck {
 public:
  explicit EditCheck(Model& model);

  /// Throws Error if the model cannot run, or a node no longer fits its operator or its operands.
  /// Otherwise brings the declared types up to date.
  void finish();

 private:
  struct NodeBefore {
    bool wasUnfit = false;
    /// Their types, if the model states types.
    std::string operands;
  };
  struct ValueBefore {
    std::string type;
    std::shared_ptr<const Declaration> declaration;
    bool wasUnfit = false;
  };

  bool statesTypes() const { return model_.dialect().statesTypes(); }
  void infer();
  bool hasChanged(const Value& value) const;
  /// These bring up to date the types that values state, and those that a graph declares.
  void restate() const;
  void redeclare(Graph& graph) const;

  Model& model_;
  /// By their numbers.
  std::vector<NodeBefore> nodes_;
  std::vector<ValueBefore> values_;
};

}  // namespace netlathe
