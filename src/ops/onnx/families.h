#pragma once

// Each family of operators is one file, which lists its definitions.

#include <span>

#include "ir/operator.h"

namespace netlathe::onnx {

using OpDefs = std::span<const OpDef>;

// The standard domain.
OpDefs unaryOps();
OpDefs activationOps();
OpDefs binaryOps();
OpDefs castOps();
OpDefs reductionOps();
OpDefs quantizationOps();
OpDefs randomOps();
OpDefs shapeOps();
OpDefs reshapeOps();
OpDefs movementOps();
OpDefs slicingOps();
OpDefs indexingOps();
OpDefs selectionOps();
OpDefs sequenceOps();
OpDefs controlFlowOps();
OpDefs matrixOps();
OpDefs convolutionOps();
OpDefs poolingOps();
OpDefs normalizationOps();
OpDefs resamplingOps();
OpDefs recurrentOps();
OpDefs attentionOps();
OpDefs lossOps();
OpDefs signalOps();
OpDefs stringOps();

// ai.onnx.ml and com.microsoft.
OpDefs machineLearningOps();
OpDefs microsoftOps();

}  // namespace netlathe::onnx
