#include "passes/interface.h"

#include <algorithm>
#include <functional>
#include <unordered_map>
#include <unordered_set>
#include <utility>

#include "analysis/inference.h"
#include "analysis/stated_types.h"
#include "base/error.h"
#include "ir/traversal.h"
#include "passes/adapt/workbench.h"

namespace netlathe {
namespace {

/// The values of the main graph by name.
class ValueIndex {
 public:
  explicit ValueIndex(const Graph& graph) {
    for (Value* input : graph.inputs()) add(input);
    for (Value* initializer : graph.initializers()) add(initializer);
    for (const Node* node : graph.nodes()) {
      for (Value* result : node->outputs()) add(result);
    }
  }

  /// Each once.
  Values find(const Strings& names) const {
    Values values;
    for (const std::string& name : names) {
      const auto found = byName_.find(name);
      if (found == byName_.end()) fail("the graph has no value ", quote(name), suggestion(name, names_));
      if (std::ranges::find(values, found->second) == values.end()) values.push_back(found->second);
    }
    return values;
  }

 private:
  void add(Value* value) {
    if (value && byName_.try_emplace(value->name, value).second) names_.push_back(value->name);
  }

  std::unordered_map<std::string, Value*> byName_;
  Strings names_;
};

Value* findPort(std::span<Value* const> ports, std::string_view side, const std::string& name) {
  Strings names;
  Values required;
  for (Value* port : ports) {
    if (port->name == name) return port;
    names.push_back(port->name);
    if (port->kind() != ValueKind::Input || !port->tensor) required.push_back(port);
  }
  if (!name.empty()) {
    // TensorFlow's "input:0" loses its ending when the list, or that ending, is left out.
    const auto longer =
        std::ranges::find_if(names, [&](const std::string& each) { return each.starts_with(name + ':'); });
    const std::string hint =
        longer == names.end() ? suggestion(name, names) : cat("; did you mean ", quote(*longer), '?');
    const bool listsAll = hint.empty() && !names.empty() && names.size() <= 8;
    std::ranges::transform(names, names.begin(), quote);
    fail("the model has no ", side, ' ', quote(name), listsAll ? cat("; it has ", join(names)) : hint);
  }
  if (required.size() != 1) fail("the model has ", required.size(), ' ', side, "s, so name the one that is meant");
  return required[0];
}

/// What inference knows, or else what the file says.
Declaration declarationFor(const Graph& graph, const Value& value) {
  if (const auto output = std::ranges::find(graph.outputs(), &value); output != graph.outputs().end()) {
    return graph.outputDeclarations[static_cast<size_t>(output - graph.outputs().begin())];
  }
  if (value.shape() || value.type.inner) return {declare(value.type)};
  for (const auto& [name, declaration] : graph.valueDeclarations) {
    if (name == value.name && declaration.type) return declaration;
  }
  if (value.element() == ElementType::Undefined)
    fail("the type of ", quote(value.name), " is not known; give it as in ", printable(value.name), ":float32");
  return {declare(value.type)};
}

void eraseUnreached(Model& model) {
  Graph* graph = model.mainGraph();
  std::unordered_set<const Node*> reached;
  Nodes pending = predecessors(*graph->returnNode());
  while (!pending.empty()) {
    const Node* node = pending.back();
    pending.pop_back();
    if (!reached.insert(node).second) continue;
    for (Node* needed : predecessors(*node)) pending.push_back(needed);
    // What changes state later in one run matters to the next run.
    for (Node* later : node->runsBefore()) {
      if (node->has(kChangesState) && later->has(kChangesState)) pending.push_back(later);
    }
  }
  const Nodes nodes = graph->nodes();
  for (auto node = nodes.rbegin(); node != nodes.rend(); ++node) {
    if (!reached.contains(*node)) model.erase(*node);
  }
  for (Value* initializer : graph->initializers()) {
    if (!initializer->isUsed()) model.erase(initializer);
  }
}

void changeSizes(Value& input, const std::function<void(std::vector<DeclaredDim>&)>& change) {
  Declaration declaration = *input.declaration;
  if (!declaration.type->shape) declaration.type->shape.emplace();
  change(*declaration.type->shape);
  input.declaration = std::make_shared<const Declaration>(std::move(declaration));
}

bool isDeclaredTensor(const Value& input) {
  return input.declaration && input.declaration->type && input.declaration->type->kind == TypeKind::Tensor;
}

void renameSize(const Model& model, const std::string& name, const DeclaredDim& size) {
  for (Value* input : model.mainGraph()->inputs()) {
    if (!isDeclaredTensor(*input) || !input->declaration->type->shape) continue;
    changeSizes(*input, [&](std::vector<DeclaredDim>& dims) {
      for (DeclaredDim& dim : dims) {
        if (dim.name == name) dim = {size.number, size.name, dim.extra};
      }
    });
  }
}

/// Takes the sizes that are read of the old inputs from numbers, or from the new inputs.
void detachSizesFromOldInputs(Model& model, std::span<Value* const> oldInputs, std::span<Value* const> newInputs) {
  adapt::Workbench bench(model, model.mainGraph());
  for (Value* input : newInputs) bench.offer(input);
  std::unordered_set<const Value*> dependent(oldInputs.begin(), oldInputs.end());
  const auto depends = [&dependent](const Value* value) { return dependent.contains(value); };
  for (const Node* node : model.mainGraph()->nodes()) {
    if (std::ranges::none_of(node->inputs(), depends) && std::ranges::none_of(capturedValues(*node), depends)) continue;
    for (Value* result : node->outputs()) {
      if (!result) continue;
      Value* known = nullptr;
      if (result->contents && !result->isOutput() && !result->type.quantization) {
        if (const auto numbers = toNumbers(*result->contents)) {
          known = bench.patch().constant(Array::fromInts(result->element(), *result->type.staticShape(), *numbers));
        } else if (bench.isOnnx() && result->element() == ElementType::Int64 && result->rank() <= 1) {
          known = bench.findSizes(*result->contents, result->rank() == 0);
        }
      }
      if (known)
        model.replaceUses(result, known);
      else
        dependent.insert(result);
    }
  }
  bench.commit();
}

}  // namespace

Value* findInput(const Model& model, const std::string& name) {
  return findPort(model.mainGraph()->inputs(), "input", name);
}

Value* findOutput(const Model& model, const std::string& name) {
  return findPort(model.mainGraph()->outputs(), "output", name);
}

void redeclareOutputs(Model& model) {
  if (model.dialect().statesTypes()) stateInferredTypes(model, true);
  inferModel(model);
  for (Graph* graph : graphsWithin(model.mainGraph())) {
    for (size_t index = 0; index < graph->outputs().size(); ++index) {
      std::optional<DeclaredType>& declared = graph->outputDeclarations[index].type;
      const Type& type = graph->outputs()[index]->type;
      if (!declared || !declared->shape) continue;
      declared->shape = type.shape ? declare(type).shape : std::vector<DeclaredDim>(declared->shape->size());
    }
  }
}

void extractSubgraph(Model& model, const Strings& inputs, const Strings& outputs) {
  if (inputs.empty() && outputs.empty()) return;
  Graph* graph = model.mainGraph();
  const ValueIndex index(*graph);
  const Values newInputs = index.find(inputs);
  const Values newOutputs = index.find(outputs);
  inferModel(model);
  std::vector<Declaration> inputDeclarations;
  std::vector<Declaration> outputDeclarations;
  for (const Value* value : newInputs) {
    inputDeclarations.push_back(value->declaration ? *value->declaration : declarationFor(*graph, *value));
  }
  for (const Value* value : newOutputs) outputDeclarations.push_back(declarationFor(*graph, *value));

  if (!newOutputs.empty()) {
    model.setInputs(graph->returnNode(), newOutputs);
    graph->outputDeclarations = std::move(outputDeclarations);
  }
  for (size_t position = 0; position < newInputs.size(); ++position) {
    // A new value, so that a constant's elements do not become a default.
    Value* input = model.addInput(graph, newInputs[position]->name);
    input->declaration = std::make_shared<const Declaration>(std::move(inputDeclarations[position]));
    input->type = newInputs[position]->type;
    model.replaceUses(newInputs[position], input);
    newInputs[position]->name += "_before_cut";
  }
  const Values present(graph->inputs().begin(), graph->inputs().end());
  const auto oldInputs = std::span(present).first(present.size() - newInputs.size());
  if (!newInputs.empty()) detachSizesFromOldInputs(model, oldInputs, std::span(present).last(newInputs.size()));
  eraseUnreached(model);
  for (Value* input : oldInputs) {
    if (!input->isUsed()) model.erase(input);
  }
}

void setInputShape(Model& model, const std::string& input, const std::vector<DeclaredDim>& sizes) {
  Value* value = findInput(model, input);
  if (!isDeclaredTensor(*value)) fail("the input ", quote(value->name), " is not a tensor");
  const std::vector<DeclaredDim> old = value->declaration->type->shape.value_or(std::vector<DeclaredDim>(sizes.size()));
  if (old.size() != sizes.size()) {
    fail("the input ", quote(value->name), " has ", old.size(), " dimensions, not ", sizes.size());
  }
  std::vector<DeclaredDim> merged = old;
  for (size_t axis = 0; axis < sizes.size(); ++axis) {
    if (!sizes[axis].number && !sizes[axis].name) continue;
    if (model.dialect().statesTypes() && old[axis].number && old[axis].number != sizes[axis].number) {
      fail("the file fixes axis ", axis, " of the input ", quote(value->name), " at ", *old[axis].number,
           ", and its other sizes rest on that");
    }
    merged[axis] = {sizes[axis].number, sizes[axis].name, old[axis].extra};
    if (sizes[axis].name) model.trustedDimNames.push_back(*sizes[axis].name);
    if (old[axis].name && isSizeName(*old[axis].name)) renameSize(model, *old[axis].name, sizes[axis]);
  }
  changeSizes(*value, [&](std::vector<DeclaredDim>& dims) { dims = merged; });
  redeclareOutputs(model);
}

void setInputValue(Model& model, const std::string& input, const std::vector<double>& elements) {
  Value* value = findInput(model, input);
  const Type type = isDeclaredTensor(*value) ? typeOf(*value->declaration->type) : Type{};
  if (!isFloat(type.element) && !isInteger(type.element) && type.element != ElementType::Bool) {
    fail("the input ", quote(value->name), " does not hold numbers");
  }
  const auto given = static_cast<int64_t>(elements.size());
  std::optional<Ints> dims = type.staticShape();
  if (!dims && type.rank().value_or(1) == 1) dims = Ints{given};
  if (!dims) fail("the input ", quote(value->name), " has no static shape; fix it with --input-shape");
  if (given != 1 && checkedCount(*dims) != given) {
    fail("the input ", quote(value->name), " is ", type.toString(), ", but ", given, " numbers were given");
  }
  const Array array = Array::fromDoubles(type.element, given == 1 ? Ints{} : *dims, elements);
  if (!isFloat(type.element) && array.toDoubles() != elements) {
    fail("the input ", quote(value->name), " is ", type.toString(), ", which cannot hold those numbers");
  }
  model.defineAsConstant(value, given == 1 ? uniformTensor(array, *dims) : makeTensor(array));
}

void keepNodes(Model& model, const Strings& names) {
  if (names.empty()) return;
  std::unordered_multimap<std::string, Node*> byName;
  Strings known;
  for (const Graph* graph : allGraphs(model)) {
    for (Node* node : graph->nodes()) {
      byName.emplace(known.emplace_back(node->name), node);
      for (const Value* result : node->outputs()) {
        if (result) byName.emplace(known.emplace_back(result->name), node);
      }
    }
  }
  for (const std::string& name : names) {
    if (name.empty() || !byName.contains(name)) fail("the model has no node ", quote(name), suggestion(name, known));
    for (auto [entry, end] = byName.equal_range(name); entry != end; ++entry) entry->second->kept = true;
  }
}

size_t countOverridableDefaults(const Model& model) {
  if (model.listsConstantsAsInputs()) return 0;
  const auto isUsedDefault = [](const Value* input) { return input->tensor && input->isUsed(); };
  return static_cast<size_t>(std::ranges::count_if(model.mainGraph()->inputs(), isUsedDefault));
}

}  // namespace netlathe
