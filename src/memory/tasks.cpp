#include "memory/tasks.h"

#include <algorithm>
#include <map>
#include <numeric>
#include <set>
#include <unordered_map>
#include <utility>

#include "memory/task_orders.h"
#include "memory/window_search.h"

namespace netlathe {
namespace {

/// An order, with the bytes that each of its steps takes.
class MeasuredOrder {
 public:
  MeasuredOrder(const TaskGraph& graph, Indices order)
      : graph_(&graph),
        order_(std::move(order)),
        lastSteps_(graph.buffers.size()),
        aliveBefore_(order_.size() + 1, graph.initialBytes),
        usage_(order_.size()) {
    measure(0, order_.size());
  }

  const Indices& order() const { return order_; }
  int64_t peak() const { return -byUsage_.begin()->first; }

  /// Lowers the highest step by reordering the steps around it, again and again.
  void refine(Budget& budget) {
    while (!budget.isSpent() && lowerHighestStep(budget)) {
    }
  }

 private:
  bool lowerHighestStep(Budget& budget) {
    const size_t highest = byUsage_.begin()->second;
    const size_t length = std::min(kMaxWindowTasks, order_.size());
    // Narrow searches are cheap, and mostly do. 4096 is above the 3432 ways to choose 7 of 14 tasks.
    for (const size_t width : {32, 4096}) {
      size_t tried = order_.size();
      for (const size_t lead : {length / 2, length - 1 - length / 8, length / 8}) {
        const size_t begin = std::min(highest - std::min(highest, lead), order_.size() - length);
        if (std::exchange(tried, begin) == begin) continue;
        const std::optional<Indices> better = searchWindow(windowAt(begin, length, budget), peak(), width, budget);
        if (!better) continue;
        rearrange(begin, *better);
        return true;
      }
    }
    return false;
  }

  TaskWindow windowAt(size_t begin, size_t length, Budget& budget) const {
    std::unordered_map<uint32_t, uint64_t> users;
    std::unordered_map<uint32_t, uint64_t> bits;
    for (size_t i = 0; i < length; ++i) {
      bits[order_[begin + i]] = uint64_t{1} << i;
      for (const uint32_t buffer : graph_->tasks[order_[begin + i]].touches) {
        if (!graph_->buffers[buffer].isKept && lastSteps_[buffer] < begin + length) users[buffer] |= uint64_t{1} << i;
      }
    }
    TaskWindow window{.initialBytes = aliveBefore_[begin], .unusedBytes = begin == 0 ? graph_->unusedBytes : 0};
    for (size_t i = 0; i < length; ++i) {
      const Task& task = graph_->tasks[order_[begin + i]];
      budget.spend(32 * (task.touches.size() + task.after.size()));
      WindowTask& entry = window.tasks.emplace_back(WindowTask{.makes = task.makes, .scratch = task.scratch});
      for (const uint32_t before : task.after) entry.after |= bits.contains(before) ? bits[before] : 0;
      std::map<uint64_t, int64_t> freed;
      for (const uint32_t buffer : task.touches) {
        if (users.contains(buffer)) freed[users[buffer]] += graph_->buffers[buffer].size;
      }
      for (const auto& [set, bytes] : freed) entry.frees.push_back({set, bytes});
      for (const uint32_t buffer : task.overwrites) {
        if (users.contains(buffer)) entry.overwrites.push_back({users[buffer], graph_->buffers[buffer].size});
      }
    }
    return window;
  }

  void rearrange(size_t begin, Indices places) {
    for (uint32_t& place : places) place = order_[begin + place];
    std::ranges::copy(places, order_.begin() + static_cast<ptrdiff_t>(begin));
    measure(begin, begin + places.size());
  }

  void measure(size_t begin, size_t end) {
    for (size_t step = begin; step < end; ++step) {
      for (const uint32_t buffer : graph_->tasks[order_[step]].touches) {
        if (lastSteps_[buffer] < end) lastSteps_[buffer] = step;
      }
    }
    for (size_t step = begin; step < end; ++step) {
      const Task& task = graph_->tasks[order_[step]];
      const auto freed = [&](uint32_t buffer) {
        return lastSteps_[buffer] == step && !graph_->buffers[buffer].isKept ? graph_->buffers[buffer].size : 0;
      };
      int64_t saved = 0;
      for (const uint32_t buffer : task.overwrites) saved = std::max(saved, freed(buffer));
      int64_t alive = aliveBefore_[step] + task.makes;
      byUsage_.erase({-usage_[step], step});
      usage_[step] = alive + task.scratch - saved;
      byUsage_.emplace(-usage_[step], step);
      for (const uint32_t buffer : task.touches) alive -= freed(buffer);
      aliveBefore_[step + 1] = alive - (step == 0 ? graph_->unusedBytes : 0);
    }
  }

  const TaskGraph* graph_;
  Indices order_;
  /// For each buffer, the last step that touches it.
  std::vector<size_t> lastSteps_;
  std::vector<int64_t> aliveBefore_;
  std::vector<int64_t> usage_;
  /// Negated usage and step, so that the highest comes first.
  std::set<std::pair<int64_t, size_t>> byUsage_;
};

}  // namespace

Indices orderForLowPeak(const TaskGraph& graph) {
  Indices given(graph.tasks.size());
  std::iota(given.begin(), given.end(), 0);
  if (given.size() < 2) return given;
  MeasuredOrder best(graph, given);
  const auto consider = [&](const Indices& order) {
    MeasuredOrder measured(graph, order);
    if (measured.peak() < best.peak()) best = std::move(measured);
  };
  consider(freeEagerly(graph, given));
  for (const bool hungriestFirst : {false, true}) {
    const Indices order = orderByDemand(graph, hungriestFirst);
    consider(order);
    consider(freeEagerly(graph, order));
  }
  Budget budget(50'000'000 + uint64_t{4000} * given.size());
  best.refine(budget);
  return best.order();
}

}  // namespace netlathe
