#pragma once

// Writing a plan into a graph.

#include <vector>

#include "passes/quantize/plan.h"

namespace netlathe::quantize {

/// A result that stays in 8 bits between layers.
struct IntegerResult {
  const Value* value;
  /// The value whose range it has.
  const Value* measured;
};

/// For the plan's present rungs. Wider rungs give a part of the same list.
std::vector<IntegerResult> findIntegerResults(const Model& model, const Plan& plan);

/// Quantizes `target`, which is the model that the plan was made for or a clone of it, and makes it fit to be written.
void applyPlan(const Plan& plan, const Model& planned, Model& target, RewriteLog& log);

}  // namespace netlathe::quantize
