#pragma once

// Each pass is one file. optimizer.cpp puts them in order.

#include "rewrite/pass.h"

namespace netlathe {

// For every dialect: these know operators by their traits alone.
extern const Pass kDeadCodePass;
extern const Pass kDuplicatesPass;
extern const Pass kFoldConstantsPass;

// For ONNX.
extern const Pass kNoOpsPass;
extern const Pass kEmptyTensorsPass;
extern const Pass kFunctionsPass;
extern const Pass kBranchesPass;
extern const Pass kFailingBranchesPass;
extern const Pass kLoopsPass;
extern const Pass kSequencesPass;
extern const Pass kSelectionsPass;
extern const Pass kOutlinePass;
extern const Pass kShapeValuesPass;
extern const Pass kReshapesPass;
extern const Pass kTransposesPass;
extern const Pass kLayoutChainsPass;
extern const Pass kTransposeMotionPass;
extern const Pass kSlicesPass;
extern const Pass kConcatsPass;
extern const Pass kConcatFormsPass;
extern const Pass kSplitsPass;
extern const Pass kAlgebraPass;
extern const Pass kClampsPass;
extern const Pass kCastsPass;
extern const Pass kUniformValuesPass;
extern const Pass kBroadcastsPass;
extern const Pass kReductionsPass;
extern const Pass kScattersPass;
extern const Pass kEinsumsPass;
extern const Pass kActivationsPass;
extern const Pass kNormalizationsPass;
extern const Pass kAttentionPass;
extern const Pass kGroupedHeadsPass;
extern const Pass kWeightFoldsPass;
extern const Pass kScaleChainsPass;
extern const Pass kScaleMotionPass;
extern const Pass kReshapeMotionPass;
extern const Pass kRebuildSizesPass;
extern const Pass kPadFoldsPass;
extern const Pass kParallelLayersPass;
extern const Pass kSplitMotionPass;
extern const Pass kMasksPass;
extern const Pass kUniformConstantsPass;
extern const Pass kPooledBranchesPass;
extern const Pass kPortableFormsPass;
extern const Pass kRuntimeFusionsPass;
extern const Pass kRuntimeDetoursPass;
extern const Pass kPackedAttentionPass;
extern const Pass kGatherMotionPass;
extern const Pass kReorderedWeightsPass;
extern const Pass kVendorGroupsPass;
extern const Pass kMergedHeadsPass;
extern const Pass kNarrowIndicesPass;
extern const Pass kDecomposePass;
extern const Pass kExplicitBroadcastsPass;

// For TFLite.
extern const Pass kTfliteMovementPass;
extern const Pass kTfliteFusionsPass;
extern const Pass kTfliteTransposeMotionPass;
extern const Pass kTfliteBuffersPass;
extern const Pass kTfliteArenaPass;

}  // namespace netlathe
