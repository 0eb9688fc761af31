#include <algorithm>
#include <unordered_set>

#include "passes/quantize/forms.h"

namespace netlathe::quantize {
namespace {

/// The result after a clamp that the range of the integers does as well.
const Value* afterClamp(const Value* value) {
  const Node* next = value->hasOneUse() && !value->isOutput() ? value->uses()[0].node : nullptr;
  return next && next->graph() == value->graph() && next->isAnyOf("Relu Clip") ? next->output() : value;
}

}  // namespace

std::vector<IntegerResult> findIntegerResults(const Model& model, const Plan& plan) {
  const QuantizedForms forms = plan.settings.forms;
  std::unordered_set<const Node*> layers;
  for (const WeightPlan& weight : plan.weights) {
    for (const Layer& layer : weight.weight.layers) {
      const bool givesIntegers = forms == QuantizedForms::Enclosed
                                     ? layer.role != Role::Table
                                     : forms == QuantizedForms::Cpu && layer.role == Role::Convolution;
      if (givesIntegers && weight.choice().scheme == Scheme::Int8Static) layers.insert(layer.node);
    }
  }
  std::vector<IntegerResult> results;
  std::unordered_map<const Value*, const Value*> measured;
  for (const Node* node : model.mainGraph()->nodes()) {
    const auto isInteger = [&measured](const Value* value) { return measured.contains(value); };
    IntegerResult result{};
    if (layers.contains(node) || (node->isAnyOf("Add Concat") && std::ranges::all_of(node->inputs(), isInteger))) {
      result.value = result.measured = afterClamp(node->output());
    } else if (node->is("MaxPool") && node->outputs().size() == 1 && isInteger(node->input(0))) {
      // Runtimes pool the integers themselves only if both sides have one range.
      result = {node->output(), measured[node->input(0)]};
    }
    if (!result.value || result.value->isOutput()) continue;
    measured[result.value] = result.measured;
    results.push_back(result);
  }
  return results;
}

}  // namespace netlathe::quantize
