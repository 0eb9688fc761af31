#include "analysis/evaluator.h"
#include "kernels/cast.h"
#include "passes/half/sample_runner.h"

namespace netlathe::half {
namespace {

void roundThroughHalf(Datum& datum) {
  if (datum.array)
    datum = Datum::tensor(castArray(castArray(*datum.array, ElementType::Float16), ElementType::Float32));
}

class EvaluatorRunner final : public SampleRunner {
 public:
  EvaluatorRunner(const Model& model, std::span<const Sample> samples, uint64_t steps)
      : model_(model), samples_(samples), limits_{.steps = steps} {}

  Steps observe(const Observer& observer, std::vector<Outputs>& outputs) override {
    const auto show = [&observer](const Value* value, const Datum& datum) {
      if (isSingle(value) && datum.array && datum.array->type() == ElementType::Float32) {
        observer.sawValue(*value, datum.array->as<float>(), 0);
      }
    };
    EvalHooks hooks;
    hooks.after = [show, &observer](const Node& node, std::span<Datum> results) {
      for (size_t index = 0; index < results.size(); ++index) show(node.output(index), results[index]);
      observer.sawNode(node);
    };
    return runAll(std::move(hooks), show, outputs);
  }

  Steps runRounded(std::vector<const Unit*> rounded, std::vector<Outputs>& outputs) override {
    const auto byNode = std::make_shared<std::vector<const Unit*>>(model_.nodeLimit());
    for (const Unit* unit : rounded) (*byNode)[unit->node->number()] = unit;
    EvalHooks hooks;
    hooks.before = [byNode](const Node& node, std::span<Datum> operands) {
      if (const Unit* unit = (*byNode)[node.number()]) {
        for (const Use& read : unit->reads) roundThroughHalf(operands[read.index]);
      }
    };
    hooks.after = [byNode](const Node& node, std::span<Datum> results) {
      if (const Unit* unit = (*byNode)[node.number()]) {
        for (const Value* result : unit->defines) roundThroughHalf(results[result->resultIndex()]);
      }
    };
    return runAll(std::move(hooks), {}, outputs);
  }

 private:
  Steps runAll(EvalHooks hooks, std::function<void(const Value*, const Datum&)> seeInput,
               std::vector<Outputs>& outputs) {
    outputs.clear();
    for (const Sample& sample : samples_) {
      for (size_t index = 0; seeInput && index < sample.size(); ++index) {
        seeInput(model_.mainGraph()->inputs()[index], sample[index]);
      }
      const auto done = static_cast<double>(outputs.size());
      for (Steps run = evaluateInSteps(model_, sample, limits_, hooks, outputs.emplace_back()); run.step();) {
        co_yield (done + run.progress()) / static_cast<double>(samples_.size());
      }
    }
  }

  const Model& model_;
  std::span<const Sample> samples_;
  EvalLimits limits_;
};

}  // namespace

std::unique_ptr<SampleRunner> runnerInEvaluator(const Model& model, std::span<const Sample> samples, uint64_t steps) {
  return std::make_unique<EvaluatorRunner>(model, samples, steps);
}

}  // namespace netlathe::half
