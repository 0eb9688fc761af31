#pragma once

// The operands and attributes in which a node spells out sizes.

#include "passes/adapt/workbench.h"

namespace netlathe::adapt {

/// What a node is built from.
struct NodeParts {
  Values operands;
  Attributes attributes;
};

/// Whether it is told the sizes of its result, and is no reshape.
bool spellsResultSizes(const Node& node);

/// The operand that such a node, or any other, works on.
size_t dataOperandOf(const Node& node);

/// Makes the parts of such a node give a result of these sizes.
void spellResultSizes(Workbench& bench, const Node& node, NodeParts& parts, const Dims& result);

/// Makes the parts of a slice with constant bounds run to the end of an axis, and with `fromStart` take all of it.
/// Does nothing for any other node.
void sliceToTheEnd(Workbench& bench, const Node& node, NodeParts& parts, size_t axis, bool fromStart);

}  // namespace netlathe::adapt
