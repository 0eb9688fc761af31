#include "analysis/numbering.h"

#include "ir/traversal.h"

namespace netlathe {
namespace {

constexpr uint32_t kUnnumbered = UINT32_MAX;

}  // namespace

Numbering::Numbering(const Model& model)
    : graphs_(allGraphs(model)),
      nodePlaces_(model.nodeLimit(), kUnnumbered),
      valuePlaces_(model.valueLimit(), kUnnumbered) {
  for (const Graph* graph : graphs_) {
    for (Value* input : graph->inputs()) add(input);
    for (Value* initializer : graph->initializers()) add(initializer);
    for (Node* node : graph->nodes()) {
      nodePlaces_[node->number()] = static_cast<uint32_t>(nodes_.size());
      nodes_.push_back(node);
      for (Value* operand : node->inputs()) add(operand);
      for (Value* result : node->outputs()) add(result);
    }
    for (Value* output : graph->outputs()) add(output);
  }
}

std::optional<uint32_t> Numbering::of(NodeId node) const {
  const auto number = static_cast<uint32_t>(node);
  if (number >= nodePlaces_.size() || nodePlaces_[number] == kUnnumbered) return std::nullopt;
  return nodePlaces_[number];
}

void Numbering::add(Value* value) {
  if (!value || valuePlaces_[value->number()] != kUnnumbered) return;
  valuePlaces_[value->number()] = static_cast<uint32_t>(values_.size());
  values_.push_back(value);
}

}  // namespace netlathe
