#pragma once

#include <memory>
#include <span>
#include <string>

#include "runtime/runtime.h"

namespace netlathe {

/// One of the two models that are compared. It goes to its runtime as its own file if it can, so that no code of this
/// project stands between them.
class RunnableModel {
 public:
  /// Messages call it `name`. `file` is empty, or holds exactly `model` in the format of its dialect.
  RunnableModel(const Model& model, std::string name, std::string file = {});

  /// A copy, whose random operators have a seed.
  Model& model() const { return *model_; }
  const std::string& name() const { return name_; }

  /// The keys of its signatures, after an empty one if none of them runs the main graph.
  Strings entryPoints() const;
  /// A copy that runs one of those. Its inputs and outputs have the names that the signature gives them.
  RunnableModel enteredAt(const std::string& key) const;
  RunnableModel copy() const { return enteredAt(key_); }
  const std::string& key() const { return key_; }
  Graph& graph() const { return *graph_; }
  bool isAtMainGraph() const { return graph_ == model_->mainGraph(); }
  Strings outputNames() const;

  LoadOptions loadOptions() const;
  /// Also returns these values of the graph from now on.
  void expose(std::span<Value* const> results);

  /// What a sample may also call each input of the graph: its name before a signature or an option changed it.
  Strings formerInputNames;

 private:
  std::unique_ptr<Model> model_;
  Graph* graph_;
  std::string key_;
  std::string name_;
  std::string file_;
};

}  // namespace netlathe
