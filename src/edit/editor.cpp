#include "edit/editor.h"

#include <algorithm>
#include <memory>

#include "base/error.h"
#include "edit/edit_literals.h"
#include "edit/edit_operators.h"
#include "edit/edit_references.h"
#include "ir/verifier.h"
#include "ops/onnx/dialect.h"
#include "passes/interface.h"

namespace netlathe {
namespace {

std::string editText(const Json& edit, const char* key) { return edit.at(key).get<std::string>(); }

class Editor {
 public:
  Editor(Model& model, const std::vector<PayloadRef>& buffers, Values& stated)
      : model_(model), buffers_(buffers), find_(model), stated_(stated) {}

  void apply(const Json& edit) {
    using Action = void (Editor::*)(const Json&);
    static constexpr std::pair<std::string_view, Action> kActions[] = {
        {"renameNode", &Editor::renameNode},     {"renameValue", &Editor::renameValue},
        {"addNode", &Editor::addNode},           {"removeNode", &Editor::removeNode},
        {"setOperand", &Editor::setOperand},     {"replaceUses", &Editor::replaceUses},
        {"setAttribute", &Editor::setAttribute}, {"setWeight", &Editor::setWeight},
        {"setInput", &Editor::setInput},         {"removeValue", &Editor::removeValue},
        {"addOutput", &Editor::addOutput},       {"removeOutput", &Editor::removeOutput},
        {"extract", &Editor::extract},           {"setType", &Editor::setType},
        {"importOpset", &Editor::importOpset},
    };
    const std::string kind = editText(edit, "kind");
    Strings kinds;
    for (const auto& [name, action] : kActions) {
      if (name == kind) return (this->*action)(edit);
      kinds.emplace_back(name);
    }
    failUsage("there is no edit ", quote(kind), suggestion(kind, kinds));
  }

 private:
  Graph* mainGraph() const { return model_.mainGraph(); }
  bool statesTypes() const { return model_.dialect().statesTypes(); }
  Value* operand(const Json& reference, const Graph* scope) const {
    return reference.is_null() ? nullptr : find_.value(reference, scope);
  }

  Value* newValue(Graph* graph, const std::string& name) {
    Value* value = model_.addUndefined(graph, {});
    find_.name(value, name);
    return value;
  }

  void rename(Value* value, const std::string& name) {
    const std::string old = value->name;
    find_.name(value, name);
    if (name == old) return;
    std::erase_if(value->graph()->valueDeclarations, [&](const auto& entry) { return entry.first == name; });
    for (auto& entry : value->graph()->valueDeclarations) {
      if (entry.first == old) entry.first = name;
    }
  }

  void renameNode(const Json& edit) { find_.name(find_.node(edit.at("node")), editText(edit, "name")); }
  void renameValue(const Json& edit) { rename(find_.value(edit.at("value")), editText(edit, "name")); }

  void importOpset(const Json& edit) {
    if (statesTypes()) fail("a TFLite model has no opsets: give a custom operator as custom.NAME");
    const std::string domain = editText(edit, "domain");
    const auto version = edit.at("version").get<int64_t>();
    const int64_t present = model_.opsetVersion(domain);
    if (present != 0 && present != version) fail("the model imports ", quote(domain), " at version ", present);
    const int newest = onnx::newestOpset(domain);
    if (version < 1 || version > (newest > 0 ? newest : INT32_MAX)) fail(quote(domain), " has no version ", version);
    if (present != 0) return;
    model_.header.opsets.push_back({domain, version});
    model_.resolveOperators();
  }

  void addNode(const Json& edit) {
    Graph* graph = edit.contains("graph") ? find_.graph(edit.at("graph")) : mainGraph();
    Values inputs;
    Values outputs;
    for (const Json& reference : edit.at("inputs")) inputs.push_back(operand(reference, graph));
    for (const Json& name : edit.at("outputs")) {
      // It may take over the result of a removed node.
      Value* open = name.is_string() ? find_.valueIfAny(name, graph) : nullptr;
      const bool isOpen = open && open->kind() == ValueKind::Undefined && open->graph() == graph &&
                          std::ranges::count(outputs, open) == 0;
      outputs.push_back(isOpen || name.is_null() ? open : newValue(graph, name.get<std::string>()));
    }
    const std::string label = editText(edit, "operator");
    importOpsetFor(model_, graph, opsetOfLabel(model_, label));
    const Operator* op = findLabelledOperator(model_, label, graph);
    if (const std::string fault = findOperatorFault(model_, *op, graph); !fault.empty()) fail(fault);
    Node* node = model_.addNode(graph, op, inputs, outputs);
    if (edit.contains("name")) find_.name(node, editText(edit, "name"));
    if (!edit.contains("attributes")) return;
    for (const auto& [name, value] : edit.at("attributes").items()) changeAttribute(node, name, value);
  }

  void removeNode(const Json& edit) {
    Node* node = find_.node(edit.at("node"));
    if (!edit.contains("bypass") || !edit.at("bypass").get<bool>()) return model_.erase(node);
    Value* from = node->input(0);
    Value* result = node->output();
    if (!from || !result) fail(node->describe(), " has no operand to stand in for its result");
    const bool passesName = result->isOutput();
    if (passesName && (!from->producer() || from->isOutput() || from->graph() != result->graph())) {
      fail("the output ", quote(result->name), " cannot also be ", quote(from->name));
    }
    model_.replaceUses(result, from);
    model_.erase(node);
    if (passesName) rename(from, result->name);
  }

  void setOperand(const Json& edit) {
    constexpr size_t kMostOmitted = 64;
    Node* node = find_.node(edit.at("node"));
    const auto index = edit.at("index").get<uint64_t>();
    Values inputs = node->inputList();
    if (index > inputs.size() + kMostOmitted) fail(node->describe(), " has no operand ", dumpJson(edit.at("index")));
    inputs.resize(std::max(inputs.size(), static_cast<size_t>(index) + 1));
    inputs[static_cast<size_t>(index)] = operand(edit.at("value"), node->graph());
    while (!inputs.empty() && !inputs.back()) inputs.pop_back();
    model_.setInputs(node, std::move(inputs));
  }

  void replaceUses(const Json& edit) {
    Value* from = find_.value(edit.at("value"));
    Value* to = find_.value(edit.at("with"));
    const bool passesName = edit.value("outputs", false) && from->isOutput() && from->graph() == mainGraph();
    if (passesName && (!from->producer() || !to->producer() || to->isOutput() || to->graph() != mainGraph())) {
      fail("the output ", quote(from->name), " cannot also be ", quote(to->name));
    }
    for (const Use use : std::vector(from->uses().begin(), from->uses().end())) {
      if (use.node == to->producer() || (use.node == mainGraph()->returnNode() && !passesName)) continue;
      model_.setInput(use.node, use.index, to);
    }
    if (!passesName) return;
    std::swap(from->name, to->name);
    for (Value* value : {from, to}) find_.name(value, std::string(value->name));
    for (auto& [name, declaration] : mainGraph()->valueDeclarations) {
      name = name == from->name ? to->name : name == to->name ? from->name : name;
    }
  }

  void changeAttribute(Node* node, const std::string& name, const Json& value) {
    const Attribute* old = node->attribute(name);
    if (old && !old->graphs().empty()) fail("the attribute ", quote(name), " holds a graph: edit the nodes in it");
    node->attributes = value.is_null() ? withoutAttribute(node->attributes, name)
                                       : withAttribute(node->attributes, name,
                                                       readAttributeValue(node->op(), name, old, value, buffers_));
    model_.setOperator(node, &node->op());
  }

  void setAttribute(const Json& edit) {
    changeAttribute(find_.node(edit.at("node")), editText(edit, "name"), edit.at("value"));
  }

  void setWeight(const Json& edit) {
    const TensorRef tensor = readEditTensor(edit.at("tensor"), buffers_);
    Value* value = find_.valueIfAny(edit.at("value"));
    if (!value) value = newValue(mainGraph(), editText(edit, "value"));
    if (isFloat(tensor->type)) value->type.quantization.reset();
    if (Node* constant = value->producedBy("Constant")) {
      constant->attributes = {{"value", tensor}};
      return;
    }
    if (value->producer())
      fail(quote(value->name), " is a result of ", value->producer()->describe(), ": remove that first");
    const bool isInput = value->kind() == ValueKind::Input;
    const bool staysInput = (isInput && value->tensor) || model_.listsConstantsAsInputs();
    if (value->graph() != mainGraph() && isInput) fail(quote(value->name), " is an input of a subgraph");
    if (value->graph() != mainGraph() || !staysInput) return model_.defineAsConstant(value, tensor);
    if (!isInput) model_.defineAsInput(value);
    model_.setDefault(value, tensor);
    const Type type = Type::tensor(tensor->type, toDims(tensor->dims));
    if (!value->declaration || !value->declaration->type || contradict(typeOf(*value->declaration->type), type)) {
      value->declaration = std::make_shared<const Declaration>(Declaration{declare(type)});
    }
  }

  void setInput(const Json& edit) {
    Value* value = find_.valueIfAny(edit.at("value"), mainGraph());
    if (!value) value = newValue(mainGraph(), editText(edit, "value"));
    if (value->tensor || value->producer() || value->graph() != mainGraph()) {
      fail(quote(value->name), " is no plain input: use extract to cut the graph there");
    }
    if (value->kind() != ValueKind::Input) model_.defineAsInput(value);
    redeclare(*value, edit);
  }

  /// What else the file says of the value stays.
  static void redeclare(Value& value, const Json& edit) {
    Declaration declaration = value.declaration ? *value.declaration : Declaration{};
    DeclaredType type = readDeclaration(editText(edit, "type"))->type.value_or(DeclaredType{});
    if (declaration.type) type.extra = declaration.type->extra;
    if (isFloat(type.element)) value.type.quantization.reset();
    declaration.type = std::move(type);
    value.declaration = std::make_shared<const Declaration>(std::move(declaration));
  }

  /// For a result that inference cannot type.
  void declareResult(Value* value, const Json& edit) {
    if (edit.contains("quantization")) fail("only a TFLite model states the quantization of its values");
    if (!value->producer()) fail(quote(value->name), " is no result of a node: use setInput or setWeight");
    const Declaration declaration = *readDeclaration(editText(edit, "type"));
    Graph& graph = *value->graph();
    std::erase_if(graph.valueDeclarations, [&](const auto& entry) { return entry.first == value->name; });
    if (!value->isOutput()) graph.valueDeclarations.emplace_back(value->name, declaration);
    for (size_t index = 0; index < graph.outputs().size(); ++index) {
      if (graph.outputs()[index] == value) graph.outputDeclarations[index].type = declaration.type;
    }
    stated_.push_back(value);
  }

  void setType(const Json& edit) {
    Value* value = find_.value(edit.at("value"));
    if (!statesTypes()) return declareResult(value, edit);
    if (edit.contains("type") && value->tensor) fail(quote(value->name), " has the type of its tensor: use setWeight");
    if (edit.contains("type")) redeclare(*value, edit);
    if (!edit.contains("quantization")) return;
    const Json& quantization = edit.at("quantization");
    value->type.quantization = quantization.is_null() ? nullptr : readEditQuantization(quantization);
    if (!value->declaration && value->producer()) fail("give the type of ", quote(value->name), " too");
  }

  void removeValue(const Json& edit) {
    Value* value = find_.value(edit.at("value"));
    if (value->isUsed()) fail(quote(value->name), " is still in use");
    if (value->producer() || (value->kind() == ValueKind::Input && value->graph() != mainGraph())) {
      fail(quote(value->name), " is neither a constant nor an input of the model");
    }
    model_.erase(value);
  }

  void addOutput(const Json& edit) {
    Value* value = find_.value(edit.at("value"), mainGraph());
    if (value->isOutput()) fail(quote(value->name), " is already an output");
    model_.addOutput(mainGraph(), value,
                     edit.contains("type") ? *readDeclaration(editText(edit, "type")) : Declaration{});
    if (edit.contains("type")) stated_.push_back(value);
  }

  void removeOutput(const Json& edit) {
    const Value* value = find_.value(edit.at("value"), mainGraph());
    const auto outputs = mainGraph()->outputs();
    const auto found = std::ranges::find(outputs, value);
    if (found == outputs.end()) fail(quote(value->name), " is not an output");
    model_.removeOutput(mainGraph(), static_cast<size_t>(found - outputs.begin()));
  }

  Strings namesAt(const Json& edit, const char* key) const {
    Strings names;
    if (!edit.contains(key)) return names;
    for (const Json& reference : edit.at(key)) names.push_back(find_.value(reference, mainGraph())->name);
    return names;
  }

  void extract(const Json& edit) {
    verify(model_);
    extractSubgraph(model_, namesAt(edit, "inputs"), namesAt(edit, "outputs"));
    for (Value* input : mainGraph()->inputs()) find_.name(input, std::string(input->name));
  }

  Model& model_;
  const std::vector<PayloadRef>& buffers_;
  References find_;
  Values& stated_;
};

}  // namespace

ApplyEdit editorOf(Model& model, const std::vector<PayloadRef>& buffers, Values& stated) {
  return [editor = std::make_shared<Editor>(model, buffers, stated)](const Json& edit) { editor->apply(edit); };
}

}  // namespace netlathe
