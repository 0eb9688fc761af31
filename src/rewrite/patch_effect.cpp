#include "rewrite/patch_effect.h"

#include <algorithm>
#include <unordered_map>
#include <unordered_set>

#include "rewrite/effects.h"

namespace netlathe {
namespace {

/// The number of uses that each value would have.
class UseLedger {
 public:
  int64_t count(const Value* value) const {
    const auto found = counts_.find(value);
    return found == counts_.end() ? static_cast<int64_t>(value->uses().size()) : found->second;
  }
  int64_t change(const Value* value, int64_t amount) {
    return counts_.try_emplace(value, static_cast<int64_t>(value->uses().size())).first->second += amount;
  }
  bool isUnused(const Node& node) const {
    return std::ranges::none_of(node.outputs(), [this](const Value* result) { return result && count(result) > 0; });
  }

 private:
  std::unordered_map<const Value*, int64_t> counts_;
};

}  // namespace

PatchEffect effectOf(const Patch& patch) {
  PatchEffect effect;
  UseLedger ledger;
  std::unordered_map<const Value*, Value*> successors;
  for (const auto& [from, to] : patch.replacements()) {
    const auto moved = static_cast<int64_t>(from->uses().size());
    ledger.change(to, moved);
    ledger.change(from, -moved);
    successors.emplace(from, to);
  }
  for (size_t index = patch.drafts().size(); index-- > 0;) {
    Node* draft = patch.drafts()[index];
    if (ledger.isUnused(*draft)) continue;
    effect.added.push_back(draft);
    for (const Value* operand : draft->inputs()) {
      if (operand) ledger.change(operand, 1);
    }
  }
  std::ranges::reverse(effect.added);
  for (const Value* constant : patch.constants()) {
    if (ledger.count(constant) > 0) effect.addedBytes += constant->tensor->byteSize();
  }

  Values unused;
  for (const auto& [from, to] : patch.replacements()) {
    if (ledger.count(from) == 0) unused.push_back(from);
  }
  std::unordered_set<const Node*> gone;
  while (!unused.empty()) {
    Value* value = unused.back();
    unused.pop_back();
    if (value->kind() == ValueKind::Constant && !patch.isNew(value)) {
      effect.removedConstants.push_back(value);
      effect.removedBytes += value->tensor->byteSize();
    }
    Node* producer = value->producer();
    if (!producer || gone.contains(producer) || !ledger.isUnused(*producer)) continue;
    if (producer != patch.superseded() && !isErasable(*producer)) continue;
    gone.insert(producer);
    if (producer->isAlive()) effect.removed.push_back(producer);
    for (Value* operand : producer->inputs()) {
      // By then this use has moved to the operand's replacement.
      const auto successor = producer->isAlive() ? successors.find(operand) : successors.end();
      if (successor != successors.end()) operand = successor->second;
      if (operand && ledger.change(operand, -1) == 0) unused.push_back(operand);
    }
  }
  // A draft is needless too if all that would read it goes.
  std::erase_if(effect.added, [&gone](const Node* draft) { return gone.contains(draft); });
  return effect;
}

}  // namespace netlathe
