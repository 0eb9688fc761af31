// What is alive after some tasks have run does not depend on their order. So the search keeps, for each such set,
// the lowest peak that leads to it.

#include "memory/window_search.h"

#include <algorithm>
#include <tuple>

namespace netlathe {
namespace {

struct Progress {
  uint64_t done = 0;
  int64_t alive = 0;
  int64_t peak = 0;
  /// The task that ran last, and the place in the level before.
  uint32_t task = 0;
  uint32_t parent = 0;
};

Progress afterTask(const TaskWindow& window, const Progress& from, uint32_t index, uint32_t parent) {
  const WindowTask& task = window.tasks[index];
  const uint64_t done = from.done | uint64_t{1} << index;
  const auto isFree = [&](const WindowTask::Release& release) { return (release.users & ~done) == 0; };
  const auto overwritten = std::ranges::find_if(task.overwrites, isFree);
  const int64_t saved = overwritten == task.overwrites.end() ? 0 : overwritten->bytes;
  int64_t alive = from.alive + task.makes;
  const int64_t peak = std::max(from.peak, alive + task.scratch - saved);
  for (const WindowTask::Release& release : task.frees) alive -= isFree(release) ? release.bytes : 0;
  return {done, alive - (from.done == 0 ? window.unusedBytes : 0), peak, index, parent};
}

void appendSuccessors(const TaskWindow& window, const Progress& from, uint32_t place, int64_t ceiling,
                      std::vector<Progress>& level) {
  const size_t start = level.size();
  for (uint32_t index = 0; index < window.tasks.size(); ++index) {
    if ((from.done >> index & 1) != 0 || (window.tasks[index].after & ~from.done) != 0) continue;
    const Progress next = afterTask(window, from, index, place);
    if (next.peak >= ceiling) continue;
    // A task that raises neither the peak nor what is alive gains nothing by waiting.
    const bool isHarmless = next.peak == from.peak && next.alive <= from.alive;
    if (isHarmless) level.resize(start);
    level.push_back(next);
    if (isHarmless) return;
  }
}

}  // namespace

std::optional<Indices> searchWindow(const TaskWindow& window, int64_t ceiling, size_t width, Budget& budget) {
  std::vector<std::vector<Progress>> levels{{Progress{.alive = window.initialBytes}}};
  for (size_t count = 0; count < window.tasks.size(); ++count) {
    std::vector<Progress> level;
    const std::vector<Progress>& before = levels.back();
    for (uint32_t place = 0; place < before.size(); ++place)
      appendSuccessors(window, before[place], place, ceiling, level);
    budget.spend(before.size() * window.tasks.size() + 32 * level.size());
    if (level.empty()) return std::nullopt;
    std::ranges::sort(level, {}, [](const Progress& state) { return std::tie(state.done, state.peak, state.parent); });
    level.erase(std::ranges::unique(level, {}, &Progress::done).begin(), level.end());
    if (level.size() > width) {
      std::ranges::sort(level, {}, [](const Progress& state) { return std::tie(state.alive, state.peak, state.done); });
      level.resize(width);
    }
    levels.emplace_back(level.begin(), level.end());
  }
  Indices order(window.tasks.size());
  for (uint32_t place = 0; levels.size() > 1; levels.pop_back()) {
    order[levels.size() - 2] = levels.back()[place].task;
    place = levels.back()[place].parent;
  }
  return order;
}

}  // namespace netlathe
