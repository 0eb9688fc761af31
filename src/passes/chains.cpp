#include "passes/chains.h"

namespace netlathe {
namespace {

/// The producer of the operand, if it is the same operator and neither of the two requantizes.
const Node* sameOperatorBefore(const Node& node) {
  const Node* inner = node.input(0)->producedBy(node.op().type);
  return inner && isStoredAlike(*inner->input(0), *node.input(0)) && isStoredAlike(*node.input(0), *node.output())
             ? inner
             : nullptr;
}

}  // namespace

bool isStoredAlike(const Value& a, const Value& b) {
  const bool isOpen = a.element() == ElementType::Undefined || b.element() == ElementType::Undefined;
  return (isOpen || a.element() == b.element()) && sameQuantization(a.type, b.type);
}

bool mergeReshapeChain(const Node& node, Patch& patch, ReshapeFrom reshapeFrom) {
  constexpr size_t kLongestChain = 8;
  Values sources;
  for (const Value* value = node.input(0); sources.size() < kLongestChain; value = sources.back()) {
    const Node* inner = value->producer();
    if (!inner || !inner->has(kReshapes) || !isStoredAlike(*inner->input(0), *value)) break;
    sources.push_back(inner->input(0));
  }
  // The farthest source first: a chain can have a form as a whole that none of its parts has.
  for (auto source = sources.rbegin(); source != sources.rend(); ++source) {
    if (Value* merged = reshapeFrom(node, patch, *source)) return patch.replace(node.output(), merged);
  }
  return false;
}

bool cancelInvolution(const Node& node, Patch& patch) {
  const Node* inner = sameOperatorBefore(node);
  return inner && patch.replace(node.output(), inner->input(0));
}

bool removeRepeat(const Node& node, Patch& patch) {
  return sameOperatorBefore(node) && patch.replace(node.output(), node.input(0));
}

}  // namespace netlathe
