#include "analysis/summary.h"

#include <unordered_map>

#include "base/text.h"
#include "ir/traversal.h"

namespace netlathe {

std::map<std::string_view, std::pair<uint64_t, uint64_t>> compareOperators(const Summary& before,
                                                                           const Summary& after) {
  std::map<std::string_view, std::pair<uint64_t, uint64_t>> operators;
  for (const auto& [name, count] : before.operators) operators[name].first = count;
  for (const auto& [name, count] : after.operators) operators[name].second = count;
  return operators;
}

std::string operatorLabel(const Operator& op) {
  return op.isStandard || op.domain.empty() ? op.type : cat(op.domain, '.', op.type);
}

Summary summarize(const Model& model) {
  Summary summary;
  const auto addWeight = [&](const Tensor& tensor) {
    summary.parameters += static_cast<uint64_t>(tensor.count());
    summary.weightBytes += tensor.byteSize();
  };
  std::unordered_map<const Operator*, uint64_t> counts;
  for (const Graph* graph : allGraphs(model)) {
    for (const Node* node : graph->nodes()) {
      const bool isConstant = node->is("Constant");
      ++(isConstant ? summary.initializers : summary.nodes);
      if (!isConstant) ++counts[&node->op()];
      for (const Attribute& attribute : node->attributes) {
        const auto* tensor = attribute.as<TensorRef>();
        if (tensor && *tensor) addWeight(**tensor);
        if (const auto* tensors = attribute.as<std::vector<TensorRef>>()) {
          for (const TensorRef& each : *tensors) addWeight(*each);
        }
      }
    }
    for (const Value* initializer : graph->initializers()) {
      ++summary.initializers;
      addWeight(*initializer->tensor);
    }
  }
  for (const auto& [op, count] : counts) summary.operators[operatorLabel(*op)] += count;
  return summary;
}

}  // namespace netlathe
