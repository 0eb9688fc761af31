#pragma once

// The rule `boolean-as-cast` writes a Boolean constant as a Cast of 8-bit integers. Folding must leave that form.

#include <algorithm>

#include "ir/node.h"

namespace netlathe {

/// Whether an element-wise node reads the value beside one that is no constant, so that the value must stay.
inline bool meetsComputedValue(const Value& value) {
  const auto isComputed = [&value](const Value* operand) {
    return operand && operand != &value && !operand->constant();
  };
  return std::ranges::any_of(value.uses(), [&](const Use& use) {
    return use.node->has(kBroadcasting) && std::ranges::any_of(use.node->inputs(), isComputed);
  });
}

inline bool standsForBooleanConstant(const Node& node) {
  return node.is("Cast") && node.input(0)->constant() && node.input(0)->element() == ElementType::Int8 &&
         node.output()->element() == ElementType::Bool && meetsComputedValue(*node.output());
}

}  // namespace netlathe
