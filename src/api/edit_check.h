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
  bool hasChanged(const Value& value) const;
  void redeclare(Graph& graph) const;

  Model& model_;
  /// By the numbers of nodes and of values.
  std::vector<bool> wasUnfit_;
  Strings types_;
};

}  // namespace netlathe
