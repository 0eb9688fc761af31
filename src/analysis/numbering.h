#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "ir/model.h"

namespace netlathe {

/// The ids that JavaScript knows graphs, nodes and values by: their places in the model as it is now.
/// Unlike the model's own ids, they have no gaps, and a clone has the same ones.
class Numbering {
 public:
  explicit Numbering(const Model& model);

  const std::vector<Graph*>& graphs() const { return graphs_; }
  const Nodes& nodes() const { return nodes_; }
  const Values& values() const { return values_; }

  /// Nothing for what the model did not have then.
  std::optional<uint32_t> of(NodeId node) const;
  uint32_t of(const Value& value) const { return valuePlaces_[value.number()]; }

 private:
  void add(Value* value);

  std::vector<Graph*> graphs_;
  Nodes nodes_;
  Values values_;
  std::vector<uint32_t> nodePlaces_;
  std::vector<uint32_t> valuePlaces_;
};

}  // namespace netlathe
