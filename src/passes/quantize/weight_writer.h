#pragma once

#include <map>
#include <span>
#include <unordered_map>
#include <utility>

#include "passes/quantize/graph_writer.h"
#include "passes/quantize/plan.h"

namespace netlathe::quantize {

/// Rounds activations to 8 bits, each value once.
class ActivationWriter {
 public:
  ActivationWriter(GraphWriter& writer, bool isSigned) : writer_(writer), isSigned_(isSigned) {}

  /// The codes, the scale and the zero point.
  Values quantize(Value* x, const ActivationRange& range);
  /// `x` after a QuantizeLinear and a DequantizeLinear, unless it has come through those.
  Value* rounded(Value* x, const ActivationRange& range);
  /// The scale with which such a value was rounded.
  static float scaleOf(const Value* rounded);

 private:
  GraphWriter& writer_;
  bool isSigned_;
  std::unordered_map<const Value*, Value*> rounded_;
};

/// Replaces one weight, and makes its layers read it in the scheme that it has.
void writeWeight(const Plan& plan, const WeightPlan& weight, std::span<Node* const> twins, GraphWriter& writer,
                 ActivationWriter& activations);

}  // namespace netlathe::quantize
