#include "passes/optimizer.h"

#include "ops/tflite/dialect.h"
#include "passes/finish.h"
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
          &kScaleMotionPass,
          &kScaleChainsPass,
          &kReshapeMotionPass,
          &kConcatFormsPass,
          &kGatherMotionPass,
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
          &kMasksPass,
          &kUniformConstantsPass,
          &kRebuildSizesPass,
          &kPackedAttentionPass,
          &kRuntimeDetoursPass,
          &kTfliteBuffersPass,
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

std::unique_ptr<PassManager> startOptimizing(Model& model, const Strings& passes, const Strings& skip,
                                             const RewriteSettings& settings, const Pass* own) {
  Strings wanted = passes;
  if (wanted.empty()) wanted.emplace_back("default");
  if (settings.foldDequantize) wanted.emplace_back("fold-dequantize");
  RewriteSettings applied = settings;
  applied.exact = settings.exact || tflite::isQuantized(model);
  PassCatalogue catalogue = passCatalogue();
  if (own) {
    wanted.emplace_back(own->name);
    catalogue.passes.push_back(own);
    for (Pipeline& pipeline : catalogue.pipelines) pipeline.stages.insert(pipeline.stages.begin(), std::vector{own});
  }
  auto manager = makePassManager(model, catalogue, wanted, skip, applied, finishModel);
  prepareModel(model);
  if (&model.dialect() == &tfliteDialect()) tflite::keepNodesWithMisstatedSizes(model);
  return manager;
}

}  // namespace netlathe
