#include "passes/quantize/forms.h"

#include "analysis/inference.h"
#include "ir/traversal.h"
#include "passes/finish.h"
#include "passes/quantize/weight_writer.h"

namespace netlathe::quantize {

Values ActivationWriter::quantize(Value* x, const ActivationRange& range) {
  const ElementType type = isSigned_ ? ElementType::Int8 : ElementType::Uint8;
  Value* scale = writer_.floats({&range.scale, 1}, {});
  Value* zeroPoint = writer_.constant(makeTensor(Array::fromInts(type, {}, Ints{range.zeroPoint})));
  return {writer_.op("QuantizeLinear", {x, scale, zeroPoint}, {}, type), scale, zeroPoint};
}

Value* ActivationWriter::rounded(Value* x, const ActivationRange& range) {
  if (x->producedBy("DequantizeLinear")) return x;
  Value*& known = rounded_[x];
  if (!known) known = writer_.op("DequantizeLinear", quantize(x, range), {}, ElementType::Float32);
  return known;
}

float ActivationWriter::scaleOf(const Value* rounded) {
  return static_cast<float>(rounded->producer()->input(1)->scalar().value_or(1));
}

void applyPlan(const Plan& plan, const Model& planned, Model& target, RewriteLog& log) {
  const Nodes originals = nodesWithin(planned.mainGraph());
  const Nodes copies = nodesWithin(target.mainGraph());
  Nodes twins(planned.nodeLimit());
  for (size_t index = 0; index < originals.size(); ++index) twins[originals[index]->number()] = copies[index];

  GraphWriter writer(target, log);
  ActivationWriter activations(writer, plan.settings.forms == QuantizedForms::Symmetric);
  for (const IntegerResult& result : findIntegerResults(planned, plan)) {
    Node* producer = twins[result.value->producer()->number()];
    const std::vector<Use> uses(producer->output()->uses().begin(), producer->output()->uses().end());
    writer.moveTo(producer->graph(), *producer);
    Value* rounded = activations.rounded(producer->output(), plan.ranges.at(result.measured));
    for (const Use& use : uses) target.setInput(use.node, use.index, rounded);
  }
  for (const WeightPlan& weight : plan.weights) writeWeight(plan, weight, twins, writer, activations);

  inferModel(target);
  finishModel(target);
}

}  // namespace netlathe::quantize
