#pragma once

// The adapters that `versionSteps` lists. Each edits a node's form, or throws Inexpressible.

#include <optional>
#include <vector>

#include "passes/opset/steps.h"

namespace netlathe::onnx {

// Attributes that became operands.
void raiseAxes(NodeForm& form);
void lowerAxes(NodeForm& form);
void lowerReduction(NodeForm& form);
void raiseClip(NodeForm& form);
void lowerClip(NodeForm& form);
void raiseDropoutRatio(NodeForm& form);
void lowerDropoutRatio(NodeForm& form);
void raiseFourierAxis(NodeForm& form);
void lowerFourierAxis(NodeForm& form);
void raisePad(NodeForm& form);
void lowerPad(NodeForm& form);
void lowerPadAxes(NodeForm& form);
void raiseSlice(NodeForm& form);
void lowerSlice(NodeForm& form);
void raiseSplitSizes(NodeForm& form);
void lowerSplitSizes(NodeForm& form);
void raiseSplitCount(NodeForm& form);
void lowerSplitCount(NodeForm& form);
void raiseTopK(NodeForm& form);
void lowerTopK(NodeForm& form);
void lowerShapeRange(NodeForm& form);

// Axes and indices that count from the end.
void lowerNegativeAxes(NodeForm& form);
void lowerNegativeIndices(NodeForm& form);
void lowerNegativeClasses(NodeForm& form);
void lowerNegativeSliceAxes(NodeForm& form);
void forbidNegativeScanAxes(NodeForm& form);

// Resampling.
void raiseUpsampleScales(NodeForm& form);
void raiseResizeCoordinates(NodeForm& form);
void lowerResizeCoordinates(NodeForm& form);
void raiseResizeOperands(NodeForm& form);
void lowerResizeOperands(NodeForm& form);
void lowerResizeAxes(NodeForm& form);
void raiseGridSample(NodeForm& form);
void lowerGridSample(NodeForm& form);
void raiseRoiAlign(NodeForm& form);
void lowerRoiAlign(NodeForm& form);
void requireSameWindows(NodeForm& form);
void lowerLastWindow(NodeForm& form);
void lowerCeilMode(NodeForm& form);
void lowerBlockOrder(NodeForm& form);

/// A Resize of any version that does not crop. It has either sizes or scales, with an entry for each of its axes.
struct ResizePlan {
  std::vector<size_t> axes;
  Value* sizes = nullptr;
  Value* scales = nullptr;
  std::vector<std::optional<double>> knownScales;
};
std::optional<ResizePlan> planOfResize(const Node& node);
std::string_view coordinateMode(const Node& resize);
/// The scale of each axis, if an Upsample does the same as the Resize.
std::optional<std::vector<double>> upsampleScales(const Node& resize);

/// The operand's integers, which an attribute is to take over.
Ints constantInts(const NodeForm& form, size_t index, std::string_view what);
/// The sizes of operand 0.
const Dims& operandSizes(const NodeForm& form);
void forbidValue(const NodeForm& form, std::string_view attribute, std::string_view value);

}  // namespace netlathe::onnx
