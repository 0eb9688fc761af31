#include "inspect/inspection.h"

#include <algorithm>
#include <cstddef>
#include <utility>

#include "analysis/inference.h"
#include "analysis/labels.h"
#include "analysis/liveness.h"
#include "analysis/shape_inputs.h"
#include "base/error.h"
#include "ir/traversal.h"
#include "ir/verifier.h"
#include "passes/finish.h"
#include "passes/interface.h"
#include "rewrite/effects.h"

namespace netlathe {
namespace {

bool shows(const Options& options, std::string_view part) { return std::ranges::count(options.show, part) > 0; }

OrderKind stepOrderNamed(std::string_view name) {
  if (name == "bfs") return OrderKind::BreadthFirst;
  if (name == "dfs") return OrderKind::DepthFirst;
  return OrderKind::File;
}

/// By its own name, or else by that of a result.
uint32_t placeOfNamedNode(const Adjacency& adjacency, const std::string& name) {
  const Nodes& nodes = adjacency.nodes;
  const auto isNamed = [&](const Value* result) { return result && result->name == name; };
  auto found = std::ranges::find(nodes, name, &Node::name);
  if (found == nodes.end()) {
    found =
        std::ranges::find_if(nodes, [&](const Node* node) { return std::ranges::any_of(node->outputs(), isNamed); });
  }
  if (found == nodes.end()) fail("the main graph has no node ", quote(name), suggestion(name, namesOfNodes(nodes)));
  return static_cast<uint32_t>(found - nodes.begin());
}

Relation relateNodes(const Adjacency& adjacency, const std::string& first, const std::string& second) {
  const uint32_t a = placeOfNamedNode(adjacency, first);
  const uint32_t b = placeOfNamedNode(adjacency, second);
  const bool isAfter = mustPrecede(adjacency, b, a);
  if (mustPrecede(adjacency, a, b)) return {first, second, isAfter ? "cycle" : "before"};
  return {first, second, isAfter ? "after" : "neither"};
}

std::vector<Strings> namesOfGroups(const std::vector<Nodes>& groups) {
  std::vector<Strings> names;
  names.reserve(groups.size());
  for (const Nodes& group : groups) names.push_back(namesOfNodes(group));
  return names;
}

void describeStructure(const Model& model, const Options& options, Inspection& inspection) {
  for (const Graph* graph : allGraphs(model)) {
    for (TypeConflict& conflict : findTypeConflicts(*graph)) inspection.conflicts.push_back(std::move(conflict));
    if (!inspection.fault) continue;
    for (const Nodes& cycle : findCycles(Adjacency(*graph))) inspection.cycles.push_back(namesOfNodes(cycle));
  }
  const Adjacency adjacency(*model.mainGraph());
  const std::vector<Nodes> components = findComponents(adjacency);
  inspection.componentCount = components.size();
  inspection.isolated = namesOfNodes(findIsolatedNodes(adjacency));
  inspection.hasUniqueOrder = hasUniqueOrder(adjacency);
  if (shows(options, "components")) inspection.components = namesOfGroups(components);
  if (!options.between.empty()) inspection.relation = relateNodes(adjacency, options.between[0], options.between[1]);
  if (!shows(options, "adjacency")) return;
  std::vector<Neighbours>& lists = inspection.adjacency.emplace();
  for (size_t place = 0; place < adjacency.nodes.size(); ++place) {
    lists.push_back({nameOfNode(*adjacency.nodes[place]),
                     namesOfNodes(adjacency.nodesAt(adjacency.predecessors[place])),
                     namesOfNodes(adjacency.nodesAt(adjacency.successors[place]))});
  }
}

/// What a value follows from. A result takes the last of these that applies to any operand.
enum class Dependence : uint8_t { Constants, CacheableInputs, Anything };

/// By value, for the main graph.
std::vector<Dependence> traceDependence(const Model& model, const Strings& cacheable) {
  const Graph& graph = *model.mainGraph();
  std::vector<Dependence> dependence(model.valueLimit(), Dependence::Anything);
  for (const Value* value : graph.initializers()) {
    if (value->kind() == ValueKind::Constant) dependence[value->number()] = Dependence::Constants;
  }
  Strings inputNames;
  for (const Value* input : graph.inputs()) inputNames.push_back(input->name);
  for (const std::string& name : cacheable) {
    const auto found = std::ranges::find(graph.inputs(), name, &Value::name);
    if (found == graph.inputs().end()) fail("there is no input ", quote(name), suggestion(name, inputNames));
    dependence[(*found)->number()] = Dependence::CacheableInputs;
  }
  for (const Node* node : runOrder(&graph).nodes) {
    if (!isPure(*node)) continue;
    Values sources = capturedValues(*node);
    sources.insert(sources.end(), node->inputs().begin(), node->inputs().end());
    Dependence own = Dependence::Constants;
    for (const Value* source : sources) {
      if (source) own = std::max(own, dependence[source->number()]);
    }
    for (const Value* result : node->outputs()) {
      if (result) dependence[result->number()] = own;
    }
  }
  return dependence;
}

void describeDependence(const Model& model, const Options& options, Inspection& inspection) {
  const std::vector<Dependence> dependence = traceDependence(model, options.cacheable);
  const auto runsEachTime = [&](const Use& use) {
    const Node* user = ancestorIn(model.mainGraph(), use.node);
    const auto found = std::ranges::find_if(user->outputs(), [](const Value* result) { return result != nullptr; });
    return found == user->outputs().end() || dependence[(*found)->number()] == Dependence::Anything;
  };
  Strings constants;
  Caching caching;
  for (const Node* node : model.mainGraph()->nodes()) {
    for (const Value* result : node->outputs()) {
      const Dependence own = result ? dependence[result->number()] : Dependence::Anything;
      if (own == Dependence::Constants) constants.push_back(result->name);
      if (own != Dependence::CacheableInputs) continue;
      caching.values.push_back(result->name);
      if (std::ranges::any_of(result->uses(), runsEachTime)) caching.toKeep.push_back(result->name);
    }
  }
  inspection.constantValueCount = constants.size();
  if (shows(options, "constants")) inspection.constantValues = std::move(constants);
  if (!options.cacheable.empty()) inspection.caching = std::move(caching);
}

void describePorts(const Model& model, Inspection& inspection) {
  const Graph& graph = *model.mainGraph();
  const std::vector<ShapeInput> roles = inspection.fault ? std::vector<ShapeInput>() : findShapeInputs(model);
  for (size_t index = 0; index < graph.inputs().size(); ++index) {
    const Value& input = *graph.inputs()[index];
    const ShapeInput role = roles.empty() ? ShapeInput{} : roles[index];
    inspection.inputs.push_back(
        {input.name, typeLabel(input), input.tensor != nullptr, role.sizesDecide, role.valuesDecide});
  }
  for (size_t index = 0; index < graph.outputs().size(); ++index) {
    const Value* output = graph.outputs()[index];
    if (!output) continue;
    const Declaration& declaration = graph.outputDeclarations[index];
    const bool isProved = output->shape() || !declaration.type;
    inspection.outputs.push_back({output->name, isProved ? typeLabel(*output) : typeLabel(&declaration)});
  }
}

std::vector<StepDescription> describeSteps(const Model& model) {
  const Liveness liveness = livenessOf(model);
  std::vector<StepDescription> steps;
  for (const Node* node : liveness.steps) {
    StepDescription& step = steps.emplace_back(
        StepDescription{.node = nameOfNode(*node), .op = operatorLabel(node->op()), .cost = ownCostOf(*node)});
    for (const Value* operand : node->inputs()) {
      if (operand) step.reads.push_back(operand->name.empty() ? typeLabel(*operand) : operand->name);
    }
  }
  for (const auto& [value, first, last] : liveness.lifetimes) {
    const bool isGiven = !value->producer() && value->graph() == model.mainGraph();
    if (!isGiven && first < steps.size()) steps[first].creates.push_back({value->name, typeLabel(*value)});
    if (last < steps.size()) steps[last].frees.push_back(value->name);
  }
  return steps;
}

}  // namespace

Inspection inspectModel(Model& model, const Options& options) {
  if (!options.between.empty() && options.between.size() != 2)
    failUsage("between takes two nodes, not ", options.between.size());
  Inspection inspection{.summary = summarize(model), .header = model.header, .fault = findFault(model)};
  if (inspection.fault && (!options.steps.empty() || !options.inputShape.empty())) fail(*inspection.fault);
  prepareModel(model);
  describeStructure(model, options, inspection);
  describeDependence(model, options, inspection);
  if (!options.steps.empty()) {
    for (Graph* graph : graphsWithin(model.mainGraph())) {
      model.setNodeOrder(graph, topologicalOrder(*graph, stepOrderNamed(options.steps)));
    }
  }
  for (const Assignment& shape : options.inputShape) setInputShape(model, shape.name, sizesOf(shape));
  if (!inspection.fault) inferModel(model);
  describePorts(model, inspection);
  inspection.statistics = gatherStatistics(model, !inspection.fault);
  if (!options.steps.empty()) inspection.steps = describeSteps(model);
  return inspection;
}

}  // namespace netlathe
