#include "passes/onnx/control_flow/regions.h"

#include <algorithm>
#include <string>
#include <unordered_map>
#include <utility>

#include "analysis/inference.h"
#include "base/text.h"
#include "ir/call.h"
#include "ir/traversal.h"
#include "rewrite/effects.h"

namespace netlathe::onnx {
namespace {

bool hasShapeRule(const Node& node) { return node.op().definition && node.op().definition->infer && !node.malformed; }

/// Declarations go by name, and are all that is known of the results of an unknown operator. So those results get
/// names that mean nothing else in their new graph, and take their declarations along.
void carryDeclarations(const Graph& from, const Nodes& copies) {
  std::unordered_map<std::string, Declaration> declared;
  for (const Node* copy : copies) {
    if (hasShapeRule(*copy)) continue;
    if (declared.empty()) {
      declared.insert(from.valueDeclarations.begin(), from.valueDeclarations.end());
      for (size_t index = 0; index < from.outputs().size(); ++index) {
        declared.try_emplace(from.outputs()[index]->name, from.outputDeclarations[index]);
      }
    }
    for (Value* result : copy->outputs()) {
      if (!result) continue;
      const auto found = declared.find(result->name);
      result->name = cat(result->name, '_', result->number());
      if (found == declared.end() || !found->second.type) continue;
      copy->graph()->valueDeclarations.emplace_back(result->name, found->second);
    }
  }
}

const Function* functionAround(const Model& model, const Graph* graph) {
  while (graph->parent()) graph = graph->parent();
  if (graph == model.mainGraph()) return nullptr;
  return *std::ranges::find(model.functions(), graph, &Function::body);
}

}  // namespace

std::optional<int64_t> soleNumber(const Value* value) {
  return value && value->contents && value->contents->size() == 1 ? value->contents->front().asNumber() : std::nullopt;
}

Value* behindCopies(Value* value) {
  while (const Node* copy = value->producedBy("Identity")) value = copy->input(0);
  return value;
}

bool isSoundIf(const Node& node) {
  const auto fits = [&node](const Graph* branch) {
    return branch && branch->inputs().empty() && branch->outputs().size() == node.outputs().size();
  };
  return node.is("If") && fits(branchOf(node, true)) && fits(branchOf(node, false));
}

Nodes copyInto(Cloner& cloner, Graph* from, Graph* to) {
  Model& model = cloner.target();
  cloner.scope = functionAround(model, to);
  cloner.onCopy = [](const Node& original, Node& copy) { copy.derivedFrom = {original.id()}; };
  sortNodes(model, from);
  Nodes copies = cloner.copyContents(from, to);
  carryDeclarations(*from, copies);
  return copies;
}

Values inlineBody(Patch& patch, const Node& owner, Graph* body, std::span<Value* const> arguments) {
  Cloner cloner = patch.cloner();
  for (size_t index = 0; index < body->inputs().size(); ++index) {
    cloner.map(body->inputs()[index], index < arguments.size() ? arguments[index] : nullptr);
  }
  if (owner.op().function) {
    cloner.attributesOf = [&owner](const Node& node) {
      return attributesDuringCall(node, owner).value_or(node.attributes);
    };
  }
  const Nodes copies = copyInto(cloner, body, patch.graph());
  for (Node* copy : copies) patch.infer(copy);
  patch.adopt(copies, owner);
  Values results;
  for (Value* output : body->outputs()) results.push_back(cloner.mapped(output));
  return results;
}

Nodes restructurableNodes(const Model& model, bool (*isWanted)(const Node&)) {
  Nodes found;
  for (const Graph* graph : allGraphs(model)) {
    Node* owner = graph->owner();
    if (!owner || (!found.empty() && found.back() == owner)) continue;
    if (isWanted(*owner) && owner->runsAfter().empty() && owner->runsBefore().empty()) found.push_back(owner);
  }
  std::ranges::reverse(found);
  return found;
}

Value* addTruth(Model& model, Graph* graph, bool truth, const Ints& sizes) {
  return model.addConstant(graph, makeTensor(Array::fromInts(ElementType::Bool, sizes, Ints{truth ? 1 : 0})));
}

Node* reissue(Model& model, Node* node, Values inputs, Values results, Attributes attributes) {
  // Without its attributes it goes alone, and its results wait for their new producer.
  Attributes own = std::exchange(node->attributes, {});
  model.erase(node);
  node->attributes = std::move(own);
  Node* successor =
      model.addNode(node->graph(), &node->op(), std::move(inputs), std::move(results), std::move(attributes));
  successor->name = node->name;
  successor->extra = node->extra;
  return successor;
}

bool readsOnlyOuterValues(const Node& node) {
  const auto isOuter = [&node](const Value* operand) {
    return !operand || operand->graph() != node.graph() || (operand->constant() && !operand->isOutput());
  };
  const auto isTensor = [](const Value* result) { return !result || result->type.isTensor(); };
  return std::ranges::all_of(node.inputs(), isOuter) && !node.is("Identity") && !node.has(kQuantizes) &&
         node.subgraphs().empty() && isPure(node) && hasUsedResult(node) &&
         std::ranges::all_of(node.outputs(), isTensor) && node.runsAfter().empty() && node.runsBefore().empty();
}

Node* moveOut(Model& model, Node* node) {
  Graph* inner = node->graph();
  for (Value* operand : node->inputs()) {
    if (!operand || operand->graph() != inner) continue;
    model.replaceUses(operand, model.addConstant(inner->parent(), operand->tensor, operand->name));
    model.erase(operand);
  }
  Values results;
  for (const Value* result : node->outputs()) {
    results.push_back(result ? model.addUndefined(inner->parent(), result->name) : nullptr);
  }
  Node* moved = model.addNode(inner->parent(), &node->op(), node->inputList(), results, node->attributes);
  moved->name = node->name;
  moved->extra = node->extra;
  for (size_t index = 0; index < results.size(); ++index) {
    if (!results[index]) continue;
    results[index]->type = node->output(index)->type;
    redirectUses(model, node->output(index), results[index]);
  }
  model.erase(node);
  return moved;
}

void redirectUses(Model& model, Value* from, Value* to) {
  Value* copy = nullptr;
  if (from->isOutput()) {
    Graph* graph = from->graph();
    copy = model.addUndefined(graph, std::exchange(from->name, {}));
    copy->type = from->type;
    const Operator* identity = model.findOperator({}, "Identity", {}, functionAround(model, graph));
    Node* added = model.addNode(graph, identity, {to}, {copy});
    if (from->producer()) added->derivedFrom = {from->producer()->id()};
  }
  while (from->isUsed()) {
    const Use use = from->uses().back();
    model.setInput(use.node, use.index, use.node == from->graph()->returnNode() ? copy : to);
  }
}

void removeOutputs(Model& model, Graph* graph, const std::vector<bool>& marked) {
  model.setInputs(graph->returnNode(), unmarked(graph->outputs(), marked));
  graph->outputDeclarations = unmarked(graph->outputDeclarations, marked);
}

}  // namespace netlathe::onnx
