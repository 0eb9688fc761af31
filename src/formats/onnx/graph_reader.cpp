#include "formats/onnx/graph_reader.h"

#include <algorithm>
#include <array>
#include <string>

#include "base/error.h"
#include "base/limits.h"
#include "formats/onnx/attribute_reader.h"
#include "formats/onnx/fields.h"
#include "formats/onnx/value_info.h"

namespace netlathe::wire {
namespace {

/// How many operands and results a node has, so that each list is allocated once.
struct NodeCounts {
  size_t inputs = 0;
  size_t outputs = 0;
};

/// Of the lists at its start, which is where every exporter puts them.
NodeCounts countLeadingNames(Reader message) {
  NodeCounts counts;
  while (message.next() && numberOf(message.key()) <= numberOf(node_field::kOutput)) {
    ++(message.key() == node_field::kInput ? counts.inputs : counts.outputs);
  }
  return counts;
}

}  // namespace

void GraphReader::readMainGraph(std::span<const Reader> parts) {
  function_ = nullptr;
  NameScope scope(model_, model_.mainGraph(), nullptr);
  for (const Reader& part : parts) readGraphFields(part, scope);
}

bool GraphReader::isFunctionBodyField(Key key) {
  constexpr std::array kKeys{function_field::kInput, function_field::kOutput, function_field::kNode,
                             function_field::kAttributeDefault, function_field::kValueInfo};
  return std::ranges::find(kKeys, key) != kKeys.end();
}

void GraphReader::readFunctionBody(Reader message, Function& function) {
  function_ = &function;
  NameScope scope(model_, function.body, nullptr);
  while (message.next()) {
    switch (message.key()) {
      case function_field::kInput:
        addInput(message.text(), scope);
        break;
      case function_field::kOutput:
        model_.addOutput(function.body, scope.read(message.text()));
        break;
      case function_field::kNode:
        readNode(message.message(), scope);
        break;
      case function_field::kAttributeDefault:
        function.attributeDefaults.push_back(readAttributeIn(message.message(), nullptr));
        break;
      case function_field::kValueInfo:
        function.body->valueDeclarations.push_back(readValueInfo(message.message()));
        break;
      default:
        break;
    }
  }
}

void GraphReader::readGraphFields(Reader message, NameScope& scope) {
  Graph* graph = scope.graph();
  while (message.next()) {
    switch (message.key()) {
      case graph_field::kNode:
        readNode(message.message(), scope);
        break;
      case graph_field::kName:
        message.take(graph->name, graph->extra);
        break;
      case graph_field::kInitializer:
        addInitializer(tensors_.readDense(message.message()), scope);
        break;
      case graph_field::kSparseInitializer:
        addInitializer(tensors_.readSparse(message.message()), scope);
        break;
      case graph_field::kInput: {
        auto [name, declaration] = readValueInfo(message.message());
        addInput(name, scope)->declaration = std::make_shared<const Declaration>(std::move(declaration));
        break;
      }
      case graph_field::kOutput: {
        auto [name, declaration] = readValueInfo(message.message());
        model_.addOutput(graph, scope.read(name), std::move(declaration));
        break;
      }
      case graph_field::kValueInfo:
        graph->valueDeclarations.push_back(readValueInfo(message.message()));
        break;
      default:
        message.carry(graph->extra);
    }
  }
}

Graph* GraphReader::readSubgraph(const Reader& message, NameScope* outer) {
  if (++depth_ > kMaxNesting) fail("subgraphs are nested more than ", kMaxNesting, " deep");
  NameScope scope(model_, model_.addGraph(), outer);
  readGraphFields(message, scope);
  scope.close();
  --depth_;
  return scope.graph();
}

void GraphReader::readNode(Reader message, NameScope& scope) {
  const NodeCounts counts = countLeadingNames(message);
  Values inputs;
  Values outputs;
  inputs.reserve(counts.inputs);
  outputs.reserve(counts.outputs);
  Attributes attributes;
  std::string name;
  std::string type;
  std::string domain;
  std::string overload;
  std::string extra;
  while (message.next()) {
    switch (message.key()) {
      case node_field::kInput:
        inputs.push_back(message.bits() == 0 ? nullptr : scope.read(message.text()));
        break;
      case node_field::kOutput:
        outputs.push_back(message.bits() == 0 ? nullptr : scope.claim(message.text()));
        break;
      case node_field::kName:
        message.take(name, extra);
        break;
      case node_field::kType:
        message.take(type, extra);
        break;
      case node_field::kDomain:
        message.take(domain, extra);
        break;
      case node_field::kOverload:
        message.take(overload, extra);
        break;
      case node_field::kAttribute:
        attributes.push_back(readAttributeIn(message.message(), &scope));
        break;
      default:
        message.carry(extra);
    }
  }
  const Operator* op = model_.findOperator(domain, type, overload, function_);
  Node* node = model_.addNode(scope.graph(), op, std::move(inputs), std::move(outputs), std::move(attributes));
  node->name = std::move(name);
  node->extra = std::move(extra);
}

Attribute GraphReader::readAttributeIn(const Reader& message, NameScope* scope) {
  return readAttribute(message, tensors_, [this, scope](const Reader& graph) { return readSubgraph(graph, scope); });
}

Value* GraphReader::addInput(std::string_view name, NameScope& scope) {
  Value* value = scope.read(name);
  if (value->kind() != ValueKind::Constant) value = scope.claim(name);
  model_.defineAsInput(value);
  return value;
}

void GraphReader::addInitializer(std::shared_ptr<Tensor> tensor, NameScope& scope) {
  const std::string name = std::exchange(tensor->name, {});
  Value* value = scope.read(name);
  if (value->kind() == ValueKind::Input && !value->tensor) {
    model_.setDefault(value, std::move(tensor));
  } else {
    model_.defineAsConstant(scope.claim(name), std::move(tensor));
  }
}

}  // namespace netlathe::wire
