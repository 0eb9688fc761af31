#include <unordered_map>
#include <unordered_set>
#include <utility>

#include "base/error.h"
#include "base/limits.h"
#include "formats/outline/outline.h"
#include "ops/onnx/dialect.h"
#include "ops/tflite/dialect.h"

namespace netlathe {
namespace {

const Dialect& dialectNamed(std::string_view name) {
  for (const Dialect* dialect : {&onnxDialect(), &tfliteDialect()}) {
    if (dialect->name() == name) return *dialect;
  }
  fail("the dialect ", quote(name), " is unknown to this version of netlathe");
}

class OpsetCompleter {
 public:
  explicit OpsetCompleter(std::vector<Opset>& opsets) : opsets_(opsets) {
    for (const Opset& opset : opsets) imported_.insert(keyOf(opset.domain));
    if (imported_.insert("").second) opsets.insert(opsets.begin(), {.version = kDefaultOpset});
  }

  void visit(const GraphOutline& graph) {
    for (const NodeOutline& node : graph.nodes) {
      if (imported_.insert(keyOf(node.domain)).second) opsets_.push_back({.domain = node.domain, .version = 1});
      for (const AttributeOutline& attribute : node.attributes) {
        for (const GraphOutline& subgraph : attribute.graphs) visit(subgraph);
      }
    }
  }

 private:
  static std::string keyOf(const std::string& domain) { return domain == "ai.onnx" ? std::string() : domain; }

  std::vector<Opset>& opsets_;
  std::unordered_set<std::string> imported_;
};

void checkDeclaredRank(const DeclaredType* type) {
  for (; type; type = type->inner.get()) {
    if (type->shape && type->shape->size() > kMaxRank) fail("a value is declared with more than ", kMaxRank, " axes");
  }
}

class OutlineBuilder {
 public:
  OutlineBuilder(Model& model, const Function* function) : model_(model), function_(function) {}

  void build(GraphOutline& outline, Graph* graph) {
    if (scopes_.size() > kMaxNesting) fail("graphs are nested more than ", kMaxNesting, " deep");
    for (const auto* list : {&outline.inputs, &outline.outputs, &outline.declarations}) {
      for (const auto& [name, declaration] : *list) checkDeclaredRank(declaration.type ? &*declaration.type : nullptr);
    }
    scopes_.push_back({.graph = graph});
    graph->name = std::move(outline.name);
    graph->extra = std::move(outline.extra);
    addInputsAndConstants(outline, graph);
    addNodes(outline.nodes, graph);
    for (auto& [name, declaration] : outline.outputs) {
      if (name.empty()) fail("an output of graph ", quote(graph->name), " has no name");
      model_.addOutput(graph, find(name), std::move(declaration));
    }
    for (auto& [name, declaration] : outline.declarations) {
      graph->valueDeclarations.emplace_back(std::move(name), std::move(declaration));
    }
    for (const GivenType& given : outline.givenTypes) setType(given);
    scopes_.pop_back();
  }

  Attributes buildAttributes(std::vector<AttributeOutline>& outlines) {
    Attributes attributes;
    attributes.reserve(outlines.size());
    for (AttributeOutline& outline : outlines) {
      if (const auto* type = std::get_if<DeclaredTypeRef>(&outline.value)) checkDeclaredRank(type->get());
      if (const auto* types = std::get_if<std::vector<DeclaredTypeRef>>(&outline.value)) {
        for (const DeclaredTypeRef& type : *types) checkDeclaredRank(type.get());
      }
      std::vector<Graph*> graphs;
      for (GraphOutline& subgraph : outline.graphs) build(subgraph, graphs.emplace_back(model_.addGraph()));
      if (std::holds_alternative<Graph*>(outline.value)) outline.value = graphs.at(0);
      if (std::holds_alternative<std::vector<Graph*>>(outline.value)) outline.value = std::move(graphs);
      attributes.push_back({std::move(outline.name), std::move(outline.value), std::move(outline.extra)});
    }
    return attributes;
  }

 private:
  struct Scope {
    Graph* graph = nullptr;
    std::unordered_map<std::string_view, Value*> values;
  };

  void addInputsAndConstants(GraphOutline& outline, Graph* graph) {
    for (auto& [name, declaration] : outline.inputs) {
      Value* input = define(model_.addInput(graph, std::move(name)));
      input->declaration = std::make_shared<const Declaration>(std::move(declaration));
    }
    for (auto& [name, tensor] : outline.constants) {
      if (!tensor) fail("the constant ", quote(name), " has no tensor");
      Value* input = definedHere(name);
      if (input && !input->tensor) {
        model_.setDefault(input, std::move(tensor));
      } else {
        define(model_.addConstant(graph, std::move(tensor), std::move(name)));
      }
    }
  }

  void addNodes(std::vector<NodeOutline>& outlines, Graph* graph) {
    // Results come first, because a node may stand before those that it reads.
    std::vector<Values> results(outlines.size());
    for (size_t i = 0; i < outlines.size(); ++i) {
      for (std::string& name : outlines[i].outputs) {
        results[i].push_back(name.empty() ? nullptr : define(model_.addUndefined(graph, std::move(name))));
      }
    }
    Nodes nodes;
    for (NodeOutline& outline : outlines) {
      Values operands;
      for (const std::string& name : outline.inputs) operands.push_back(name.empty() ? nullptr : find(name));
      const Operator* op = model_.findOperator(outline.domain, outline.op, outline.overload, function_);
      Node* node = model_.addNode(graph, op, std::move(operands), std::move(results[nodes.size()]),
                                  buildAttributes(outline.attributes));
      node->name = std::move(outline.name);
      node->extra = std::move(outline.extra);
      nodes.push_back(node);
    }
    for (size_t i = 0; i < nodes.size(); ++i) {
      for (const int64_t first : outlines[i].after) {
        if (first < 0 || std::cmp_greater_equal(first, nodes.size())) {
          fail(nodes[i]->describe(), " runs after node ", first, ", which its graph does not have");
        }
        model_.addOrderingEdge(nodes[static_cast<size_t>(first)], nodes[i]);
      }
    }
  }

  void setType(const GivenType& given) {
    checkDeclaredRank(&given.type);
    Value* value = definedHere(given.name);
    if (!value) fail("a type is given for ", quote(given.name), ", which its graph does not define");
    // A constant's tensor has the last word on its element type and sizes.
    if (value->kind() != ValueKind::Constant) value->type = typeOf(given.type);
    if (model_.dialect().statesTypes() && value->kind() != ValueKind::Input) {
      value->declaration = std::make_shared<const Declaration>(Declaration{given.type});
    }
    if (given.quantization) value->type.quantization = std::make_shared<const Quantization>(*given.quantization);
  }

  Value* define(Value* value) {
    scopes_.back().values.emplace(value->name, value);
    return value;
  }

  Value* definedHere(std::string_view name) const {
    const auto found = scopes_.back().values.find(name);
    return found == scopes_.back().values.end() ? nullptr : found->second;
  }

  Value* find(const std::string& name) {
    for (size_t i = scopes_.size(); i > 0; --i) {
      const auto found = scopes_[i - 1].values.find(name);
      if (found != scopes_[i - 1].values.end()) return found->second;
    }
    return define(model_.addUndefined(scopes_.back().graph, name));
  }

  Model& model_;
  const Function* function_;
  std::vector<Scope> scopes_;
};

}  // namespace

bool completeOpsets(const Outline& outline, std::vector<Opset>& opsets) {
  if (outline.dialect != kDefaultDialect) return false;
  const size_t before = opsets.size();
  OpsetCompleter completer(opsets);
  completer.visit(outline.graph);
  for (const FunctionOutline& function : outline.functions) completer.visit(function.body);
  return opsets.size() != before;
}

std::unique_ptr<Model> buildModel(Outline outline) {
  auto model = std::make_unique<Model>(dialectNamed(outline.dialect));
  if (!outline.exact) completeOpsets(outline, outline.header.opsets);
  model->header = std::move(outline.header);
  std::vector<Function*> functions;
  for (FunctionOutline& source : outline.functions) {
    Function* function = functions.emplace_back(model->addFunction(source.domain, source.name, source.overload));
    function->opsets = source.opsets.empty() && !outline.exact ? model->header.opsets : std::move(source.opsets);
    function->attributeNames = std::move(source.attributeNames);
    function->extra = std::move(source.extra);
  }
  OutlineBuilder(*model, nullptr).build(outline.graph, model->mainGraph());
  for (size_t i = 0; i < functions.size(); ++i) {
    OutlineBuilder builder(*model, functions[i]);
    functions[i]->attributeDefaults = builder.buildAttributes(outline.functions[i].attributeDefaults);
    builder.build(outline.functions[i].body, functions[i]->body);
  }
  return model;
}

int64_t checkTensorSizes(const Ints& dims) {
  if (dims.size() > kMaxRank) fail("a tensor has more than ", kMaxRank, " axes");
  const std::optional<int64_t> count = checkedCount(dims);
  if (!count || *count > kMaxElements) fail("a tensor's sizes [", join(dims, ","), "] are negative or too large");
  return *count;
}

TensorRef checkedTensor(Tensor tensor) {
  const int64_t count = checkTensorSizes(tensor.dims);
  const auto expect = [&tensor](uint64_t needed, uint64_t found, std::string_view unit) {
    if (needed == found) return;
    fail(elementName(tensor.type), '[', join(tensor.dims, ","), "] needs ", needed, unit, " but has ", found);
  };
  if (tensor.encoding > Encoding::External) fail("a tensor is stored in an unknown way");
  if (tensor.type != ElementType::String && !tensor.strings.empty()) fail("only a tensor of strings holds strings");
  if (tensor.payload && tensor.type == ElementType::String) fail("a tensor of strings holds no bytes");
  if (tensor.sparse) {
    const auto& [values, indices] = *tensor.sparse;
    if (!values || values->sparse || (indices && indices->sparse)) fail("a sparse tensor needs dense values");
  } else if (tensor.type == ElementType::String) {
    expect(static_cast<uint64_t>(count), tensor.strings.size(), " strings");
  } else if (elementBits(tensor.type) > 0) {
    if (!tensor.payload) tensor.payload = ownedPayload({});
    expect(packedBytes(tensor.type, count), tensor.payload->size(), " bytes");
  } else if (tensor.payload && tensor.payload->size() == 0) {
    tensor.payload = nullptr;  // The elements of an unlisted type may be in `extra`.
  }
  return std::make_shared<const Tensor>(std::move(tensor));
}

}  // namespace netlathe
