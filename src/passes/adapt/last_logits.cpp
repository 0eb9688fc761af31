#include "passes/adapt/last_logits.h"

#include <algorithm>
#include <utility>

#include "analysis/inference.h"
#include "base/error.h"
#include "ir/names.h"
#include "ops/onnx/dialect.h"

namespace netlathe {
namespace {

constexpr size_t kLogitsRank = 3;

void keepLastPosition(Model& model, Graph* graph, size_t index) {
  std::optional<DeclaredType>& declared = graph->outputDeclarations[index].type;
  if (declared && declared->shape && declared->shape->size() == kLogitsRank) (*declared->shape)[1] = {.number = 1};
  Value* all = graph->outputs()[index];
  // A merged decoder has a head in each branch.
  if (const Node* choice = all->hasOneUse() && all->graph() == graph ? all->producedBy("If") : nullptr) {
    for (Graph* branch : choice->subgraphs()) keepLastPosition(model, branch, all->resultIndex());
    return;
  }
  Value* last = model.addUndefined(graph, graph->owner() ? "" : std::exchange(all->name, ""));
  Value* position = model.addConstant(graph, makeTensor(Array::fromInts(ElementType::Int64, {1}, Ints{-1})));
  model.addNode(graph, model.findOperator({}, "Gather"), {all, position}, {last}, {{"axis", int64_t{1}}});
  model.setInput(graph->returnNode(), index, last);
}

}  // namespace

void keepLastLogits(Model& model) {
  if (&model.dialect() != &onnxDialect()) fail("--last-logits is for ONNX models");
  Graph* graph = model.mainGraph();
  const auto outputs = graph->outputs();
  if (outputs.empty()) fail("--last-logits needs a model with an output");
  const auto named = std::ranges::find(outputs, "logits", &Value::name);
  const auto index = named == outputs.end() ? 0 : static_cast<size_t>(named - outputs.begin());
  inferModel(model);
  const Value& logits = *outputs[index];
  const std::optional<DeclaredType>& declared = graph->outputDeclarations[index].type;
  const auto rank = logits.rank() || !declared ? logits.rank() : typeOf(*declared).rank();
  if (rank != kLogitsRank || !logits.producer()) {
    fail("--last-logits needs a computed output with the axes batch, position and token, which ", quote(logits.name),
         " is not");
  }
  keepLastPosition(model, graph, index);
  assignNames(model);
}

}  // namespace netlathe
