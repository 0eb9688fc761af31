#include "inspect/statistics.h"

#include <algorithm>
#include <map>
#include <utility>

#include "analysis/cost.h"
#include "analysis/summary.h"
#include "base/sort.h"
#include "ir/traversal.h"

namespace netlathe {
namespace {

std::vector<OperatorPair> countOperatorPairs(const Model& model, const Nodes& nodes) {
  std::map<std::pair<std::string, std::string>, uint64_t> counts;
  std::vector<const Node*> lastUser(model.nodeLimit());
  for (const Node* node : nodes) {
    for (const Value* operand : node->inputs()) {
      const Node* producer = operand ? operand->producer() : nullptr;
      if (!producer || std::exchange(lastUser[producer->number()], node) == node) continue;
      ++counts[{operatorLabel(producer->op()), operatorLabel(node->op())}];
    }
  }
  std::vector<OperatorPair> pairs;
  pairs.reserve(counts.size());
  for (const auto& [names, count] : counts) pairs.push_back({names.first, names.second, count});
  sortStably(pairs, std::ranges::greater(), &OperatorPair::count);
  return pairs;
}

}  // namespace

void CostTotal::add(Dim amount) {
  const Dim sum = known + amount;
  if (sum.isUnknown()) {
    ++uncountedNodes;
  } else {
    known = sum;
  }
}

NodeCost ownCostOf(const Node& node) {
  const bool onlyRunsGraphs = node.op().definition && !node.subgraphs().empty();
  return {.multiplyAdds = onlyRunsGraphs ? Dim(0) : multiplyAddsOf(node), .trafficBytes = memoryTrafficOf(node)};
}

Statistics gatherStatistics(const Model& model, bool isInferred) {
  const Nodes nodes = nodesWithin(model.mainGraph());
  Statistics statistics{.pairs = countOperatorPairs(model, nodes)};
  std::map<std::string, OperatorStatistics> byName;
  std::vector<bool> isCounted(model.valueLimit());
  for (const Node* node : nodes) {
    OperatorStatistics& entry = byName[operatorLabel(node->op())];
    ++entry.nodes;
    for (const Value* operand : node->inputs()) {
      if (!operand || !operand->tensor || isCounted[operand->number()]) continue;
      isCounted[operand->number()] = true;
      entry.parameters += static_cast<uint64_t>(operand->tensor->count());
      entry.weightBytes += operand->tensor->byteSize();
    }
    const NodeCost cost = isInferred ? ownCostOf(*node) : NodeCost{};
    entry.multiplyAdds.add(cost.multiplyAdds);
    entry.trafficBytes.add(cost.trafficBytes);
    statistics.multiplyAdds.add(cost.multiplyAdds);
    statistics.trafficBytes.add(cost.trafficBytes);
  }
  for (const auto& [name, entry] : byName) statistics.operators.emplace_back(entry).name = name;
  sortStably(statistics.operators, std::ranges::greater(), &OperatorStatistics::nodes);
  return statistics;
}

}  // namespace netlathe
