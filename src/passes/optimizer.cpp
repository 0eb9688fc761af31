#include "passes/optimizer.h"

#include <algorithm>
#include <utility>

#include "analysis/inference.h"
#include "analysis/steps.h"
#include "base/error.h"
#include "ops/onnx/dialect.h"
#include "ops/tflite/dialect.h"
#include "passes/finish.h"
#include "passes/onnx/resize_idiom.h"
#include "passes/passes.h"
#include "passes/tflite/varying_sizes.h"

namespace netlathe {
namespace {

PassCatalogue makeCatalogue() {
  PassCatalogue catalogue;
  // One pass a line. Within a stage, the first rule that takes a node wins.
  // clang-format off
  catalogue.pipelines.push_back({"default", "Everything that keeps the model's results, interface and opset", {
      {
          &kFoldConstantsPass,
          &kNoOpsPass,
          &kDuplicatesPass,
          &kFunctionsPass,
          &kBranchesPass,
          &kLoopsPass,
          &kSequencesPass,
          &kMasksPass,
          &kSelectionsPass,
          &kEmptyTensorsPass,
          &kShapeValuesPass,
          &kReshapesPass,
          &kTransposesPass,
          &kLayoutChainsPass,
          &kSlicesPass,
          &kConcatsPass,
          &kAlgebraPass,
          &kClampsPass,
          &kCastsPass,
          &kUniformValuesPass,
          &kBroadcastsPass,
          &kReductionsPass,
          &kScattersPass,
          &kEinsumsPass,
          &kActivationsPass,
          &kRuntimeFusionsPass,
          &kNormalizationsPass,
          &kVendorGroupsPass,
          &kAttentionPass,
          &kWeightFoldsPass,
          &kPadFoldsPass,
          &kTfliteMovementPass,
          &kTfliteFusionsPass,
          &kDeadCodePass,
      },
      {
          &kFailingBranchesPass,
          // These wait for the first stage, whose fusions need the scales and reshapes where the exporter put them.
          &kMergedHeadsPass,
          &kGroupedHeadsPass,
          &kScaleMotionPass,
          &kScaleChainsPass,
          &kReshapeMotionPass,
          &kConcatFormsPass,
          &kPooledBranchesPass,
          &kGatherMotionPass,
          &kReorderedWeightsPass,
      },
      {
          &kTransposeMotionPass,
          &kTfliteTransposeMotionPass,
      },
      {
          &kParallelLayersPass,
          &kSplitMotionPass,
          &kSplitsPass,
      },
      {
          &kUniformConstantsPass,
          &kRebuildSizesPass,
          &kPackedAttentionPass,
          &kRuntimeDetoursPass,
          &kTfliteBuffersPass,
      },
      {
          &kPortableFormsPass,
      },
  }});
  catalogue.pipelines.push_back({"clean-up", "Removes what does nothing, and changes nothing else", {
      {&kNoOpsPass, &kDuplicatesPass, &kEmptyTensorsPass, &kDeadCodePass},
  }});
  // Passes that are in no pipeline.
  const std::vector<const Pass*> onRequest{
      &kOutlinePass,
      &kTfliteArenaPass,
      &kDecomposePass,
      &kExplicitBroadcastsPass,
      &kNarrowIndicesPass,
  };
  // clang-format on
  for (const auto& stage : catalogue.pipelines[0].stages) {
    catalogue.passes.insert(catalogue.passes.end(), stage.begin(), stage.end());
  }
  catalogue.passes.insert(catalogue.passes.end(), onRequest.begin(), onRequest.end());
  return catalogue;
}

}  // namespace

const PassCatalogue& passCatalogue() {
  static const PassCatalogue kCatalogue = makeCatalogue();
  return kCatalogue;
}

PassRequest tailored(PassRequest request, const Model& model) {
  const Profile& target = *request.settings.target;
  if (target.operators && target.dialect != model.dialect().name()) {
    fail("the target ", quote(target.name), " runs ", target.dialect, " models, and this one is ",
         model.dialect().name());
  }
  Strings& passes = request.passes;
  Strings& insisted = request.settings.insisted = passes;
  Strings wanted = target.passes;
  for (const Rule& rule : kDecomposePass.rules) {
    if (target.dialect != "onnx" || target.has(rule.operators)) continue;
    wanted.emplace_back(rule.name);
    insisted.emplace_back(rule.name);
  }
  if (target.explicitBroadcasts) wanted.emplace_back(kExplicitBroadcastsPass.name);
  for (const std::string& name : target.skip) {
    if (std::ranges::count(passes, name) == 0) request.skip.push_back(name);
  }
  if (passes.empty()) passes.emplace_back("default");
  if (std::ranges::count(passes, "default") > 0) passes.insert(passes.end(), wanted.begin(), wanted.end());
  return request;
}

Steps optimizeModel(Model& model, PassRequest request, RewriteLog& log, const Pass* own) {
  if (request.passes.empty()) request.passes.emplace_back("default");
  if (request.settings.foldDequantize) request.passes.emplace_back("fold-dequantize");
  PassCatalogue catalogue = passCatalogue();
  if (own) {
    request.passes.emplace_back(own->name);
    catalogue.passes.push_back(own);
    for (Pipeline& pipeline : catalogue.pipelines) pipeline.stages.insert(pipeline.stages.begin(), std::vector{own});
  }
  const bool isPortable = &model.dialect() == &onnxDialect() && !request.settings.target->operators;
  const Nodes idioms = isPortable ? onnx::nodesOfResizeIdioms(model, !request.settings.exact) : Nodes{};
  for (Node* node : idioms) node->kept = true;
  prepareModel(model);
  if (&model.dialect() == &tfliteDialect()) tflite::keepNodesWithMisstatedSizes(model);
  const bool keptEveryBit = quantizesActivations(model);
  for (Steps run = runPasses(model, catalogue, request, log); run.step();) co_yield run.progress();
  // The quantizers may have been dead code.
  if (keptEveryBit && !quantizesActivations(model)) {
    for (Steps run = runPasses(model, catalogue, std::move(request), log); run.step();) co_yield 1;
  }
  for (Node* node : idioms) node->kept = false;
  if (!idioms.empty()) inferModel(model);
  finishModel(model);
}

}  // namespace netlathe
