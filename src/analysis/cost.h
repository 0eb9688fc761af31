#pragma once

// What running a node once costs, from inferred shapes. Each figure is unknown where they do not tell.

#include "ir/node.h"

namespace netlathe {

/// The bytes of a tensor's elements. Unknown for strings, for other kinds of value, and while the rank is unknown.
Dim byteSizeOf(const Type& type);

/// 0 for an operator that is not built on products. Unknown for an unknown operator, and for a node whose subgraphs
/// may hold products, since how often they run is not known.
Dim multiplyAddsOf(const Node& node);

/// The bytes that it reads and writes. A change of shape alone moves none, and an operator that only copies elements
/// reads no more than it writes. Subgraphs are not looked into.
Dim memoryTrafficOf(const Node& node);

}  // namespace netlathe
