#include "passes/quantize/quantize.h"

#include <algorithm>
#include <array>
#include <memory>
#include <utility>

#include "analysis/inference.h"
#include "base/error.h"
#include "ir/traversal.h"
#include "ops/onnx/dialect.h"
#include "passes/finish.h"
#include "passes/quantize/calibration.h"
#include "passes/quantize/forms.h"
#include "passes/quantize/graph_writer.h"

namespace netlathe {
namespace quantize {
namespace {

constexpr std::array<std::string_view, 3> kModeNames{"int8", "int8-static", "int4"};
constexpr uint64_t kCachedBytes = uint64_t{48} << 20;

/// Whether the node reads the codes of a weight that a Cast turns into floats.
bool readsCodes(const Node& node) {
  const Value* operand = node.isAnyOf("Cast Gather") ? node.input(0) : nullptr;
  return operand && operand->constant() && operand->element() == ElementType::Int8 && operand->rank() >= 2 &&
         operand->tensor->count() >= kFewestWeights;
}

Steps startPlans(const Model& model, Plan& plan) {
  std::vector<Weight> weights = findWeights(model);
  for (Weight& weight : weights) {
    plan.weights.push_back(startPlan(plan, std::move(weight)));
    co_yield static_cast<double>(plan.weights.size()) / static_cast<double>(weights.size());
  }
}

Steps forEachWeight(Plan& plan, std::function<void(WeightPlan&)> work) {
  for (size_t index = 0; index < plan.weights.size(); ++index) {
    work(plan.weights[index]);
    co_yield static_cast<double>(index + 1) / static_cast<double>(plan.weights.size());
  }
}

void recordLayers(const Plan& plan, QuantizationRecord& record) {
  double total = 0;
  for (const WeightPlan& weight : plan.weights) total += weight.choice().error;
  for (const WeightPlan& weight : plan.weights) {
    const Node& node = *weight.weight.layers[0].node;
    const Choice& choice = weight.choice();
    record.layers.push_back({node.name.empty() && node.output() ? node.output()->name : node.name, node.op().type,
                             schemeName(choice.scheme), weight.weight.bytes, choice.bytes,
                             total > 0 ? choice.error / total : 0});
  }
}

void addNotes(const Plan& plan, Strings& notes) {
  const auto has = [&plan](Scheme scheme) {
    return std::ranges::any_of(plan.weights, [scheme](const WeightPlan& each) { return each.mayBe(scheme); });
  };
  if (plan.weights.empty()) {
    notes.emplace_back(
        "Nothing was quantized: no MatMul, Gemm, Conv or Gather has a float constant of 512 elements or more.");
  } else if (plan.settings.mode == QuantizeMode::Int4 && !has(Scheme::Int4Blocks)) {
    notes.emplace_back("No layer has 4 bits: those are for products and embeddings, on targets that run them.");
  } else if (plan.settings.mode == QuantizeMode::Int8Static && !has(Scheme::Int8Static)) {
    notes.emplace_back(
        "No activation has a fixed range, as that would make this model slower or ruin it on this target.");
  }
}

}  // namespace
}  // namespace quantize

QuantizeMode parseQuantizeMode(std::string_view word) {
  const auto found = std::ranges::find(quantize::kModeNames, word);
  if (found == quantize::kModeNames.end()) failUsage("--quantize takes int8, int8-static or int4, not ", quote(word));
  return static_cast<QuantizeMode>(found - quantize::kModeNames.begin());
}

int64_t opsetForQuantizing(const Model& model, const QuantizeSettings& settings) {
  constexpr int64_t kScalesByChannel = 13;
  constexpr int64_t kScalesByBlock = 21;
  if (settings.dequantizes()) return settings.mode == QuantizeMode::Int4 ? kScalesByBlock : kScalesByChannel;
  if (settings.forms != QuantizedForms::Cpu || settings.mode != QuantizeMode::Int8Static) return onnx::kOldestOpset;
  const auto convolves = [](const Node* node) { return node->is("Conv"); };
  return std::ranges::any_of(nodesWithin(model.mainGraph()), convolves) ? kScalesByChannel : 11;
}

void checkQuantizable(const Model& model) {
  if (&model.dialect() != &onnxDialect()) fail("only an ONNX model can be quantized");
  if (model.opsetVersion() < onnx::kOldestOpset || model.opsetVersion() > onnx::newestOpset()) {
    fail("quantizing needs an opset from ", onnx::kOldestOpset, " to ", onnx::newestOpset());
  }
  for (const Graph* graph : allGraphs(model)) {
    for (const Node* node : graph->nodes()) {
      const OpDef* definition = node->op().definition;
      if ((definition && (definition->traits & kQuantizes) != 0) || quantize::readsCodes(*node)) {
        fail("the model is already quantized, as ", node->describe(), " shows; start from its float original");
      }
    }
  }
}

Steps quantizeModel(Model& model, QuantizeSettings settings, QuantizationRecord& record, RewriteLog& log) {
  using namespace quantize;
  record = {.mode = kModeNames[static_cast<size_t>(settings.mode)], .samples = settings.samples.size()};
  const bool isStatic = settings.mode == QuantizeMode::Int8Static;
  const bool hadVendorOperators = model.opsetVersion(onnx::kMicrosoftDomain) != 0;
  prepareModel(model);
  inferModel(model);
  GraphWriter writer(model, log);
  unpackAttention(writer);
  inferModel(model);

  Plan plan{.settings = std::move(settings), .anatomy = studyAnatomy(model, findWeights(model))};
  const auto cache = std::make_shared<StripeCache>(kCachedBytes);
  std::vector<Steps> phases;
  if (isStatic) phases.push_back(weighConvolutions(model, plan));
  phases.push_back(startPlans(model, plan));
  if (record.samples > 0) phases.push_back(observeInputs(model, plan));
  phases.push_back(forEachWeight(plan, [&](WeightPlan& weight) { balance(plan, weight); }));
  if (isStatic) phases.push_back(measureRanges(model, plan));
  phases.push_back(forEachWeight(plan, [&](WeightPlan& weight) { prepareChoices(plan, weight, cache); }));
  const auto count = static_cast<double>(phases.size() + size_t{plan.settings.maxError.has_value()});
  for (size_t index = 0; index < phases.size(); ++index) {
    while (phases[index].step()) co_yield (static_cast<double>(index) + phases[index].progress()) / count;
  }
  spendAllowance(plan);
  if (plan.settings.maxError) {
    for (Steps search = widenToLimit(model, plan, record.error.emplace()); search.step();) {
      co_yield (count - 1 + search.progress()) / count;
    }
  }

  recordLayers(plan, record);
  addNotes(plan, record.notes);
  applyPlan(plan, model, model, log);
  if (!hadVendorOperators && model.opsetVersion(onnx::kMicrosoftDomain) != 0) {
    record.notes.emplace_back(
        "The quantized model uses operators of com.microsoft, which ONNX Runtime has. --target writes for other "
        "runtimes.");
  }
}

}  // namespace netlathe
