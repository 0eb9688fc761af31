#pragma once

// Equality by structure: names play no part.

#include <cstdint>

#include "ir/graph.h"

namespace netlathe {

/// One value, or constants of the same type, shape and bits.
bool isSameValue(const Value* a, const Value* b);

/// The same operator, attributes and numbers of operands and results. Graphs in attributes compare by `sameGraph`.
bool sameOperation(const Node& a, const Node& b);
/// Equal for nodes that are the same operation.
uint64_t hashOfOperation(const Node& node);

/// The same nodes in the same order, linked alike, over the same values from outside.
bool sameGraph(const Graph& a, const Graph& b);
/// Equal for graphs that are the same.
uint64_t hashOfGraph(const Graph& graph);

}  // namespace netlathe
