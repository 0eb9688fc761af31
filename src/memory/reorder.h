#pragma once

#include "memory/memory_plan.h"

namespace netlathe {

using NodeTest = bool (*)(const Node&);

/// Reorders the nodes of a verified and inferred model, in the main graph and inside it, to lower the most bytes that
/// are alive at once. It never raises them. Nodes that are not pure keep their order among themselves.
/// False if it had to guess a size.
bool reorderForMemory(Model& model, NodeTest isPure, const MemorySettings& settings = {});

}  // namespace netlathe
