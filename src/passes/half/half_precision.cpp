#include "passes/half/half_precision.h"

#include <algorithm>
#include <utility>

#include "analysis/inference.h"
#include "ir/traversal.h"
#include "ops/onnx/dialect.h"
#include "passes/finish.h"
#include "passes/half/minimum_cut.h"
#include "passes/half/retyping.h"
#include "passes/half/samples.h"
#include "passes/pacing.h"

namespace netlathe {
namespace half {
namespace {

/// Half precision pays in products and in weights. All other nodes only follow, so as to save Casts. Between quantized
/// products, only a matrix of weights is worth its Casts.
bool gainsFromHalf(const Unit& unit, bool isQuantized) {
  const auto isMatrix = [](const Value* value) {
    return isWeight(value) && std::ranges::max(value->tensor->dims) < value->tensor->count();
  };
  if (isQuantized) return unit.node && std::ranges::any_of(unit.reads, isMatrix, valueOf);
  return unit.node && (unit.node->op().definition->multiplyAdds || std::ranges::any_of(unit.reads, isWeight, valueOf));
}

/// A value costs one Cast unless all units around it agree.
void addCostOfValue(MinimumCut& cut, const std::vector<MinimumCut::Vertex>& members) {
  const bool touchesSingle = std::ranges::count(members, MinimumCut::kSource) > 0;
  const bool touchesHalf = std::ranges::count(members, MinimumCut::kSink) > 0;
  const bool isSettled = std::ranges::all_of(members, [&](MinimumCut::Vertex each) { return each == members[0]; });
  if (isSettled || (touchesSingle && touchesHalf)) return;
  if (members.size() == 2) {
    cut.addEdge(members[0], members[1], 1);
    cut.addEdge(members[1], members[0], 1);
    return;
  }
  const MinimumCut::Vertex entry = cut.addVertex();
  const MinimumCut::Vertex exit = cut.addVertex();
  cut.addEdge(entry, exit, 1);
  for (const MinimumCut::Vertex member : members) {
    cut.addEdge(member, entry, MinimumCut::kUncuttable);
    cut.addEdge(exit, member, MinimumCut::kUncuttable);
  }
}

void settleWithFewestCasts(Units& units) {
  MinimumCut cut;
  std::vector<MinimumCut::Vertex> vertices;
  for (Unit& unit : units.list) {
    if (unit.precision == Precision::Open && gainsFromHalf(unit, units.quantizesActivations))
      unit.precision = Precision::Half;
    const MinimumCut::Vertex side = unit.precision == Precision::Half ? MinimumCut::kSink : MinimumCut::kSource;
    vertices.push_back(unit.precision == Precision::Open ? cut.addVertex() : side);
  }
  for (const Unit& unit : units.list) {
    for (const Value* value : unit.defines) {
      std::vector<MinimumCut::Vertex> members = units.around(value);
      for (MinimumCut::Vertex& member : members) member = vertices[member];
      addCostOfValue(cut, members);
    }
  }
  const std::vector<bool> isSingleSide = cut.solve();
  for (size_t index = 0; index < vertices.size(); ++index) {
    Unit& unit = units.list[index];
    if (isSingleSide[vertices[index]]) unit.keepSingle("fewer Casts");
    if (unit.precision == Precision::Open) unit.precision = Precision::Half;
  }
}

/// `listed` are the inputs that the samples were read for. An old file's constants have since left that list.
void dropFormerInputs(Sample& sample, const Values& listed) {
  Sample given;
  for (size_t index = 0; index < listed.size(); ++index) {
    if (listed[index]->kind() == ValueKind::Input) given.push_back(sample[index]);
  }
  sample = std::move(given);
}

/// Whether the model has Cast. One that holds only trees or the like may import no standard opset, or an ancient one.
bool provideCast(Model& model, bool changesInterface) {
  if (model.findOperator({}, "Cast")->definition) return true;
  const bool usesOpset =
      std::ranges::any_of(nodesWithin(model.mainGraph()), [](const Node* node) { return node->op().isStandard; });
  if (usesOpset && (changesInterface || model.opsetVersion(onnx::kMachineLearningDomain) == 0)) {
    fail("its opset is ", model.opsetVersion(), ", and half precision needs one from ", onnx::kOldestOpset, " to ",
         onnx::newestOpset());
  }
  if (!changesInterface) return false;
  std::erase_if(model.header.opsets, [](const Opset& opset) { return canonicalDomain(opset.domain).empty(); });
  model.header.opsets.push_back({"", onnx::kOldestOpset});
  model.resolveOperators();
  return true;
}

Steps computeInHalf(Model& model, const HalfPrecisionSettings& settings, FitCache& fits, HalfPrecisionRecord& record,
                    RewriteLog& log) {
  Units units(model, settings.changesInterface);
  const Values constants = singleConstants(model);
  for (size_t index = 0; index < constants.size(); ++index) {
    fits.of(constants[index]->tensor);
    if (isWeight(constants[index]) || endsStep(index)) {
      co_yield 0.3 * static_cast<double>(index) / static_cast<double>(constants.size());
    }
  }
  keepHazardsSingle(units, model, fits);
  co_yield 0.3;
  for (Steps run = learnFromSamples(units, model, settings); run.step();) co_yield 0.3 + (0.6 * run.progress());
  settleWithFewestCasts(units);
  co_yield 0.9;
  for (Steps run = retypeUnits(model, units, record, log); run.step();) co_yield 0.9 + (0.1 * run.progress());
}

}  // namespace
}  // namespace half

Steps convertToHalfPrecision(Model& model, HalfPrecisionSettings settings, HalfPrecisionRecord& record,
                             RewriteLog& log) {
  if (&model.dialect() != &onnxDialect()) fail("only an ONNX model can be converted to half precision");
  const bool hasCast = half::provideCast(model, settings.changesInterface);
  const auto listed = model.mainGraph()->inputs();
  const Values inputs(listed.begin(), listed.end());
  prepareModel(model);
  inferModel(model);
  for (Sample& sample : settings.samples) half::dropFormerInputs(sample, inputs);
  co_yield 0;
  half::FitCache fits;
  const double share = settings.computes ? 0.9 : 0;
  if (settings.computes) {
    for (Steps run = half::computeInHalf(model, settings, fits, record, log); run.step();)
      co_yield share* run.progress();
  }
  if (settings.storesAllWeights && hasCast) {
    for (Steps run = half::storeWeightsInHalf(model, fits, record, log); run.step();) {
      co_yield share + ((1 - share) * run.progress());
    }
  }
  inferModel(model);
  finishModel(model);
}

}  // namespace netlathe
