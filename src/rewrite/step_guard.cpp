#include "rewrite/step_guard.h"

#include <algorithm>
#include <optional>

#include "analysis/steps.h"
#include "ir/traversal.h"

namespace netlathe {
namespace {

/// Found when a walk first needs them, as many walks change no rounding.
using KnownStepOperands = std::optional<StepOperands>;

}  // namespace

bool touchesStepOperand(const Patch& patch, const PatchEffect& effect) {
  auto& known = patch.remembered<KnownStepOperands>();
  const StepOperands& operands = known ? *known : known.emplace(patch.model());
  const auto isReplaced = [&operands](const Patch::Replacement& each) { return operands.contains(each.from); };
  const auto readsOtherOperand = [&](const Node* draft) {
    const Node* original = draft->derivedFrom.empty() ? nullptr : patch.model().node(draft->derivedFrom[0]);
    for (size_t index = 0; original && index < draft->inputs().size(); ++index) {
      const Value* before = original->input(index);
      const Value* after = draft->input(index);
      if (before && after && operands.contains(before) && before->producer() && isFloat(before->element()) &&
          patch.isNew(after))
        return true;
    }
    return false;
  };
  return std::ranges::any_of(patch.replacements(), isReplaced) || std::ranges::any_of(effect.added, readsOtherOperand);
}

void followStepOperands(const Patch& patch, const Nodes& touched) {
  auto& known = patch.remembered<KnownStepOperands>();
  if (!known) return;
  for (const auto& [from, to] : patch.replacements()) {
    if (known->contains(from)) known->add(to);
  }
  for (const Node* node : touched) {
    if (node->isAlive() && !node->isReturn()) known->examine(*node);
  }
  for (const Node* node : patch.adopted()) {
    for (Graph* graph : node->subgraphs()) {
      for (const Node* inner : nodesWithin(graph)) known->examine(*inner);
    }
  }
}

}  // namespace netlathe
