#include "memory/task_orders.h"

#include <algorithm>
#include <utility>

#include "base/sort.h"

namespace netlathe {
namespace {

/// What each task and all that it needs take beyond its results, were the graph a tree.
std::vector<int64_t> hungerOf(const TaskGraph& graph) {
  std::vector<int64_t> hunger;
  for (const Task& task : graph.tasks) {
    int64_t operands = 0;
    int64_t deepest = 0;
    for (const uint32_t before : task.after) {
      operands += graph.tasks[before].makes;
      deepest = std::max(deepest, hunger[before] + graph.tasks[before].makes);
    }
    hunger.push_back(std::max(deepest - task.makes, operands + task.scratch));
  }
  return hunger;
}

class EagerRun {
 public:
  explicit EagerRun(const TaskGraph& graph)
      : graph_(graph), users_(graph.buffers.size()), followers_(graph.tasks.size()), done_(graph.tasks.size()) {
    for (uint32_t index = 0; index < graph.tasks.size(); ++index) {
      const Task& task = graph.tasks[index];
      for (const uint32_t buffer : task.touches) users_[buffer].push_back(index);
      for (const uint32_t before : task.after) followers_[before].push_back(index);
      awaited_.push_back(task.after.size());
      growth_.push_back(task.makes);
    }
    for (uint32_t buffer = 0; buffer < users_.size(); ++buffer) {
      usersLeft_.push_back(users_[buffer].size());
      creditLastUser(buffer);
    }
  }

  Indices follow(const Indices& plan) {
    Indices order;
    for (const uint32_t planned : plan) {
      due_.push_back(planned);
      while (!due_.empty()) {
        const uint32_t task = due_.back();
        due_.pop_back();
        if (done_[task] || awaited_[task] > 0 || (task != planned && growth_[task] > 0)) continue;
        order.push_back(task);
        run(task);
      }
    }
    return order;
  }

 private:
  void run(uint32_t task) {
    done_[task] = true;
    for (const uint32_t follower : followers_[task]) {
      if (--awaited_[follower] == 0) due_.push_back(follower);
    }
    for (const uint32_t buffer : graph_.tasks[task].touches) {
      --usersLeft_[buffer];
      creditLastUser(buffer);
    }
  }

  void creditLastUser(uint32_t buffer) {
    if (usersLeft_[buffer] != 1 || graph_.buffers[buffer].isKept) return;
    const uint32_t last = *std::ranges::find_if(users_[buffer], [&](uint32_t user) { return !done_[user]; });
    growth_[last] -= graph_.buffers[buffer].size;
    due_.push_back(last);
  }

  const TaskGraph& graph_;
  std::vector<Indices> users_;
  std::vector<Indices> followers_;
  std::vector<bool> done_;
  std::vector<size_t> usersLeft_;
  std::vector<size_t> awaited_;
  /// What running each task now would add to the bytes that are alive.
  std::vector<int64_t> growth_;
  Indices due_;
};

}  // namespace

Indices orderByDemand(const TaskGraph& graph, bool hungriestFirst) {
  const std::vector<int64_t> hunger = hungriestFirst ? hungerOf(graph) : std::vector<int64_t>(graph.tasks.size());
  std::vector<std::pair<uint32_t, bool>> stack;
  const auto push = [&](Indices tasks) {
    sortStably(tasks, {}, [&](uint32_t task) { return std::pair(hunger[task], -int64_t{task}); });
    for (const uint32_t task : tasks) stack.emplace_back(task, false);
  };
  std::vector<bool> isNeeded(graph.tasks.size());
  for (const Task& task : graph.tasks) {
    for (const uint32_t before : task.after) isNeeded[before] = true;
  }
  Indices ends;
  for (uint32_t task = 0; task < graph.tasks.size(); ++task) {
    if (!isNeeded[task]) ends.push_back(task);
  }
  push(std::move(ends));

  Indices order;
  std::vector<bool> isSeen(graph.tasks.size());
  while (!stack.empty()) {
    const auto [task, isReady] = stack.back();
    stack.pop_back();
    if (isReady) {
      order.push_back(task);
    } else if (!isSeen[task]) {
      isSeen[task] = true;
      stack.emplace_back(task, true);
      push(graph.tasks[task].after);
    }
  }
  return order;
}

Indices freeEagerly(const TaskGraph& graph, const Indices& order) { return EagerRun(graph).follow(order); }

}  // namespace netlathe
