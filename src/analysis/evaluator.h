#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <unordered_map>
#include <vector>

#include "base/steps.h"
#include "ir/eval_context.h"
#include "ir/model.h"

namespace netlathe {

/// Work beyond these is declined.
struct EvalLimits {
  int64_t resultElements = int64_t{1} << 28;
  uint64_t steps = uint64_t{1} << 40;
  /// If set, it grows by the steps that were taken, also when the work is then declined.
  uint64_t* spent = nullptr;
};

using Bindings = std::unordered_map<const Value*, Datum>;

/// Runs one node, which may be a draft. An omitted operand or result has the kind Unknown.
/// Values that its subgraphs capture must be constants, or be in `captured`.
/// Throws Declined with a reason that names the operator.
std::vector<Datum> evaluateNode(const Node& node, std::span<const Datum> operands, const EvalLimits& limits = {},
                                Bindings captured = {});

/// Each sees the operands or the results of every node that runs, at any depth, and may replace them.
struct EvalHooks {
  std::function<void(const Node& node, std::span<Datum> operands)> before;
  std::function<void(const Node& node, std::span<Datum> results)> after;
};

/// Runs the main graph. An input of kind Unknown takes its default. Throws Declined as `evaluateNode` does.
std::vector<Datum> evaluateModel(const Model& model, std::span<const Datum> inputs, const EvalLimits& limits = {},
                                 const EvalHooks& hooks = {});
/// The same, with a step for each node of the main graph.
Steps evaluateInSteps(const Model& model, std::span<const Datum> inputs, EvalLimits limits, EvalHooks hooks,
                      std::vector<Datum>& outputs);

}  // namespace netlathe
