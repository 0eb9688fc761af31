#pragma once

// Quick orders of a whole task graph, for the search to start from.

#include "memory/tasks.h"

namespace netlathe {

/// Runs each task only when another needs it. Of the tasks that one needs, it starts with the first in the list, or
/// with the one that takes the most memory beyond what it leaves.
Indices orderByDemand(const TaskGraph& graph, bool hungriestFirst);

/// Follows `order`, but runs a task at once when it frees at least as much as it makes.
Indices freeEagerly(const TaskGraph& graph, const Indices& order);

}  // namespace netlathe
