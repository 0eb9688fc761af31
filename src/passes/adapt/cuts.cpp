#include "passes/adapt/cuts.h"

#include <algorithm>

#include "analysis/inference.h"
#include "base/error.h"
#include "ir/traversal.h"
#include "passes/adapt/ports.h"
#include "passes/interface.h"
#include "passes/onnx/control_flow/regions.h"

namespace netlathe {
namespace {

Value* valueNamed(const Graph& graph, const std::string& name) {
  for (const Values& values : {Values(graph.inputs().begin(), graph.inputs().end()), graph.initializers()}) {
    if (const auto found = std::ranges::find(values, name, &Value::name); found != values.end()) return *found;
  }
  for (const Node* node : graph.nodes()) {
    for (Value* result : node->outputs()) {
      if (result && result->name == name) return result;
    }
  }
  return nullptr;
}

bool holdsName(Graph* graph, const std::string& name) {
  return std::ranges::any_of(graphsWithin(graph),
                             [&](const Graph* each) { return valueNamed(*each, name) != nullptr; });
}

/// Every value of the branch keeps its name, also those that it returns.
void openBranch(Model& model, Node* node, Graph* branch) {
  Graph* graph = node->graph();
  Cloner cloner(model);
  onnx::copyInto(cloner, branch, graph);
  graph->valueDeclarations.insert(graph->valueDeclarations.end(), branch->valueDeclarations.begin(),
                                  branch->valueDeclarations.end());
  for (const Value* result : node->outputs()) {
    if (!result) continue;
    Value* copy = model.addUndefined(graph, result->name);
    model.addNode(graph, model.findOperator({}, "Identity"), {cloner.mapped(branch->outputs()[result->resultIndex()])},
                  {copy});
    model.replaceUses(node->output(result->resultIndex()), copy);
  }
  model.erase(node);
}

/// Opens branches until the main graph has the value, if any graph does.
void bringToMainGraph(Model& model, const std::string& name) {
  while (!valueNamed(*model.mainGraph(), name)) {
    const Nodes nodes = model.mainGraph()->nodes();
    const auto holder = std::ranges::find_if(nodes, [&](const Node* node) {
      return std::ranges::any_of(node->subgraphs(), [&](Graph* graph) { return holdsName(graph, name); });
    });
    if (holder == nodes.end()) return;
    Node* node = *holder;
    if (!onnx::isSoundIf(*node)) fail(quote(name), " lies inside ", node->describe(), ", where no cut can be made");
    inferModel(model);
    const std::optional<int64_t> condition = onnx::soleNumber(node->input(0));
    Graph* taken = condition ? onnx::branchOf(*node, *condition != 0) : nullptr;
    if (!taken || !holdsName(taken, name)) {
      fail(quote(name), " lies in a branch of ", node->describe(), "; choose that branch with --input-value");
    }
    openBranch(model, node, taken);
  }
}

void stateElement(Model& model, const std::string& name, ElementType element) {
  Graph* graph = model.mainGraph();
  const Value* value = valueNamed(*graph, name);
  if (!value) return;
  inferModel(model);
  if (value->element() == element) return;
  if (value->element() != ElementType::Undefined) {
    fail(quote(name), " is ", elementName(value->element()), ", not ", elementName(element),
         "; --input-type and --output-type convert it");
  }
  std::erase_if(graph->valueDeclarations, [&](const auto& entry) { return entry.first == name; });
  graph->valueDeclarations.emplace_back(name, Declaration{declare(Type::tensor(element, value->type.shape))});
}

Strings prepareCut(Model& model, const Strings& words) {
  Strings names;
  for (const std::string& word : words) {
    const std::string& name = names.emplace_back(nameInCut(model, word));
    bringToMainGraph(model, name);
    if (name != word) stateElement(model, name, *parseTypeName(word.substr(name.size() + 1)));
  }
  return names;
}

}  // namespace

std::string nameInCut(const Model& model, const std::string& word) {
  const size_t colon = word.rfind(':');
  const bool hasType = colon != std::string::npos && parseTypeName(word.substr(colon + 1));
  return hasType && !holdsName(model.mainGraph(), word) ? word.substr(0, colon) : word;
}

void cutGraph(Model& model, const Strings& inputs, const Strings& outputs) {
  const Strings inputNames = prepareCut(model, inputs);
  extractSubgraph(model, inputNames, prepareCut(model, outputs));
}

}  // namespace netlathe
