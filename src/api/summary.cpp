#include "api/summary.h"

#include <unordered_map>

#include "base/text.h"
#include "ir/traversal.h"

namespace netlathe {

std::string operatorLabel(const Operator& op) {
  return op.isStandard || op.domain.empty() ? op.type : cat(op.domain, '.', op.type);
}

Summary summarize(const Model& model) {
  Summary summary;
  std::unordered_map<const Operator*, uint64_t> counts;
  for (const Graph* graph : allGraphs(model)) {
    for (const Node* node : graph->nodes()) {
      ++summary.nodes;
      ++counts[&node->op()];
      for (const Attribute& attribute : node->attributes) {
        const auto* tensor = attribute.as<TensorRef>();
        if (tensor && *tensor) summary.weightBytes += (*tensor)->byteSize();
      }
    }
    for (const Value* initializer : graph->initializers()) {
      ++summary.initializers;
      summary.weightBytes += initializer->tensor->byteSize();
    }
  }
  for (const auto& [op, count] : counts) summary.operators[operatorLabel(*op)] += count;
  return summary;
}

}  // namespace netlathe
