#pragma once

#include <unordered_map>
#include <vector>

#include "ir/model.h"

namespace netlathe {

/// The values in which a changed last bit may become a whole step: those that reach an operator such as Floor through
/// operators that work element by element or only move data. It needs no inferred facts.
class StepOperands {
 public:
  explicit StepOperands(const Model& model);

  bool contains(const Value* value) const { return value->number() < marked_.size() && marked_[value->number()]; }
  /// To follow a rewrite: `add` for each value that replaces a contained one, `examine` for each new or changed node.
  void add(const Value* value);
  void examine(const Node& node);

 private:
  using ValueList = std::vector<const Value*>;

  void findFreelyRounded(const Nodes& nodes);
  void listSourcesOfResult(const Value& result, ValueList& sources) const;
  void listSourcesOfInput(const Value& input, ValueList& sources) const;

  const Model& model_;
  std::vector<bool> marked_;
  /// Values whose last bits differ between runtimes anyway, so that no model can rely on how they compare.
  std::vector<bool> freelyRounded_;
  /// By body. Under null, the nodes that may run any function, as TFLite's IF and WHILE do.
  std::unordered_map<const Graph*, std::vector<const Node*>> callers_;
};

/// Whether the model rounds computed values to a few bits. A changed last bit anywhere before that is a whole step.
bool quantizesActivations(const Model& model);

}  // namespace netlathe
