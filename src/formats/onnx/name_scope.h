#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

#include "ir/model.h"

namespace netlathe::wire {

/// Turns the names of one graph into values, in whatever order they are read and defined.
class NameScope {
 public:
  NameScope(Model& model, Graph* graph, NameScope* outer) : model_(model), graph_(graph), outer_(outer) {}

  Graph* graph() const { return graph_; }

  /// The value of that name. It may be undefined so far.
  Value* read(std::string_view name) { return find(name).value; }
  /// An undefined value for the caller to define. A name that is defined again gives a second value.
  Value* claim(std::string_view name);
  /// After the whole graph is read: names that it does not define are those of the graphs around it.
  void close();

 private:
  struct Slot {
    Value* value = nullptr;
    uint32_t hash = 0;
    bool isClaimed = false;
  };

  Slot& find(std::string_view name);
  void grow();

  Model& model_;
  Graph* graph_;
  NameScope* outer_;
  /// Open addressing: a million names cost no allocation each.
  std::vector<Slot> slots_;
  Values values_;
};

}  // namespace netlathe::wire
