#include "rewrite/log.h"

#include <unordered_set>

#include "base/sort.h"

namespace netlathe {

void logChanges(const Model& model, std::string_view rule, RewriteLog& log, const std::function<void()>& work) {
  std::vector<bool> wasAlive(model.nodeLimit());
  for (uint32_t number = 0; number < wasAlive.size(); ++number)
    wasAlive[number] = model.node(NodeId{number})->isAlive();
  work();
  wasAlive.resize(model.nodeLimit());
  Rewrite rewrite{.rule = rule};
  for (uint32_t number = 0; number < wasAlive.size(); ++number) {
    const Node* node = model.node(NodeId{number});
    if (node->isAlive() != wasAlive[number] && !node->isReturn())
      (node->isAlive() ? rewrite.added : rewrite.removed).push_back(node->id());
  }
  if (!rewrite.added.empty() || !rewrite.removed.empty()) log.rewrites.push_back(std::move(rewrite));
}

std::vector<NodeId> originalNodes(const Model& model, const Node& node) {
  std::vector<NodeId> originals;
  std::vector<NodeId> pending{node.id()};
  std::unordered_set<NodeId> seen;
  while (!pending.empty()) {
    const NodeId id = pending.back();
    pending.pop_back();
    if (!seen.insert(id).second) continue;
    const std::vector<NodeId>& sources = model.node(id)->derivedFrom;
    if (sources.empty()) originals.push_back(id);
    pending.insert(pending.end(), sources.begin(), sources.end());
  }
  sortStably(originals);
  return originals;
}

}  // namespace netlathe
