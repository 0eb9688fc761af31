#pragma once

// The ordering problem, which knows nothing of graphs.

#include <cstdint>
#include <vector>

namespace netlathe {

using Indices = std::vector<uint32_t>;

/// Each list holds an index at most once.
struct Task {
  /// The tasks that must run first. They come earlier in the list.
  Indices after;
  /// The buffers that it makes or reads. A buffer is freed when the last task that touches it has run.
  Indices touches;
  /// Those of them that it writes a result over, if that frees one. They are all of that result's size.
  Indices overwrites;
  /// The bytes of the buffers that it makes.
  int64_t makes = 0;
  /// The bytes that it needs only while it runs.
  int64_t scratch = 0;
};

struct TaskBuffer {
  int64_t size = 0;
  /// It is never freed.
  bool isKept = false;
};

struct TaskGraph {
  std::vector<Task> tasks;
  std::vector<TaskBuffer> buffers;
  /// The bytes that exist before the first task, and those of them that nothing needs after it.
  int64_t initialBytes = 0;
  int64_t unusedBytes = 0;
};

/// An order with a peak that is no higher than that of the list's own, which it keeps unless it finds a lower one.
/// For up to 14 tasks the peak is the lowest there is.
Indices orderForLowPeak(const TaskGraph& graph);

}  // namespace netlathe
