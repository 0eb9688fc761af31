#include "analysis/cost.h"

#include <algorithm>
#include <span>

#include "ir/traversal.h"

namespace netlathe {
namespace {

bool mayMultiply(const Node* node) {
  return !node->op().definition || node->malformed || node->op().definition->multiplyAdds;
}

Dim bytesOfAll(std::span<Value* const> values) {
  Dim bytes = 0;
  for (const Value* value : values) {
    if (value) bytes = bytes + byteSizeOf(value->type);
  }
  return bytes;
}

}  // namespace

Dim byteSizeOf(const Type& type) {
  const int bits = elementBits(type.element);
  if (!type.isTensor() || !type.shape || bits == 0) return Dim::unknown();
  const Dim count = product(*type.shape);
  return bits % 8 == 0 ? count * (bits / 8) : ceilDivide(count * bits, 8);
}

Dim multiplyAddsOf(const Node& node) {
  const OpDef* definition = node.op().definition;
  if (!definition || node.malformed) return Dim::unknown();
  if (definition->multiplyAdds) return definition->multiplyAdds(node);
  for (Graph* subgraph : node.subgraphs()) {
    if (std::ranges::any_of(nodesWithin(subgraph), mayMultiply)) return Dim::unknown();
  }
  return 0;
}

Dim memoryTrafficOf(const Node& node) {
  if (node.has(kReshapes)) return 0;
  const Dim written = bytesOfAll(node.outputs());
  if (node.has(kReadsShapeOnly)) return written;
  const Dim read = bytesOfAll(node.inputs());
  return written + (node.has(kMovesData) && !provablyAtMost(read, written) ? written : read);
}

}  // namespace netlathe
