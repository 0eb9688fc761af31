#include "passes/placement/support.h"

#include <algorithm>
#include <set>

#include "analysis/inference.h"
#include "ir/traversal.h"
#include "passes/placement/layout.h"
#include "passes/placement/placement.h"

namespace netlathe {

Support findSupport(Model& model, const Profile& profile) {
  inferModel(model);
  const std::vector<Obstacle> obstacles = placeNodes(model, profile);
  Support support{.transposes = countTransposes(model, profile)};
  // The CPU and the target take turns, and each runs all that it can. This is the first turn that may read a node's
  // results on the CPU, and on the target.
  std::vector<uint32_t> readyOnCpu(model.nodeLimit());
  std::vector<uint32_t> readyOnTarget(model.nodeLimit());
  for (const Graph* graph : allGraphs(model)) {
    std::set<uint32_t> turns;
    for (const Node* node : runOrder(graph).nodes) {
      if (isLoadedAsConstant(*node, profile)) continue;
      ++support.nodes;
      const Obstacle& obstacle = obstacles[node->number()];
      uint32_t turn = 0;
      for (const Node* earlier : predecessors(*node)) {
        turn = std::max(turn, (obstacle ? readyOnCpu : readyOnTarget)[earlier->number()]);
      }
      readyOnTarget[node->number()] = turn;
      readyOnCpu[node->number()] = obstacle || (profile.sizesOnCpu && node->has(kReadsShapeOnly)) ? turn : turn + 1;
      if (obstacle) {
        const bool byResult = node->name.empty() && node->output();
        support.fallbacks.push_back(
            {byResult ? node->output()->name : node->name, profileLabel(node->op()), *obstacle});
      } else {
        turns.insert(turn);
      }
    }
    support.partitions += turns.size();
  }
  return support;
}

}  // namespace netlathe
