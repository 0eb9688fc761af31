#include "analysis/stated_types.h"

#include <algorithm>
#include <utility>

#include "analysis/inference.h"
#include "ir/traversal.h"

namespace netlathe {
namespace {

const DeclaredType* declaredTypeOf(const Value& value) {
  return value.declaration && value.declaration->type ? &*value.declaration->type : nullptr;
}

bool lacksStatedType(const Value* value) {
  const DeclaredType* declared = value ? declaredTypeOf(*value) : nullptr;
  return value != nullptr && (!declared || (!declared->shape && declared->extra.empty()));
}

}  // namespace

Type statedType(const Value& value) {
  Type type = declaredTypeOf(value) ? typeOf(*declaredTypeOf(value)) : Type{};
  type.quantization = value.type.quantization;
  return type;
}

Type withStatedType(const Value& value, Type inferred) {
  Type stated = statedType(value);
  if (!declaredTypeOf(value)) return inferred;
  if (inferred.shape && stated.rank() == inferred.rank()) {
    for (size_t axis = 0; axis < stated.shape->size(); ++axis) {
      const Dim found = (*inferred.shape)[axis];
      Dim& size = (*stated.shape)[axis];
      if (found.isNumber() || !size.isNumber() || !(found.isUnknown() || found.dependsOnData())) size = found;
    }
  } else if (inferred.shape) {
    stated.shape = std::move(inferred.shape);
  }
  return stated;
}

void declareAsInferred(Value& value) {
  DeclaredType type = declare(value.type);
  if (const DeclaredType* old = declaredTypeOf(value)) type.extra = old->extra;
  value.declaration = std::make_shared<const Declaration>(Declaration{std::move(type)});
}

bool lacksStatedTypes(const Model& model) {
  return std::ranges::any_of(allGraphs(model), [](const Graph* graph) {
    return std::ranges::any_of(graph->nodes(),
                               [](const Node* node) { return std::ranges::any_of(node->outputs(), lacksStatedType); });
  });
}

void stateInferredTypes(Model& model, bool all) {
  inferModel(model);
  for (Graph* graph : allGraphs(model)) {
    sortNodes(model, graph);
    for (Node* node : graph->nodes()) {
      if (graph != model.mainGraph()) inferNode(model, node);
      for (Value* result : node->outputs()) {
        if (result && (all || lacksStatedType(result))) declareAsInferred(*result);
      }
    }
  }
}

}  // namespace netlathe
