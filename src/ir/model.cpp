#include "ir/model.h"

#include <algorithm>
#include <utility>

#include "base/text.h"
#include "ir/call.h"
#include "symbolic/symbol_table.h"

namespace netlathe {
namespace {

std::string operatorKey(std::string_view domain, std::string_view type, std::string_view overload) {
  return cat(type.size(), ':', type, domain.size(), ':', domain, overload);
}

bool isMalformed(const Node& node) {
  if (refersToCaller(node)) return true;
  return node.op().signature != nullptr && !fitsSignature(node, *node.op().signature);
}

void giveFactsOfTensor(Value& value) {
  const Tensor& tensor = *value.tensor;
  auto quantization = std::move(value.type.quantization);
  value.type = Type::tensor(tensor.type, toDims(tensor.dims));
  value.type.quantization = std::move(quantization);
  value.contents.reset();
  const bool counts = isInteger(tensor.type) || tensor.type == ElementType::Bool;
  if (!counts || !tensor.isLoadable() || tensor.count() > kMaxContents) return;
  if (const auto numbers = value.ints()) value.contents = toDims(*numbers);
}

const Operator& returnOperator() {
  static const Operator kReturn{.type = "return"};
  return kReturn;
}

}  // namespace

Model::Model(const Dialect& dialect) : dialect_(&dialect), symbols_(std::make_unique<SymbolTable>()) {
  main_ = addGraph();
}

Model::~Model() = default;

const Operator* Model::findOperator(std::string_view domain, std::string_view type, std::string_view overload,
                                    const Function* scope) const {
  std::string key = operatorKey(domain, type, overload);
  if (scope) key = cat('@', static_cast<uint32_t>(scope->body->id_), '@', key);
  const auto [entry, isNew] = operators_.try_emplace(std::move(key));
  if (isNew) {
    entry->second = {{std::string(domain), std::string(type), std::string(overload)}, scope};
    resolve(entry->second);
  }
  return &entry->second.op;
}

void Model::resolve(ScopedOperator& entry) const {
  Operator& op = entry.op;
  op = {op.domain, op.type, op.overload};
  dialect_->resolve(op, entry.scope ? entry.scope->opsets : header.opsets);
  const auto function = functionsByName_.find(operatorKey(canonicalDomain(op.domain), op.type, op.overload));
  if (function == functionsByName_.end()) return;
  // Runtimes differ on whether a local function overrides a known operator, so such a node is left alone.
  op.function = op.definition ? nullptr : function->second;
  op.definition = nullptr;
  op.signature = nullptr;
}

void Model::resolveOperators() {
  for (auto& [key, entry] : operators_) resolve(entry);
  for (uint32_t index = 0; index < nodes_.size(); ++index) {
    Node& candidate = nodes_[index];
    if (candidate.isAlive()) candidate.malformed = isMalformed(candidate);
  }
}

int64_t Model::opsetVersion(std::string_view domain) const {
  const auto found = std::ranges::find_if(
      header.opsets, [&](const Opset& opset) { return canonicalDomain(opset.domain) == canonicalDomain(domain); });
  return found == header.opsets.end() ? 0 : found->version;
}

Function* Model::addFunction(std::string domain, std::string name, std::string overload) {
  Function& function = functionStore_.emplace_back(Function{std::move(domain), std::move(name), std::move(overload)});
  function.body = addGraph();
  functions_.push_back(&function);
  functionsByName_.try_emplace(operatorKey(canonicalDomain(function.domain), function.name, function.overload),
                               &function);
  return &function;
}

void Model::eraseFunction(Function* function) {
  std::erase(functions_, function);
  const auto entry =
      functionsByName_.find(operatorKey(canonicalDomain(function->domain), function->name, function->overload));
  if (entry != functionsByName_.end() && entry->second == function) functionsByName_.erase(entry);
  eraseContents(function->body);
}

Graph* Model::addGraph() {
  Graph& graph = graphs_.add();
  graph.id_ = GraphId{graphs_.size() - 1};
  graph.return_ = draftNode(&graph, &returnOperator(), {}, 0);
  graph.return_->state_ = Node::State::Attached;
  return &graph;
}

Value* Model::newValue(Graph* graph, ValueKind kind, std::string name) {
  Value& created = values_.add();
  created.id_ = ValueId{values_.size() - 1};
  created.kind_ = kind;
  created.graph_ = graph;
  created.name = std::move(name);
  return &created;
}

Value* Model::addUndefined(Graph* graph, std::string name) {
  return newValue(graph, ValueKind::Undefined, std::move(name));
}

Value* Model::addInput(Graph* graph, std::string name) {
  Value* input = addUndefined(graph, std::move(name));
  defineAsInput(input);
  return input;
}

Value* Model::addConstant(Graph* graph, TensorRef tensor, std::string name) {
  Value* constant = addUndefined(graph, std::move(name));
  defineAsConstant(constant, std::move(tensor));
  return constant;
}

void Model::addOutput(Graph* graph, Value* value, Declaration declaration) {
  Node* end = graph->return_;
  end->inputs_.push(value);
  end->useSlots_.push(0);
  link(end, end->inputs_.size() - 1);
  forgetOrder(graph->parent());
  graph->outputDeclarations.push_back(std::move(declaration));
}

void Model::removeOutput(Graph* graph, size_t index) {
  Values outputs = graph->return_->inputList();
  outputs.erase(outputs.begin() + static_cast<std::ptrdiff_t>(index));
  setInputs(graph->return_, std::move(outputs));
  graph->outputDeclarations.erase(graph->outputDeclarations.begin() + static_cast<std::ptrdiff_t>(index));
}

void Model::detachDefinition(Value* value) {
  if (value->kind_ == ValueKind::Input) {
    std::erase(value->graph_->inputs_, value);
  } else if (value->producer_) {
    // The producer may need a result in this place, so it gets a new one.
    Value* substitute = newValue(value->graph_, ValueKind::Result, {});
    substitute->producer_ = std::exchange(value->producer_, nullptr);
    substitute->resultIndex_ = std::exchange(value->resultIndex_, 0);
    substitute->type = value->type;
    substitute->producer_->outputs_[substitute->resultIndex_] = substitute;
  }
}

void Model::defineAsInput(Value* value) {
  detachDefinition(value);
  value->kind_ = ValueKind::Input;
  value->contents.reset();
  value->graph_->inputs_.push_back(value);
}

void Model::setDefault(Value* input, TensorRef tensor) {
  if (!input->tensor) input->graph_->initializers_.push_back(input);
  input->tensor = std::move(tensor);
}

void Model::defineAsConstant(Value* value, TensorRef tensor) {
  detachDefinition(value);
  setDefault(value, std::move(tensor));
  value->kind_ = ValueKind::Constant;
  giveFactsOfTensor(*value);
}

void Model::freezeDefaults(Graph* graph) {
  for (Value* input : graph->inputs_) {
    if (!input->tensor) continue;
    input->kind_ = ValueKind::Constant;
    giveFactsOfTensor(*input);
  }
  std::erase_if(graph->inputs_, [](const Value* input) { return input->kind_ == ValueKind::Constant; });
}

Node* Model::addNode(Graph* graph, const Operator* op, Values inputs, Values outputs, Attributes attributes) {
  Node* created = draftNode(graph, op, std::move(inputs), 0, std::move(attributes));
  created->outputs_.assign(outputs);
  for (uint32_t index = 0; index < created->outputs_.size(); ++index) {
    Value* result = created->outputs_[index];
    if (!result) continue;
    result->kind_ = ValueKind::Result;
    result->graph_ = graph;
    result->producer_ = created;
    result->resultIndex_ = index;
  }
  attach(created);
  return created;
}

Node* Model::draftNode(Graph* graph, const Operator* op, Values inputs, size_t outputCount, Attributes attributes) {
  Node& draft = nodes_.add();
  draft.id_ = NodeId{nodes_.size() - 1};
  draft.graph_ = graph;
  draft.op_ = op;
  draft.inputs_.assign(inputs);
  draft.attributes = std::move(attributes);
  draft.outputs_.resize(outputCount);
  for (uint32_t index = 0; index < outputCount; ++index) {
    Value* result = draft.outputs_[index] = newValue(graph, ValueKind::Result, {});
    result->producer_ = &draft;
    result->resultIndex_ = index;
  }
  if (outputCount > 0) draft.malformed = isMalformed(draft);
  return &draft;
}

void Model::attach(Node* draft) {
  draft->state_ = Node::State::Attached;
  draft->useSlots_.resize(draft->inputs_.size());
  for (size_t index = 0; index < draft->inputs_.size(); ++index) link(draft, index);
  draft->graph_->nodes_.push_back(draft);
  // A node may come last as long as nothing reads it, so a file that is in order is never sorted.
  const bool isRead = std::ranges::any_of(draft->outputs_, [](const Value* each) { return each && each->isUsed(); });
  forgetOrder(isRead ? draft->graph_ : draft->graph_->parent());
  setOperator(draft, draft->op_);
}

/// What a subgraph reads also orders the nodes that hold it.
void Model::forgetOrder(Graph* graph) {
  for (; graph; graph = graph->parent()) graph->isSorted_ = false;
}

void Model::link(Node* node, size_t index) {
  Value* value = node->inputs_[index];
  if (!value) return;
  node->useSlots_[index] = static_cast<uint32_t>(value->uses_.size());
  value->uses_.push({node, static_cast<uint32_t>(index)});
  if (node->isReturn() && node->graph_ == value->graph_) ++value->returns_;
}

void Model::unlink(Node* node, size_t index) {
  Value* value = node->inputs_[index];
  if (!value) return;
  const Use last = value->uses_.back();
  const uint32_t slot = node->useSlots_[index];
  value->uses_[slot] = last;
  last.node->useSlots_[last.index] = slot;
  value->uses_.pop();
  if (node->isReturn() && node->graph_ == value->graph_) --value->returns_;
}

void Model::setInput(Node* node, size_t index, Value* value) {
  unlink(node, index);
  node->inputs_[index] = value;
  link(node, index);
  forgetOrder(node->graph_);
}

void Model::setInputs(Node* node, Values inputs) {
  for (size_t index = 0; index < node->inputs_.size(); ++index) unlink(node, index);
  node->inputs_.assign(inputs);
  node->useSlots_.resize(node->inputs_.size());
  for (size_t index = 0; index < node->inputs_.size(); ++index) link(node, index);
  forgetOrder(node->graph_);
  node->malformed = isMalformed(*node);
}

void Model::omitOutput(Node* node, size_t index) {
  if (Value* result = std::exchange(node->outputs_[index], nullptr)) result->graph_ = nullptr;
  while (!node->outputs_.empty() && !node->outputs_.back()) node->outputs_.pop();
}

void Model::setOperator(Node* node, const Operator* op) {
  node->op_ = op;
  node->malformed = isMalformed(*node);
  for (const Attribute& attribute : node->attributes) {
    for (Graph* graph : attribute.graphs()) {
      graph->owner_ = node;
      node->graph_->mayHoldGraphs_ = true;
      forgetOrder(node->graph_);
    }
  }
}

void Model::replaceUses(Value* from, Value* to) {
  while (from != to && from->isUsed()) {
    const Use use = from->uses_.back();
    setInput(use.node, use.index, to);
  }
}

void Model::addOrderingEdge(Node* first, Node* second) {
  if (first == second || std::ranges::find(second->runsAfter(), first) != second->runsAfter().end()) return;
  for (Node* end : {first, second}) {
    if (!end->ordering_) end->ordering_ = std::make_unique<Node::OrderingEdges>();
  }
  first->ordering_->before.push_back(second);
  second->ordering_->after.push_back(first);
  forgetOrder(second->graph_);
}

void Model::bypassOrdering(Node* node) {
  const std::unique_ptr<Node::OrderingEdges> edges = std::move(node->ordering_);
  if (!edges) return;
  for (Node* first : edges->after) std::erase(first->ordering_->before, node);
  for (Node* second : edges->before) {
    std::erase(second->ordering_->after, node);
    for (Node* first : edges->after) addOrderingEdge(first, second);
  }
}

void Model::setNodeOrder(Graph* graph, Nodes order) {
  graph->nodes_ = std::move(order);
  graph->isSorted_ = true;
  graph->listsErasedNodes_ = false;
  std::erase_if(graph->initializers_, [](const Value* initializer) { return !initializer->isAlive(); });
}

void Model::erase(Node* node) {
  if (!node->isAlive()) return;
  for (Graph* graph : node->subgraphs()) {
    // A rewrite may have handed the graph on to the node's successor.
    if (graph->owner_ == node) eraseContents(graph);
  }
  for (size_t index = 0; index < node->inputs_.size(); ++index) unlink(node, index);
  bypassOrdering(node);
  node->state_ = Node::State::Erased;
  node->graph_->listsErasedNodes_ = true;
  // The next sorting drops it from the list.
  node->graph_->isSorted_ = false;
  for (Value* result : node->outputs_) {
    if (!result) continue;
    result->kind_ = ValueKind::Undefined;
    result->producer_ = nullptr;
    if (!result->isUsed()) erase(result);
  }
}

void Model::erase(Value* value) {
  if (value->kind_ == ValueKind::Input) detachDefinition(value);
  value->graph_ = nullptr;
  value->tensor.reset();
  // Symbols may be gone by the time that someone looks at an erased value.
  value->type = Type::tensor(value->element());
  value->contents.reset();
}

void Model::eraseContents(Graph* graph) {
  setInputs(graph->return_, {});
  const Nodes inside = graph->nodes();
  std::for_each(inside.rbegin(), inside.rend(), [this](Node* each) { erase(each); });
  for (Value* initializer : graph->initializers()) erase(initializer);
  while (!graph->inputs_.empty()) {
    Value* input = graph->inputs_.back();
    graph->inputs_.pop_back();
    input->kind_ = ValueKind::Undefined;
    erase(input);
  }
}

Node* Model::node(NodeId id) const {
  const auto index = static_cast<uint32_t>(id);
  return index < nodes_.size() ? &nodes_[index] : nullptr;
}

Value* Model::value(ValueId id) const {
  const auto index = static_cast<uint32_t>(id);
  return index < values_.size() ? &values_[index] : nullptr;
}

}  // namespace netlathe
