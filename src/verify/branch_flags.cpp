#include "verify/branch_flags.h"

#include <algorithm>
#include <utility>

#include "base/text.h"

namespace netlathe {
namespace {

Value* addFlagNode(Model& model, Graph* graph, std::string_view type, Values inputs, Attributes attributes) {
  Value* result = model.addUndefined(graph, {});
  model.addNode(graph, model.findOperator("", type), std::move(inputs), {result}, std::move(attributes));
  return result;
}

/// A node, as the oldest files have no initializers in subgraphs.
Value* addFlagConstant(Model& model, Graph* graph, double number) {
  const TensorRef tensor = makeTensor(Array::fromDoubles(ElementType::Float32, {}, {&number, 1}));
  return addFlagNode(model, graph, "Constant", {}, {{"value", tensor}});
}

void returnFlag(Model& model, Graph* graph, Value* flag) {
  model.addOutput(graph, flag, {.type = declare(Type::tensor(ElementType::Float32, Dims()))});
}

/// Replaces the node by one with `count` more results after the first `kept`, and returns those.
Values withMoreResults(Model& model, Node* node, size_t kept, size_t count) {
  Values results;
  for (size_t index = 0; index < kept + count; ++index) {
    results.push_back(model.addUndefined(node->graph(), node->output(index) ? node->output(index)->name : ""));
    if (node->output(index)) model.replaceUses(node->output(index), results.back());
  }
  Attributes attributes = node->attributes;
  for (Attribute& attribute : attributes) {
    auto* list = std::get_if<Ints>(&attribute.value);
    if (list && attribute.name.starts_with("scan_output_")) list->resize(list->size() + count);
  }
  model.addNode(node->graph(), &node->op(), node->inputList(), results, std::move(attributes))->name = node->name;
  model.erase(node);
  return {results.begin() + static_cast<ptrdiff_t>(kept), results.end()};
}

std::vector<BranchFlag> flagsOfBody(Model& model, Graph* body, std::string label) {
  std::vector<BranchFlag> flags = addBranchFlags(model, body);
  if (!label.empty()) flags.insert(flags.begin(), {std::move(label), addFlagConstant(model, body, 1)});
  return flags;
}

std::vector<BranchFlag> flagIf(Model& model, Node* node) {
  Graph* const bodies[] = {node->graphAttribute("then_branch"), node->graphAttribute("else_branch")};
  const size_t kept = bodies[0]->outputs().size();
  std::vector<BranchFlag> flags;
  for (size_t side = 0; side < 2; ++side) {
    const std::string label = cat("the ", side == 0 ? "then" : "else", " branch of ", node->describe());
    for (BranchFlag& flag : flagsOfBody(model, bodies[side], label)) {
      returnFlag(model, bodies[side], flag.value);
      returnFlag(model, bodies[1 - side], addFlagConstant(model, bodies[1 - side], 0));
      flags.push_back(std::move(flag));
    }
  }
  const Values results = withMoreResults(model, node, kept, flags.size());
  for (size_t index = 0; index < flags.size(); ++index) flags[index].value = results[index];
  return flags;
}

std::vector<BranchFlag> flagLoop(Model& model, Node* node) {
  Graph* body = node->graphAttribute("body");
  const bool isLoop = node->is("Loop");
  const size_t kept = body->outputs().size() - (isLoop ? 1 : 0);
  std::vector<BranchFlag> flags = flagsOfBody(model, body, isLoop ? cat("the body of ", node->describe()) : "");
  if (flags.empty()) return flags;
  for (const BranchFlag& flag : flags) returnFlag(model, body, flag.value);
  Graph* graph = node->graph();
  const Values stacks = withMoreResults(model, node, kept, flags.size());
  for (size_t index = 0; index < flags.size(); ++index) {
    flags[index].value = addFlagNode(model, graph, "ReduceSum", {stacks[index]}, {{"keepdims", int64_t{0}}});
  }
  return flags;
}

}  // namespace

std::vector<BranchFlag> addBranchFlags(Model& model, Graph* graph) {
  std::vector<BranchFlag> flags;
  for (Node* node : graph->mayHoldGraphs() ? graph->nodes() : Nodes()) {
    if (!node->isAnyOf("If Loop Scan")) continue;
    for (BranchFlag& flag : node->is("If") ? flagIf(model, node) : flagLoop(model, node)) {
      flags.push_back(std::move(flag));
    }
  }
  return flags;
}

bool isNeverSet(const Value* flag) {
  const Node* node = flag->producer();
  const TensorRef* stored = node && node->is("Constant") ? node->attributeAs<TensorRef>("value") : nullptr;
  if (const Tensor* tensor = stored ? stored->get() : flag->constant()) {
    return std::ranges::all_of(tensor->load().toDoubles(), [](double number) { return number == 0; });
  }
  if (!node) return false;
  if (node->isAnyOf("Identity ReduceSum")) return isNeverSet(node->input(0));
  const size_t place = flag->resultIndex() + (node->is("Loop") ? 1 : 0);
  return node->isAnyOf("If Loop Scan") && std::ranges::all_of(node->subgraphs(), [&](const Graph* body) {
           return place < body->outputs().size() && isNeverSet(body->outputs()[place]);
         });
}

}  // namespace netlathe
