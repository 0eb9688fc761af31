#include "analysis/steps.h"

#include <algorithm>

#include "analysis/stated_types.h"
#include "ir/traversal.h"
#include "tensor/compare.h"

namespace netlathe {
namespace {

/// A node that the user keeps is a step like any other, so this looks past `Node::has`.
bool hasAnyTrait(const Node& node, Traits traits) {
  return node.op().definition && (node.op().definition->traits & traits) != 0;
}

/// Whether each bit of an operand may show in a result. A long sum rounds in each runtime's own way, which ends that.
bool passesBitsOn(const Node& node) {
  return hasAnyTrait(node, kElementwise | kBroadcasting) ||
         (hasAnyTrait(node, kPure) && !hasAnyTrait(node, kRoundsFreely | kReadsShapeOnly));
}

bool convertsToSteps(const Node& node) {
  if (!hasAnyTrait(node, kConverts) || !node.output()) return false;
  // The node may not have been inferred yet.
  const auto written = static_cast<ElementType>(node.intAttribute("to", 0));
  const ElementType type = written != ElementType::Undefined ? written : statedType(*node.output()).element;
  return !isFloat(type) || elementBits(type) < 16;
}

/// Adding it rounds away the last bits of the other term. Adding and subtracting 1.5 * 2^23 is a known way to round.
bool isLargeTerm(const Value* operand) {
  constexpr int64_t kMostChannels = 1 << 12;
  const Tensor* term = operand ? operand->constant() : nullptr;
  if (!term || !isFloat(term->type) || term->count() > kMostChannels) return false;
  // A mask varies along two axes, or holds extremes that swallow the other term whole.
  if (std::ranges::count_if(term->dims, [](int64_t size) { return size != 1; }) > 1) return false;
  const double largest = largestMagnitude(*term);
  return largest > 0x1p10 && largest < 0x1p96;
}

/// The item that is as far from the end of `items` as `index` is from the end of a list of `count`.
const Value* alignedAtEnd(std::span<Value* const> items, size_t index, size_t count) {
  return count - index <= items.size() ? items[items.size() - (count - index)] : nullptr;
}

Nodes allNodesOf(const Model& model) {
  Nodes nodes;
  for (const Graph* graph : allGraphs(model)) {
    const Nodes own = graph->nodes();
    nodes.insert(nodes.end(), own.begin(), own.end());
  }
  return nodes;
}

bool isQuantizedValue(const Value* value) { return value && value->type.quantization && !isFloat(value->element()); }

bool quantizesOperand(const Node* node) {
  if (std::ranges::any_of(node->outputs(), isQuantizedValue)) return true;
  const Value* operand = node->input(0);
  if (!operand || operand->constant() || !node->op().definition) return false;
  if (hasAnyTrait(*node, kQuantizes)) return hasAnyTrait(*node, kSteps);
  // A product of integers reads what was quantized by hand. TFLite quantizes what meets a quantized weight by itself.
  return node->op().definition->multiplyAdds &&
         (!hasAnyTrait(*node, kRoundsFreely) || isQuantizedValue(node->input(1)));
}

}  // namespace

StepOperands::StepOperands(const Model& model) : model_(model) {
  const Nodes nodes = allNodesOf(model);
  for (const Node* node : nodes) {
    if (node->op().function) callers_[node->op().function->body].push_back(node);
    if (hasAnyTrait(*node, kChangesState)) callers_[nullptr].push_back(node);
  }
  findFreelyRounded(nodes);
  for (const Node* node : nodes) examine(*node);
}

void StepOperands::findFreelyRounded(const Nodes& nodes) {
  freelyRounded_.resize(model_.valueLimit());
  std::vector<const Node*> pending;
  for (const Node* node : nodes) {
    if (hasAnyTrait(*node, kRoundsFreely)) pending.push_back(node);
  }
  while (!pending.empty()) {
    const Node* node = pending.back();
    pending.pop_back();
    for (const Value* result : node->outputs()) {
      if (!result || freelyRounded_[result->number()]) continue;
      freelyRounded_[result->number()] = true;
      for (const auto& [user, index] : result->uses()) {
        const bool makesWhole = hasAnyTrait(*user, kSteps | kCompares) || convertsToSteps(*user);
        if (!user->isReturn() && passesBitsOn(*user) && !makesWhole) pending.push_back(user);
      }
    }
  }
}

void StepOperands::examine(const Node& node) {
  const auto operands = node.inputs();
  const auto isFreelyRounded = [this](const Value* operand) {
    return operand && operand->number() < freelyRounded_.size() && freelyRounded_[operand->number()];
  };
  if (hasAnyTrait(node, kSteps) || convertsToSteps(node) ||
      (hasAnyTrait(node, kCompares) && std::ranges::none_of(operands, isFreelyRounded))) {
    for (const Value* operand : operands) add(operand);
  } else if (hasAnyTrait(node, kScalesSizes) && !operands.empty()) {
    for (const Value* operand : operands.subspan(1)) add(operand);
  } else if (hasAnyTrait(node, kAdds) && std::ranges::any_of(operands, isLargeTerm)) {
    add(node.output());
  }
}

void StepOperands::add(const Value* value) {
  marked_.resize(model_.valueLimit());
  for (ValueList pending{value}; !pending.empty();) {
    const Value* next = pending.back();
    pending.pop_back();
    if (!next || !next->isAlive() || contains(next)) continue;
    marked_[next->number()] = true;
    if (next->producer()) listSourcesOfResult(*next, pending);
    if (next->kind() == ValueKind::Input) listSourcesOfInput(*next, pending);
  }
}

void StepOperands::listSourcesOfResult(const Value& result, ValueList& sources) const {
  const Node& node = *result.producer();
  const auto list = [&sources](std::span<Value* const> values) {
    sources.insert(sources.end(), values.begin(), values.end());
  };
  const std::vector<Graph*> subgraphs = node.subgraphs();
  for (const Graph* graph : subgraphs) {
    sources.push_back(alignedAtEnd(graph->outputs(), result.resultIndex(), node.outputs().size()));
  }
  if (const Function* function = node.op().function) {
    sources.push_back(function->body->returnNode()->input(result.resultIndex()));
  } else if (hasAnyTrait(node, kChangesState)) {
    for (const Function* each : model_.functions()) list(each->body->outputs());
  } else if (passesBitsOn(node)) {
    list(node.inputs());
  }
}

void StepOperands::listSourcesOfInput(const Value& input, ValueList& sources) const {
  const Graph* graph = input.graph();
  if (graph == model_.mainGraph()) return;
  const auto inputs = graph->inputs();
  const auto index = static_cast<size_t>(std::ranges::find(inputs, &input) - inputs.begin());
  if (const Node* owner = graph->owner()) {
    sources.push_back(alignedAtEnd(owner->inputs(), index, inputs.size()));
    // A carried value comes from the iteration before: a Scan returns it in the same place, and a Loop one earlier.
    sources.push_back(graph->returnNode()->input(index));
    if (index > 0) sources.push_back(graph->returnNode()->input(index - 1));
    return;
  }
  const bool isNumbered = model_.dialect().keepsFunctions();
  if (isNumbered) sources.push_back(graph->returnNode()->input(index));
  const auto callers = callers_.find(isNumbered ? nullptr : graph);
  if (callers == callers_.end()) return;
  for (const Node* call : callers->second) {
    if (call->isAlive())
      sources.push_back(isNumbered ? alignedAtEnd(call->inputs(), index, inputs.size()) : call->input(index));
  }
}

bool quantizesActivations(const Model& model) { return std::ranges::any_of(allNodesOf(model), quantizesOperand); }

}  // namespace netlathe
