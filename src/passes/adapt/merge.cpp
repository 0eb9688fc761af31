#include "passes/adapt/merge.h"

#include <algorithm>
#include <unordered_set>

#include "analysis/inference.h"
#include "base/error.h"
#include "ir/clone.h"
#include "ir/names.h"
#include "ir/traversal.h"
#include "ops/onnx/dialect.h"
#include "passes/finish.h"
#include "passes/interface.h"
#include "passes/opset/convert.h"
#include "passes/optimizer.h"

namespace netlathe {
namespace {

struct Connection {
  Value* from;
  Value* to;
};

Strings namesOfPorts(std::span<Value* const> ports) {
  Strings names;
  for (const Value* port : ports) {
    if (port->kind() != ValueKind::Input || !port->tensor) names.push_back(port->name);
  }
  return names;
}

NamePairs evidentConnections(const Graph& first, const Graph& second) {
  const Strings outputs = namesOfPorts(first.outputs());
  const Strings inputs = namesOfPorts(second.inputs());
  NamePairs pairs;
  for (const std::string& name : outputs) {
    if (std::ranges::count(inputs, name) > 0) pairs.emplace_back(name, name);
  }
  if (!pairs.empty()) return pairs;
  if (outputs.size() != 1 || inputs.size() != 1) {
    failUsage("say with --connect OUTPUT=INPUT which of the outputs ", printable(join(outputs)),
              " feeds which of the inputs ", printable(join(inputs)));
  }
  return {{outputs[0], inputs[0]}};
}

Value* portNamed(std::span<Value* const> ports, const std::string& name) {
  const auto found = std::ranges::find(ports, name, &Value::name);
  return found == ports.end() ? nullptr : *found;
}

std::vector<Connection> resolveConnections(const Graph& first, const Graph& second, const NamePairs& names) {
  std::vector<Connection> connections;
  for (const auto& [output, input] : names) {
    Value* from = portNamed(first.outputs(), output);
    if (!from) from = portNamed(first.inputs(), output);
    Value* to = portNamed(second.inputs(), input);
    if (!from) fail("the first model has no output ", quote(output), suggestion(output, namesOfPorts(first.outputs())));
    if (!to) fail("the second model has no input ", quote(input), suggestion(input, namesOfPorts(second.inputs())));
    if (std::ranges::count(connections, to, &Connection::to) > 0) failUsage(quote(input), " is connected twice");
    connections.push_back({from, to});
  }
  return connections;
}

/// The second model's constants may rest on a size that it fixes, so the first must give that size too.
void matchSizes(Model& first, const Connection& connection) {
  inferModel(first);
  const Type wanted = connection.to->declaration && connection.to->declaration->type
                          ? typeOf(*connection.to->declaration->type)
                          : Type{};
  const Type given = connection.from->type;
  if (contradict(given, wanted)) {
    fail("the output ", quote(connection.from->name), " is ", given.toString(), ", but the input ",
         quote(connection.to->name), " is ", wanted.toString());
  }
  std::vector<std::pair<std::string, std::vector<DeclaredDim>>> fixed;
  for (const Value* input : first.mainGraph()->inputs()) {
    if (!given.shape || !wanted.shape || !input->shape()) continue;
    std::vector<DeclaredDim> sizes;
    for (const Dim size : *input->shape()) {
      const auto axis = static_cast<size_t>(std::ranges::find(*given.shape, size) - given.shape->begin());
      sizes.push_back(
          {size.isNumber() || axis == given.shape->size() ? std::nullopt : (*wanted.shape)[axis].asNumber()});
    }
    if (std::ranges::any_of(sizes, [](const DeclaredDim& size) { return size.number.has_value(); }))
      fixed.emplace_back(input->name, std::move(sizes));
  }
  for (const auto& [name, sizes] : fixed) setInputShape(first, name, sizes);
}

void raiseOpset(Model& model, int64_t opset) {
  if (model.opsetVersion() == 0 || model.opsetVersion() == opset) return;
  RewriteLog log;
  std::optional<std::string> refusal;
  convertOpset(model, opset, {}, log, refusal).finish();
  if (refusal) fail(*refusal);
}

void joinOpsets(Model& first, const Model& second) {
  for (const Opset& opset : second.header.opsets) {
    const std::string_view domain = canonicalDomain(opset.domain);
    const int64_t own = first.opsetVersion(domain);
    if (own == 0) first.header.opsets.push_back(opset);
    if (own == 0 || own == opset.version) continue;
    // Nothing converts other domains, so the older model's operators must be the same in the newer version.
    const int64_t newer = std::max(own, opset.version);
    for (const Node* node : nodesWithin((own < newer ? first : second).mainGraph())) {
      const Operator& op = node->op();
      if (op.domain == domain && !op.function &&
          (!op.signature || op.signature != onnx::findSignature(domain, op.type, newer))) {
        fail("the models import ", quote(domain), " at the versions ", own, " and ", opset.version, ", between which ",
             printable(op.type), " may differ");
      }
    }
    for (Opset& each : first.header.opsets) {
      if (each.domain == domain) each.version = newer;
    }
  }
}

/// Inlines the functions of the second model if the first uses one of their names.
void separateFunctions(const Model& first, Model& second) {
  std::unordered_set<std::string> taken;
  for (const Function* function : first.functions()) taken.insert(function->name);
  const auto isTaken = [&taken](const Function* function) { return taken.contains(function->name); };
  if (std::ranges::none_of(second.functions(), isTaken)) return;
  RewriteLog log;
  optimizeModel(second, {.passes = {"functions", "dead-code"}}, log).finish();
  if (const auto left = std::ranges::find_if(second.functions(), isTaken); left != second.functions().end()) {
    fail("both models have a function ", quote((*left)->name), ", and that of the second cannot be inlined");
  }
}

void copyFunctions(Model& first, const Model& second) {
  const size_t own = first.functions().size();
  for (const Function* function : second.functions()) {
    Function* added = first.addFunction(function->domain, function->name, function->overload);
    Graph* body = added->body;
    *added = *function;
    added->body = body;
  }
  first.resolveOperators();
  Cloner cloner(first);
  for (size_t index = 0; index < second.functions().size(); ++index) {
    Function* function = first.functions()[own + index];
    cloner.scope = function;
    function->attributeDefaults = cloner.copyAttributes(function->attributeDefaults);
    cloner.copyGraph(second.functions()[index]->body, function->body);
  }
}

void joinGraphs(Model& first, const Graph& added, const std::vector<Connection>& connections) {
  Graph* graph = first.mainGraph();
  Cloner cloner(first);
  for (const Connection& connection : connections) cloner.map(connection.to, connection.from);
  for (Value* input : added.inputs()) {
    if (cloner.mapped(input) != input) continue;
    Value* copy = first.addInput(graph, input->name);
    copy->declaration = input->declaration;
    if (input->tensor) first.setDefault(copy, input->tensor);
    cloner.map(input, copy);
  }
  cloner.copyContents(&added, graph);
  for (size_t index = graph->outputs().size(); index-- > 0;) {
    Value* output = graph->outputs()[index];
    if (std::ranges::count(connections, output, &Connection::from) == 0) continue;
    graph->valueDeclarations.emplace_back(output->name, graph->outputDeclarations[index]);
    first.removeOutput(graph, index);
  }
  for (size_t index = 0; index < added.outputs().size(); ++index) {
    Value* output = cloner.mapped(added.outputs()[index]);
    if (added.outputs()[index]->kind() == ValueKind::Input) {
      Value* copy = first.addUndefined(graph, added.outputs()[index]->name);
      first.addNode(graph, first.findOperator({}, "Identity"), {output}, {copy});
      output = copy;
    }
    first.addOutput(graph, output, added.outputDeclarations[index]);
  }

  // Declarations go by name, and the two models' names may meet.
  std::unordered_map<std::string, Declaration> own(graph->valueDeclarations.begin(), graph->valueDeclarations.end());
  std::unordered_map<std::string, Declaration> others(added.valueDeclarations.begin(), added.valueDeclarations.end());
  std::vector<std::pair<const Value*, Declaration>> declared;
  std::unordered_set<const Value*> copies;
  for (const Node* node : added.nodes()) {
    for (Value* result : node->outputs()) copies.insert(cloner.mapped(result));
  }
  for (const Node* node : graph->nodes()) {
    for (const Value* result : node->outputs()) {
      const auto& known = copies.contains(result) ? others : own;
      if (const auto found = result ? known.find(result->name) : known.end(); found != known.end())
        declared.emplace_back(result, found->second);
    }
  }
  assignNames(first);
  graph->valueDeclarations.clear();
  for (auto& [value, declaration] : declared)
    graph->valueDeclarations.emplace_back(value->name, std::move(declaration));
}

}  // namespace

Strings mergeModels(Model& first, Model& second, NamePairs names) {
  if (&first.dialect() != &onnxDialect() || &second.dialect() != &onnxDialect()) fail("only ONNX models can be merged");
  const int64_t opset = std::max(first.opsetVersion(), second.opsetVersion());
  first.distrustDimNames = second.distrustDimNames = true;
  separateFunctions(first, second);
  for (Model* model : {&first, &second}) {
    // Whether an initializer that is an input is a constant depends on the IR version, which may now rise.
    prepareModel(*model);
    raiseOpset(*model, opset);
    prepareModel(*model);
  }
  Graph* graph = first.mainGraph();
  if (names.empty()) names = evidentConnections(*graph, *second.mainGraph());
  const std::vector<Connection> connections = resolveConnections(*graph, *second.mainGraph(), names);
  for (const Connection& connection : connections) matchSizes(first, connection);

  joinOpsets(first, second);
  first.header.irVersion = std::max(first.header.irVersion, second.header.irVersion);
  for (const MetadataEntry& entry : second.header.metadata) {
    if (std::ranges::count(first.header.metadata, entry.key, &MetadataEntry::key) == 0)
      first.header.metadata.push_back(entry);
  }
  copyFunctions(first, second);

  Strings wanted;
  for (const Model* model : {&first, &second}) {
    for (const Value* input : model->mainGraph()->inputs()) {
      if (std::ranges::count(connections, input, &Connection::to) == 0) wanted.push_back(input->name);
    }
  }
  for (const Model* model : {&first, &second}) {
    for (const Value* output : model->mainGraph()->outputs()) {
      if (std::ranges::count(connections, output, &Connection::from) == 0) wanted.push_back(output->name);
    }
  }
  joinGraphs(first, *second.mainGraph(), connections);
  redeclareOutputs(first);

  Strings notes;
  size_t position = 0;
  for (const std::span<Value* const> ports : {graph->inputs(), graph->outputs()}) {
    for (const Value* port : ports) {
      const std::string& name = wanted[position++];
      if (port->name != name)
        notes.push_back(cat("Both models have ", quote(name), ", so one is now ", quote(port->name), '.'));
    }
  }
  return notes;
}

}  // namespace netlathe
