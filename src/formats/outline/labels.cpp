#include "formats/outline/labels.h"

#include <unordered_map>

#include "base/text.h"
#include "ir/traversal.h"

namespace netlathe {

Values valuesDefinedIn(const Graph* graph) {
  Values values(graph->inputs().begin(), graph->inputs().end());
  for (Value* value : graph->initializers()) {
    if (value->kind() == ValueKind::Constant) values.push_back(value);
  }
  for (const Node* node : graph->nodes()) {
    for (Value* result : node->outputs()) {
      if (result) values.push_back(result);
    }
  }
  return values;
}

Labels::Labels(const Model& model, bool canonical) : model_(model), canonical_(canonical), labels_(model.valueLimit()) {
  if (canonical) {
    for (const Value* input : model.mainGraph()->inputs()) labels_[input->number()] = input->name;
    return;
  }
  const std::vector<Graph*> graphs = allGraphs(model);
  std::unordered_map<const Graph*, Values> captured;
  const auto noteCaptures = [&captured](const Node* node) {
    for (Value* operand : node->inputs()) {
      if (!operand) continue;
      for (const Graph* scope = node->graph(); scope && scope != operand->graph(); scope = scope->parent()) {
        captured[scope].push_back(operand);
      }
    }
  };
  for (const Graph* graph : graphs) {
    for (const Node* node : graph->nodes()) noteCaptures(node);
    noteCaptures(graph->returnNode());
  }
  for (const Graph* graph : graphs) label(graph, captured[graph]);
}

const std::string& Labels::of(const Value* value) {
  static const std::string kOmitted;
  if (!value) return kOmitted;
  std::string& label = labels_[value->number()];
  if (!label.empty()) return label;
  if (canonical_) {
    label = value->kind() == ValueKind::Constant ? cat("%c", constants_++) : cat('%', others_++);
  } else {
    label = value->name.empty() ? freshLabel(*value) : value->name;
  }
  return label;
}

// A value may hide one of an outer graph, as long as nothing in its own graph reads that one.
void Labels::label(const Graph* graph, const Values& captured) {
  std::unordered_set<std::string_view> taken;
  for (const Value* value : captured) taken.insert(of(value));
  const auto claim = [&](const Value* value) {
    if (!value || !labels_[value->number()].empty()) return;
    const bool keepsName = !value->name.empty() && taken.insert(value->name).second;
    labels_[value->number()] = keepsName ? value->name : freshLabel(*value);
  };
  for (const Value* input : graph->inputs()) claim(input);
  for (const Value* output : graph->outputs()) claim(output);
  for (const Value* value : valuesDefinedIn(graph)) claim(value);
}

std::string Labels::freshLabel(const Value& value) {
  if (namesInModel_.empty()) {
    for (uint32_t id = 0; id < model_.valueLimit(); ++id) {
      if (const Value* other = model_.value(ValueId{id})) namesInModel_.insert(other->name);
    }
  }
  std::string label;
  while (label.empty() || namesInModel_.contains(label)) label = cat(value.name, '%', others_++);
  return label;
}

}  // namespace netlathe
