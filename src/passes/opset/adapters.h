#pragma once

// The adapters that `versionSteps` lists. Each edits a node's form, or throws Inexpressible.

#include "passes/opset/steps.h"

namespace netlathe::onnx {

// Attributes that became operands.
void raiseAxes(NodeForm& form);
void lowerAxes(NodeForm& form);
void lowerReduction(NodeForm& form);
void raiseClip(NodeForm& form);
void raiseDropoutRatio(NodeForm& form);
void lowerDropoutRatio(NodeForm& form);
void raiseFourierAxis(NodeForm& form);
void lowerFourierAxis(NodeForm& form);
void raisePad(NodeForm& form);
void lowerPadAxes(NodeForm& form);
void raiseSlice(NodeForm& form);
void raiseSplitSizes(NodeForm& form);
void lowerSplitSizes(NodeForm& form);
void raiseSplitCount(NodeForm& form);
void lowerSplitCount(NodeForm& form);
void raiseTopK(NodeForm& form);
void lowerShapeRange(NodeForm& form);

// Resampling.
void raiseUpsampleScales(NodeForm& form);
void raiseResizeCoordinates(NodeForm& form);
void raiseResizeOperands(NodeForm& form);
void lowerResizeOperands(NodeForm& form);
void lowerResizeAxes(NodeForm& form);
void raiseGridSample(NodeForm& form);
void lowerGridSample(NodeForm& form);
void raiseRoiAlign(NodeForm& form);
void lowerRoiAlign(NodeForm& form);
void requireSameWindows(NodeForm& form);

/// The operand's integers, which an attribute is to take over.
Ints constantInts(const NodeForm& form, size_t index, std::string_view what);
/// The sizes of operand 0.
const Dims& operandSizes(const NodeForm& form);
/// An i64 vector with the one size of `x` at `axis`, which may count from the end.
Value* sizeAlong(Patch& patch, Value* x, int64_t axis);
void forbidValue(const NodeForm& form, std::string_view attribute, std::string_view value);

}  // namespace netlathe::onnx
