#include "passes/finish.h"

#include "ir/names.h"
#include "ir/traversal.h"
#include "ops/onnx/accessors.h"
#include "ops/onnx/dialect.h"
#include "ops/tflite/dialect.h"
#include "passes/onnx/declarations.h"
#include "passes/tflite/finish.h"

namespace netlathe {
namespace {

void liftConstantNodes(Model& model, Graph* graph) {
  for (Node* node : graph->nodes()) {
    if (!node->is("Constant") || !node->runsAfter().empty() || !node->runsBefore().empty()) continue;
    const TensorRef tensor = onnx::constantValue(*node);
    if (!tensor || !tensor->isLoadable()) continue;
    model.defineAsConstant(node->output(), tensor);
    model.erase(node);
  }
}

/// A function has no initializers, and before IR version 4 a subgraph's would have to be inputs.
void lowerConstants(Model& model, Graph* graph, const Function* scope) {
  for (Value* constant : graph->initializers()) {
    if (constant->kind() != ValueKind::Constant) continue;
    if (constant->isUsed()) {
      Value* result = model.addUndefined(graph, constant->name);
      model.addNode(graph, model.findOperator({}, "Constant", {}, scope), {}, {result}, {{"value", constant->tensor}});
      model.replaceUses(constant, result);
    }
    model.erase(constant);
  }
}

void listConstantsAsInputs(Model& model) {
  for (Value* constant : model.mainGraph()->initializers()) {
    if (constant->kind() != ValueKind::Constant) continue;
    if (!constant->declaration)
      constant->declaration = std::make_shared<Declaration>(Declaration{declare(constant->type)});
    model.defineAsInput(constant);
  }
}

}  // namespace

void prepareModel(Model& model) {
  if (&model.dialect() == &tfliteDialect()) tflite::orderStatefulNodes(model);
  if (&model.dialect() != &onnxDialect()) return;
  if (model.listsConstantsAsInputs()) model.freezeDefaults(model.mainGraph());
  for (Graph* graph : allGraphs(model)) liftConstantNodes(model, graph);
}

void finishModel(Model& model) {
  const bool isOnnx = &model.dialect() == &onnxDialect();
  if (isOnnx) {
    for (const Function* function : model.functions()) {
      for (Graph* graph : graphsWithin(function->body)) {
        lowerConstants(model, graph, function);
        graph->valueDeclarations.clear();
      }
    }
    for (Graph* graph : graphsWithin(model.mainGraph())) {
      if (graph->owner() && model.listsConstantsAsInputs()) lowerConstants(model, graph, nullptr);
    }
  }
  for (Graph* graph : allGraphs(model)) sortNodes(model, graph);
  assignNames(model);
  if (&model.dialect() == &tfliteDialect()) tflite::finish(model);
  if (!isOnnx) return;
  onnx::declareInferredTypes(model);
  if (model.listsConstantsAsInputs()) listConstantsAsInputs(model);
}

}  // namespace netlathe
