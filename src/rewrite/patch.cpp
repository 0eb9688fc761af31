#include "rewrite/patch.h"

#include <algorithm>

#include "analysis/inference.h"

namespace netlathe {

const Function* Patch::scope() const {
  const Graph* top = graph_;
  while (top->parent()) top = top->parent();
  if (top == model_.mainGraph()) return nullptr;
  const auto found = std::ranges::find(model_.functions(), top, &Function::body);
  return found == model_.functions().end() ? nullptr : *found;
}

int Patch::versionOf(std::string_view type) const {
  const Operator* op = model_.findOperator({}, type, {}, scope());
  return op->definition ? op->version : 0;
}

Value* Patch::constant(TensorRef tensor, std::string name) {
  if (!tensor) {
    spoiled_ = true;
    tensor = makeTensor(Array(ElementType::Float32, {}));
  }
  Graph* home = model_.listsConstantsAsInputs() && !scope() ? model_.mainGraph() : graph_;
  return constants_.emplace_back(model_.addConstant(home, std::move(tensor), std::move(name)));
}

Value* Patch::ints(const Ints& elements) {
  return constant(Array::fromInts(ElementType::Int64, {static_cast<int64_t>(elements.size())}, elements));
}

Value* Patch::scalar(ElementType type, double element) { return constant(Array::fromDoubles(type, {}, {&element, 1})); }

Node* Patch::node(const Operator* op, Values inputs, size_t outputCount, Attributes attributes) {
  while (!inputs.empty() && !inputs.back()) inputs.pop_back();
  Node* draft =
      drafts_.emplace_back(model_.draftNode(graph_, op, std::move(inputs), outputCount, std::move(attributes)));
  inferNode(model_, draft);
  return draft;
}

Node* Patch::node(std::string_view type, Values inputs, size_t outputCount, Attributes attributes) {
  return node(model_.findOperator({}, type, {}, scope()), std::move(inputs), outputCount, std::move(attributes));
}

Node* Patch::rebuild(const Node& original, Values inputs, Attributes attributes) {
  Node* draft = node(&original.op(), std::move(inputs), original.outputs().size(), std::move(attributes));
  draft->name = original.name;
  draft->extra = original.extra;
  draft->derivedFrom = {original.id()};
  for (size_t index = original.outputs().size(); index-- > 0;) {
    if (!original.output(index)) model_.omitOutput(draft, index);
  }
  if (model_.dialect().statesTypes()) {
    // No shape rule knows the element types and the quantization of the results.
    for (Value* result : draft->outputs()) {
      if (!result) continue;
      const Type& type = original.output(result->resultIndex())->type;
      result->declaration = std::make_shared<const Declaration>(Declaration{declare(Type::tensor(type.element))});
      result->type.quantization = type.quantization;
    }
    inferNode(model_, draft);
  }
  return draft;
}

Node* Patch::rebuildWith(const Node& original, size_t index, Value* operand) {
  Values inputs = original.inputList();
  inputs.resize(std::max(inputs.size(), index + 1));
  inputs[index] = operand;
  return rebuild(original, std::move(inputs));
}

void Patch::infer(Node* node) { inferNode(model_, node); }

void Patch::import(const Opset& opset) {
  if (model_.opsetVersion(opset.domain) != 0) return;
  model_.header.opsets.push_back(opset);
  ++imports_;
}

bool Patch::replace(Value* from, Value* to) {
  spoiled_ = spoiled_ || to == nullptr;
  if (to && from != to) replacements_.push_back({from, to});
  return true;
}

bool Patch::replace(const Node& from, const Node* to) {
  for (size_t index = 0; index < from.outputs().size(); ++index) {
    Value* result = from.output(index);
    if (result && result->isUsed()) replace(result, to ? to->output(index) : nullptr);
  }
  return true;
}

void Patch::adoptLastDraft(const Node& superseded) {
  model_.attach(drafts_.back());
  adopt({drafts_.back()}, superseded);
  drafts_.pop_back();
}

void Patch::adopt(const Nodes& attached, const Node& superseded) {
  superseded_ = &superseded;
  adopted_.insert(adopted_.end(), attached.begin(), attached.end());
  mayAddNodes_ = true;
  allowMoreData();
}

}  // namespace netlathe
