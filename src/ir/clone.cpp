#include "ir/clone.h"

#include <utility>

namespace netlathe {
namespace {

/// The symbols of a type belong to the model that it was inferred in.
Type withoutSymbols(Type type) {
  if (type.inner) type.inner = std::make_shared<const Type>(withoutSymbols(*type.inner));
  if (type.shape && !type.staticShape()) type.shape.reset();
  return type;
}

}  // namespace

Value* Cloner::mapped(Value* value) const {
  const auto found = values_.find(value);
  return found == values_.end() ? value : found->second;
}

Value* Cloner::copyValue(const Value* value, Graph* to) {
  Value* copy = target_.addUndefined(to, value->name);
  copy->declaration = value->declaration;
  copy->type = withoutSymbols(value->type);
  map(value, copy);
  return copy;
}

Value* Cloner::operand(Value* value) {
  const bool undefined = value && value->kind() == ValueKind::Undefined && !values_.contains(value);
  return undefined ? copyValue(value, target_.mainGraph()) : mapped(value);
}

Attributes Cloner::copyAttributes(Attributes attributes) {
  const auto copyHeld = [this](Graph*& held) {
    const Graph* original = std::exchange(held, target_.addGraph());
    copyGraph(original, held);
  };
  for (Attribute& attribute : attributes) {
    if (auto* one = std::get_if<Graph*>(&attribute.value)) copyHeld(*one);
    if (auto* many = std::get_if<std::vector<Graph*>>(&attribute.value)) {
      for (Graph*& held : *many) copyHeld(held);
    }
  }
  return attributes;
}

void Cloner::copyConstants(const Graph* from, Graph* to, bool withDefaults) {
  for (Value* initializer : from->initializers()) {
    if (initializer->kind() == ValueKind::Constant) {
      target_.defineAsConstant(copyValue(initializer, to), initializer->tensor);
    } else if (withDefaults) {
      target_.setDefault(mapped(initializer), initializer->tensor);
    }
  }
}

Nodes Cloner::copyContents(const Graph* from, Graph* to) {
  copyConstants(from, to, false);
  return copyNodes(from, to);
}

Nodes Cloner::copyNodes(const Graph* from, Graph* to) {
  // Results come first, as the nodes need not be sorted.
  const Nodes originals = from->nodes();
  for (const Node* original : originals) {
    for (const Value* result : original->outputs()) {
      if (result) copyValue(result, to);
    }
  }
  Nodes copies;
  std::unordered_map<const Node*, Node*> ordered;
  for (const Node* original : originals) {
    copies.push_back(copyNode(*original, to));
    if (!original->runsBefore().empty()) ordered[original] = copies.back();
  }
  for (size_t index = 0; index < originals.size(); ++index) {
    for (const Node* first : originals[index]->runsAfter()) target_.addOrderingEdge(ordered.at(first), copies[index]);
  }
  return copies;
}

Node* Cloner::copyNode(const Node& original, Graph* to) {
  Values inputs;
  Values outputs;
  for (Value* input : original.inputs()) inputs.push_back(operand(input));
  for (Value* result : original.outputs()) outputs.push_back(mapped(result));
  const Operator& op = original.op();
  Attributes attributes = copyAttributes(attributesOf ? attributesOf(original) : original.attributes);
  Node* copy = target_.addNode(to, target_.findOperator(op.domain, op.type, op.overload, scope), std::move(inputs),
                               std::move(outputs), std::move(attributes));
  copy->name = original.name;
  copy->extra = original.extra;
  copy->kept = original.kept;
  if (onCopy) onCopy(original, *copy);
  return copy;
}

void Cloner::copyGraph(const Graph* from, Graph* to) {
  to->name = from->name;
  to->extra = from->extra;
  to->valueDeclarations = from->valueDeclarations;
  for (const Value* input : from->inputs()) target_.defineAsInput(copyValue(input, to));
  copyConstants(from, to, true);
  copyNodes(from, to);
  for (size_t index = 0; index < from->outputs().size(); ++index) {
    target_.addOutput(to, operand(from->outputs()[index]), from->outputDeclarations[index]);
  }
}

std::unique_ptr<Model> cloneModel(const Model& model) {
  auto copy = std::make_unique<Model>(model.dialect());
  copy->header = model.header;
  copy->distrustDimNames = model.distrustDimNames;
  copy->trustedDimNames = model.trustedDimNames;
  copy->dataAlignment = model.dataAlignment;
  for (const Function* function : model.functions()) {
    Function* added = copy->addFunction(function->domain, function->name, function->overload);
    Graph* body = added->body;
    *added = *function;
    added->body = body;
  }
  Cloner cloner(*copy);
  cloner.copyGraph(model.mainGraph(), copy->mainGraph());
  for (size_t index = 0; index < model.functions().size(); ++index) {
    Function* function = copy->functions()[index];
    cloner.scope = function;
    function->attributeDefaults = cloner.copyAttributes(function->attributeDefaults);
    cloner.copyGraph(model.functions()[index]->body, function->body);
  }
  return copy;
}

}  // namespace netlathe
