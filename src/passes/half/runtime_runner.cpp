// A runtime shows only outputs. So it gets a copy of the model that has more of them, or that rounds by Casts.

#include <limits>

#include "analysis/inference.h"
#include "ir/clone.h"
#include "ir/traversal.h"
#include "passes/finish.h"
#include "passes/half/sample_runner.h"
#include "passes/onnx/build.h"
#include "passes/onnx/decompose/formula.h"
#include "rewrite/rewriter.h"
#include "runtime/runtime.h"

namespace netlathe::half {
namespace {

/// A copy that draws the same random numbers each time that it is loaded.
class SeededCopy {
 public:
  explicit SeededCopy(const Model& original) : model_(cloneModel(original)), nodes_(original.nodeLimit()) {
    const Nodes originals = nodesWithin(original.mainGraph());
    const Nodes copies = nodesWithin(model_->mainGraph());
    for (size_t index = 0; index < copies.size(); ++index) {
      Node* copy = nodes_[originals[index]->number()] = copies[index];
      const bool draws =
          copy->op().isStandard && (copy->op().type.starts_with("Random") || copy->isAnyOf("Bernoulli Multinomial"));
      if (draws && !copy->attribute("seed")) copy->attributes.push_back({"seed", static_cast<float>(index + 1)});
    }
  }

  Model& model() const { return *model_; }
  Node* of(const Node* original) const { return nodes_[original->number()]; }

 private:
  std::unique_ptr<Model> model_;
  Nodes nodes_;
};

/// All values together would not fit in memory. So this is the largest finite magnitude of `x`, and then a few
/// thousand of its elements, an odd distance apart so that they do not all lie in one channel.
Value* excerptOf(Patch& patch, Value* x) {
  Value* flat = onnx::reshapedTo(patch, x, {patch.ints({-1})});
  if (patch.versionOf("Slice") < 10) {
    return onnx::concat(patch, {patch.constant(Array(ElementType::Float32, {1})), flat}, 0);
  }
  onnx::Formula floats(patch, ElementType::Float32);
  floats.let("x", flat).number("infinity", std::numeric_limits<double>::infinity());
  Value* peak =
      onnx::reduce(patch, "ReduceMax", floats("size = Abs(x); Where(Less(size, #infinity), size, 0)"), {0}, true);
  Value* distance = onnx::Formula(patch, ElementType::Int64).let("x", flat)("Add(Mul(Div(Shape(x), 8192), 2), 1)");
  Value* share = patch.op("Slice", {flat, patch.ints({0}), patch.ints({onnx::kToTheEnd}), patch.ints({0}), distance});
  return onnx::concat(patch, {peak, share}, 0);
}

/// The result of the second Cast.
Value* addRounding(Model& model, Graph* graph, Value* x) {
  for (const ElementType type : {ElementType::Float16, ElementType::Float32}) {
    Node* cast = model.draftNode(graph, model.findOperator({}, "Cast"), {x}, 1, {{"to", static_cast<int64_t>(type)}});
    model.attach(cast);
    x = cast->output();
  }
  return x;
}

class RuntimeRunner final : public SampleRunner {
 public:
  RuntimeRunner(const Model& model, std::span<const Sample> samples, Runtimes& runtimes)
      : model_(model), samples_(samples), runtimes_(runtimes) {}

  Steps observe(const Observer& observer, std::vector<Outputs>& outputs) override {
    const Graph* graph = model_.mainGraph();
    const SeededCopy copy(model_);
    Model& probed = copy.model();
    inferModel(probed);
    Values watched;
    RewriteLog unread;
    Rewriter rewriter(probed, {}, unread);
    Patch patch = rewriter.startPatch(probed.mainGraph());
    const auto watch = [&](Value* value, Value* counterpart) {
      if (!isSingle(value) || !value->isUsed()) return;
      watched.push_back(value);
      probed.addOutput(probed.mainGraph(), excerptOf(patch, counterpart));
    };
    // ONNX Runtime works toward its last node first, and can then free each value early.
    const Nodes nodes = graph->nodes();
    for (auto node = nodes.rbegin(); node != nodes.rend(); ++node) {
      for (size_t index = 0; index < (*node)->outputs().size(); ++index) {
        watch((*node)->output(index), copy.of(*node)->output(index));
      }
    }
    for (size_t index = 0; index < graph->inputs().size(); ++index) {
      watch(graph->inputs()[index], probed.mainGraph()->inputs()[index]);
    }
    for (Node* draft : patch.drafts()) probed.attach(draft);
    for (Steps run = runAll(probed, outputs); run.step();) co_yield run.progress();

    for (Outputs& results : outputs) {
      for (size_t index = 0; index < watched.size(); ++index) {
        const auto& excerpt = results[graph->outputs().size() + index].array;
        if (!excerpt || excerpt->type() != ElementType::Float32 || excerpt->count() == 0) continue;
        observer.sawValue(*watched[index], excerpt->as<float>().subspan(1), excerpt->as<float>()[0]);
      }
      for (const Node* node : nodes) observer.sawNode(*node);
      results.resize(graph->outputs().size());
    }
  }

  Steps runRounded(std::vector<const Unit*> rounded, std::vector<Outputs>& outputs) override {
    const SeededCopy copy(model_);
    Model& model = copy.model();
    std::vector<bool> isRounded(model_.valueLimit());
    for (const Unit* unit : rounded) {
      for (const Value* value : unit->defines) {
        isRounded[value->number()] = true;
        Value* result = copy.of(unit->node)->output(value->resultIndex());
        const std::vector<Use> uses(result->uses().begin(), result->uses().end());
        Value* coarse = addRounding(model, result->graph(), result);
        for (const Use& use : uses) model.setInput(use.node, use.index, coarse);
      }
    }
    for (const Unit* unit : rounded) {
      Node* node = copy.of(unit->node);
      for (const Use& read : unit->reads) {
        if (isRounded[valueOf(read)->number()]) continue;
        model.setInput(node, read.index, addRounding(model, node->graph(), node->input(read.index)));
      }
    }
    for (Steps run = runAll(model, outputs); run.step();) co_yield run.progress();
  }

 private:
  Steps runAll(Model& changed, std::vector<Outputs>& outputs) {
    inferModel(changed);
    finishModel(changed);
    LoadedModel loaded(runtimes_, changed);
    outputs.clear();
    for (const Sample& sample : samples_) {
      Feed feed;
      for (size_t index = 0; index < sample.size(); ++index) {
        if (sample[index].array) feed.emplace(changed.mainGraph()->inputs()[index]->name, *sample[index].array);
      }
      const double done = static_cast<double>(outputs.size()) / static_cast<double>(samples_.size());
      co_yield done;
      Run run = loaded.run(std::move(feed));
      while (!run.isDone()) co_yield done;
      Outputs& results = outputs.emplace_back();
      for (Tensors& tensors : run.take().outputs) {
        results.push_back(tensors.size() == 1 ? Datum::tensor(std::move(tensors[0])) : Datum{});
      }
      results.resize(changed.mainGraph()->outputs().size());
    }
  }

  const Model& model_;
  std::span<const Sample> samples_;
  Runtimes& runtimes_;
};

}  // namespace

std::unique_ptr<SampleRunner> runnerInRuntime(const Model& model, std::span<const Sample> samples, Runtimes& runtimes) {
  return std::make_unique<RuntimeRunner>(model, samples, runtimes);
}

}  // namespace netlathe::half
