#include "passes/schedule.h"

#include <algorithm>
#include <array>

#include "analysis/inference.h"
#include "analysis/order.h"
#include "base/error.h"
#include "ir/traversal.h"
#include "memory/reorder.h"
#include "rewrite/effects.h"

namespace netlathe {
namespace {

constexpr std::array<std::string_view, 4> kScheduleNames = {"file", "memory", "bfs", "dfs"};

}  // namespace

Schedule parseSchedule(std::string_view name) {
  if (name.empty()) return Schedule::File;
  const auto found = std::ranges::find(kScheduleNames, name);
  if (found == kScheduleNames.end()) failUsage("there is no schedule ", quote(name), "; use ", join(kScheduleNames));
  return static_cast<Schedule>(found - kScheduleNames.begin());
}

std::string_view scheduleName(Schedule schedule) { return kScheduleNames[static_cast<size_t>(schedule)]; }

bool applySchedule(Model& model, Schedule schedule, const MemorySettings& settings) {
  inferModel(model);
  if (schedule == Schedule::File) return true;
  if (schedule == Schedule::Memory) return reorderForMemory(model, isPure, settings);
  const OrderKind kind = schedule == Schedule::BreadthFirst ? OrderKind::BreadthFirst : OrderKind::DepthFirst;
  for (Graph* graph : allGraphs(model)) model.setNodeOrder(graph, topologicalOrder(*graph, kind));
  return true;
}

}  // namespace netlathe
