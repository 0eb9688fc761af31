#include "rewrite/effects.h"

#include <algorithm>

#include "ir/call.h"
#include "ir/graph.h"

namespace netlathe {
namespace {

/// Recurses over nesting alone, which the verifier bounds.
bool holdsThroughout(const Node& node, bool (*holds)(const Node&)) {
  if (!holds(node)) return false;
  for (const Attribute& attribute : node.attributes) {
    for (const Graph* graph : attribute.graphs()) {
      const auto holdsInside = [holds](const Node* inner) { return holdsThroughout(*inner, holds); };
      if (!std::ranges::all_of(graph->nodes(), holdsInside)) return false;
    }
  }
  return true;
}

}  // namespace

bool isPure(const Node& node) {
  return holdsThroughout(node, [](const Node& each) {
    return each.has(kPure) && !(each.op().definition->hasEffects && each.op().definition->hasEffects(each));
  });
}

bool isErasable(const Node& node) { return holdsThroughout(node, isErasableAlone); }

bool isErasableAlone(const Node& node) {
  const OpDef* definition = node.op().definition;
  if (!definition || node.kept || (definition->traits & kChangesState) != 0) return false;
  return !node.malformed || refersToCaller(node);
}

bool roundsByPlace(const Node& node) {
  return node.has(kRoundsFreely) && node.output() && isFloat(node.output()->element());
}

bool hasUsedResult(const Node& node) {
  return std::ranges::any_of(node.outputs(), [](const Value* result) { return result && result->isUsed(); });
}

}  // namespace netlathe
