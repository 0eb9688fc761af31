// The bindings that a user's rule calls back while it runs. src/core.d.mts has their types.

#include "rules.h"

#include <emscripten/bind.h>

#include "tensors.h"

namespace netlathe {
namespace {

/// A RuleCall crosses as its address, which holds until that call returns.
RuleCall& callAt(uintptr_t address) { return *reinterpret_cast<RuleCall*>(address); }

val answerRule(uintptr_t call, const std::string& request, const val& buffers) {
  return guarded([&] { return callAt(call).answer(request, payloadsFromHost(buffers)); });
}

val weightForRule(uintptr_t call, uint32_t value) {
  return guarded([&] { return weightToHost(callAt(call).value(value)); });
}

}  // namespace

UserRules::Caller callerOf(const val& rules) {
  return [rules](size_t rule, uint32_t node, RuleCall& call) {
    return callHost(rules, "call", rule, node, reinterpret_cast<uintptr_t>(&call)).as<std::string>();
  };
}

}  // namespace netlathe

EMSCRIPTEN_BINDINGS(rules) {
  emscripten::function("answerRule", &netlathe::answerRule);
  emscripten::function("weightForRule", &netlathe::weightForRule);
}
