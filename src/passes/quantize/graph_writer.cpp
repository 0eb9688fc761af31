#include "passes/quantize/graph_writer.h"

#include <algorithm>
#include <utility>

#include "ir/traversal.h"
#include "kernels/cast.h"
#include "ops/onnx/dialect.h"
#include "rewrite/effects.h"

namespace netlathe::quantize {

void GraphWriter::moveTo(Graph* graph, const Node& origin) {
  graph_ = graph;
  origin_ = origin.id();
  log_.rewrites.push_back({.rule = "quantize"});
}

Value* GraphWriter::floats(std::span<const float> numbers, Ints dims, ElementType type) {
  Array array(ElementType::Float32, std::move(dims));
  std::ranges::copy(numbers, array.as<float>().begin());
  return constant(makeTensor(castArray(array, type)));
}

Value* GraphWriter::ints(const Ints& numbers) {
  return constant(makeTensor(Array::fromInts(ElementType::Int64, {static_cast<int64_t>(numbers.size())}, numbers)));
}

Node* GraphWriter::node(std::string_view domain, std::string_view type, Values inputs, size_t results,
                        Attributes attributes, ElementType result) {
  if (model_.opsetVersion(domain) == 0) {
    model_.header.opsets.push_back({std::string(domain), 1});
    model_.resolveOperators();
  }
  while (!inputs.back()) inputs.pop_back();
  Values outputs(results);
  for (Value*& output : outputs) {
    output = model_.addUndefined(graph_, {});
    output->type = Type::tensor(result == ElementType::Undefined ? inputs[0]->element() : result);
  }
  Node* added = model_.addNode(graph_, model_.findOperator(domain, type), std::move(inputs), std::move(outputs),
                               std::move(attributes));
  added->derivedFrom = {origin_};
  log_.rewrites.back().added.push_back(added->id());
  return added;
}

Value* GraphWriter::op(std::string_view type, Values inputs, Attributes attributes, ElementType result) {
  return node(onnx::kStandardDomain, type, std::move(inputs), 1, std::move(attributes), result)->output();
}

Value* GraphWriter::vendorOp(std::string_view type, Values inputs, Attributes attributes, ElementType result) {
  return node(onnx::kMicrosoftDomain, type, std::move(inputs), 1, std::move(attributes), result)->output();
}

Value* GraphWriter::cast(Value* value, ElementType type) {
  return value->element() == type ? value : op("Cast", {value}, {{"to", static_cast<int64_t>(type)}}, type);
}

void GraphWriter::replace(Value* from, Value* to) {
  to->name = std::exchange(from->name, {});
  model_.replaceUses(from, to);
  eraseUnused(from);
}

void GraphWriter::setInput(Node* node, size_t index, Value* value) {
  Value* old = node->input(index);
  model_.setInput(node, index, value);
  eraseUnused(old);
}

void GraphWriter::eraseUnused(Value* value) {
  for (Values pending{value}; !pending.empty();) {
    Value* next = pending.back();
    pending.pop_back();
    if (!next || !next->isAlive() || next->isUsed()) continue;
    if (next->kind() == ValueKind::Constant) model_.erase(next);
    Node* producer = next->producer();
    if (!producer || hasUsedResult(*producer)) continue;
    pending.insert(pending.end(), producer->inputs().begin(), producer->inputs().end());
    log_.rewrites.back().removed.push_back(producer->id());
    model_.erase(producer);
  }
}

}  // namespace netlathe::quantize
