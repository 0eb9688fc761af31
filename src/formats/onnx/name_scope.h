#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

#include "base/name_set.h"
#include "ir/model.h"

namespace netlathe::wire {

/// Turns the names of one graph into values, in whatever order they are read and defined.
class NameScope {
 public:
  NameScope(Model& model, Graph* graph, NameScope* outer) : model_(model), graph_(graph), outer_(outer) {}

  Graph* graph() const { return graph_; }

  /// The value of that name. It may be undefined so far.
  Value* read(std::string_view name) {
    const size_t place = find(name);
    return values_[place];
  }
  /// An undefined value for the caller to define. A name that is defined again gives a second value.
  Value* claim(std::string_view name);
  /// After the whole graph is read: names that it does not define are those of the graphs around it.
  void close();

 private:
  /// Its place in `values_`, where it is added if it is new.
  size_t find(std::string_view name);

  Model& model_;
  Graph* graph_;
  NameScope* outer_;
  NameSet names_;
  Values values_;
  std::vector<bool> isClaimed_;
};

}  // namespace netlathe::wire
