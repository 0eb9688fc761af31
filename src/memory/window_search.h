#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "memory/budget.h"
#include "memory/tasks.h"

namespace netlathe {

inline constexpr size_t kMaxWindowTasks = 64;

/// A task among the few that are reordered together. Bit i of a set stands for the i-th of them.
struct WindowTask {
  /// `bytes` are free once all of `users` have run.
  struct Release {
    uint64_t users;
    int64_t bytes;
  };

  uint64_t after = 0;
  int64_t makes = 0;
  int64_t scratch = 0;
  std::vector<Release> frees;
  /// The first that is free saves its bytes during the step.
  std::vector<Release> overwrites;
};

struct TaskWindow {
  std::vector<WindowTask> tasks;
  /// As in TaskGraph.
  int64_t initialBytes = 0;
  int64_t unusedBytes = 0;
};

/// An order whose peak is below `ceiling`. It is the best one unless more than `width` sets of tasks, of one size,
/// can run below the ceiling.
std::optional<Indices> searchWindow(const TaskWindow& window, int64_t ceiling, size_t width, Budget& budget);

}  // namespace netlathe
