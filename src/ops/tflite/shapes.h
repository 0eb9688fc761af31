#pragma once

// Shape rules. Element types and quantization come from the file, so a rule gives those of a result only for the
// sake of new nodes, and says nothing where it has no more to tell than the file.

#include <optional>

#include "ir/infer_context.h"

namespace netlathe::tflite {

/// Gives a result those sizes, with the element type and quantization of an operand.
void setSizes(InferContext& context, std::optional<Dims> sizes, size_t operand = 0, size_t result = 0);

/// Only for sizes and indices: the stored integers of other tensors may stand for quantized reals.
const Dims* plainContents(const Value* value);
std::optional<Ints> smallInts(const Value* value);

/// How a convolution or a pooling slides along one axis of its NHWC operand.
struct WindowAxis {
  int64_t stride;
  /// With its dilation.
  int64_t extent;
};
/// For axis 1 or 2. Nothing if the options or the filter make no sense.
std::optional<WindowAxis> windowAxis(const Node& node, size_t axis);

std::optional<Ints> permutationOperand(const Node& node);
/// Before and after, for each axis of the operand.
std::optional<Ints> paddingOperand(const Node& node);
/// Sorted, and counted from 0.
std::optional<Ints> reducedAxes(const Node& node);

struct AxisSpan {
  Dim first;
  Dim count;
  bool isDropped = false;
};
/// What a SLICE, or a STRIDED_SLICE with steps of 1, takes of each axis.
std::optional<std::vector<AxisSpan>> slicedSpans(const Node& node);

void inferSameShape(InferContext& context);
void inferBroadcast(InferContext& context);
void inferReshape(InferContext& context);
void inferSqueeze(InferContext& context);
void inferExpandDims(InferContext& context);
void inferTranspose(InferContext& context);
void inferPad(InferContext& context);
void inferConcatenation(InferContext& context);
void inferPack(InferContext& context);
void inferSlice(InferContext& context);
void inferShape(InferContext& context);
void inferReduction(InferContext& context);
void inferWindow(InferContext& context);
void inferResize(InferContext& context);
void inferFullyConnected(InferContext& context);
void inferMatrixProduct(InferContext& context);
void inferFill(InferContext& context);
void inferBroadcastTo(InferContext& context);
void inferTransposedConvolution(InferContext& context);
void inferTile(InferContext& context);
void inferGather(InferContext& context);
void inferEmbeddingLookup(InferContext& context);
void inferSplit(InferContext& context);
void inferSplitBySizes(InferContext& context);
void inferUnpack(InferContext& context);
void inferArgExtreme(InferContext& context);
void inferBlockMove(InferContext& context);

}  // namespace netlathe::tflite
