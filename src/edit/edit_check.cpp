#include "edit/edit_check.h"

#include <algorithm>
#include <unordered_set>

#include "analysis/inference.h"
#include "analysis/numbering.h"
#include "analysis/stated_types.h"
#include "base/error.h"
#include "edit/misfit.h"
#include "ir/traversal.h"
#include "ir/verifier.h"

namespace netlathe {
namespace {

void openSizes(Value& value) {
  if (!value.declaration || !value.declaration->type || !value.declaration->type->shape) return;
  Declaration opened = *value.declaration;
  std::ranges::fill(*opened.type->shape, DeclaredDim{});
  value.declaration = std::make_shared<const Declaration>(std::move(opened));
}

bool hasScaleForEachSlice(const Value& value) {
  const Quantization* quantization = value.type.quantization.get();
  if (!quantization || quantization->scales.size() == 1 || !value.shape()) return true;
  const auto axis = checkedAxis(quantization->axis, value.shape()->size());
  return axis && !provablyDifferent((*value.shape())[*axis], quantization->scales.size());
}

}  // namespace

EditCheck::EditCheck(Model& model) : model_(model) {
  if (!findFault(model)) infer();
  const Numbering all(model);
  nodes_.resize(model.nodeLimit());
  values_.resize(model.valueLimit());
  for (const Node* node : all.nodes()) {
    nodes_[node->number()] = {!findMisfit(model, *node).empty(), statesTypes() ? describeOperands(*node) : ""};
  }
  for (const Value* value : all.values()) {
    values_[value->number()] = {value->type.toString(), value->declaration, !hasScaleForEachSlice(*value)};
  }
}

void EditCheck::finish() {
  if (model_.mainGraph()->outputs().empty()) fail("the model would have no output");
  verify(model_);
  infer();
  for (Graph* graph : allGraphs(model_)) {
    sortNodes(model_, graph);
    for (const Node* node : graph->nodes()) {
      if (node->number() < nodes_.size() && nodes_[node->number()].wasUnfit) continue;
      if (const std::string misfit = findMisfit(model_, *node); !misfit.empty()) fail(node->describe(), ' ', misfit);
    }
  }
  if (statesTypes()) restate();
  for (Graph* graph : graphsWithin(model_.mainGraph())) redeclare(*graph);
}

void EditCheck::infer() {
  if (!statesTypes()) return inferModel(model_);
  restartInference(model_);
  for (Graph* graph : allGraphs(model_)) {
    sortNodes(model_, graph);
    for (Node* node : graph->nodes()) {
      // The sizes that the file states were for the old operands. Those that an edit states are for the new ones.
      const bool isStale = node->number() < nodes_.size() && nodes_[node->number()].operands != describeOperands(*node);
      for (Value* result : node->outputs()) {
        if (!isStale || !result || result->number() >= values_.size()) continue;
        if (result->declaration == values_[result->number()].declaration) openSizes(*result);
      }
      inferNode(model_, node);
    }
  }
}

void EditCheck::restate() const {
  const Numbering all(model_);
  for (Value* value : all.values()) {
    const ValueBefore* before = value->number() < values_.size() ? &values_[value->number()] : nullptr;
    if (!hasScaleForEachSlice(*value) && !(before && before->wasUnfit)) {
      fail(quote(value->name), " would be ", value->type.toString(), ", with ", value->type.quantization->scales.size(),
           " scales along axis ", value->type.quantization->axis);
    }
    const bool isStale = !before || hasChanged(*value) || value->declaration != before->declaration;
    if (isStale && value->kind() != ValueKind::Input) declareAsInferred(*value);
  }
}

bool EditCheck::hasChanged(const Value& value) const {
  return value.number() >= values_.size() || values_[value.number()].type != value.type.toString();
}

void EditCheck::redeclare(Graph& graph) const {
  std::unordered_set<std::string> unchanged;
  Values defined = graph.initializers();
  for (const Node* node : graph.nodes()) defined.insert(defined.end(), node->outputs().begin(), node->outputs().end());
  for (const Value* value : defined) {
    if (value && !hasChanged(*value)) unchanged.insert(value->name);
  }
  std::erase_if(graph.valueDeclarations, [&](const auto& entry) { return !unchanged.contains(entry.first); });

  for (size_t index = 0; index < graph.outputs().size(); ++index) {
    const Value& output = *graph.outputs()[index];
    std::optional<DeclaredType>& declared = graph.outputDeclarations[index].type;
    const bool isStale = !declared || hasChanged(output) || contradict(typeOf(*declared), output.type);
    if (isStale && (output.shape() || output.type.inner)) declared = declare(output.type);
    if (!declared && !graph.owner()) fail("the type of the output ", quote(output.name), " is not known: give it");
  }
}

}  // namespace netlathe
