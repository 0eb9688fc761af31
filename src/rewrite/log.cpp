#include "rewrite/log.h"

#include <unordered_set>

#include "base/sort.h"

namespace netlathe {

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
