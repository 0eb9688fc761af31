// Shape rules of operators whose sizes follow from counts, axes or indices among their operands.

#include <algorithm>
#include <utility>

#include "base/limits.h"
#include "ops/tflite/shapes.h"

namespace netlathe::tflite {
namespace {

/// The axis of operand `data` that operand `index` names.
std::optional<size_t> axisOperand(const Node& node, size_t index, size_t data) {
  const auto axes = smallInts(node.input(index));
  const auto rank = node.input(data)->rank();
  return axes && axes->size() == 1 && rank ? checkedAxis(axes->front(), *rank) : std::nullopt;
}

/// With the sizes of `middle` in the place of one axis.
Dims withAxisReplaced(Dims sizes, size_t axis, std::span<const Dim> middle = {}) {
  sizes.insert(sizes.erase(sizes.begin() + static_cast<std::ptrdiff_t>(axis)), middle.begin(), middle.end());
  return sizes;
}

void setSizesFromOperand(InferContext& context, size_t index, size_t data) {
  const Dims* sizes = plainContents(context.input(index));
  if (sizes && sizes->size() <= kMaxRank &&
      std::ranges::all_of(*sizes, [](Dim size) { return provablyAtMost(0, size); })) {
    setSizes(context, *sizes, data);
  }
}

void setGathered(InferContext& context, size_t table, size_t axis, size_t batchAxes) {
  const Dims* indices = context.shape(1 - table);
  if (!indices || batchAxes > std::min(axis, indices->size())) return;
  Dims sizes = withAxisReplaced(*context.shape(table), axis, std::span(*indices).subspan(batchAxes));
  if (sizes.size() <= kMaxRank) setSizes(context, std::move(sizes), table);
}

}  // namespace

void inferFill(InferContext& context) { setSizesFromOperand(context, 0, 1); }

void inferBroadcastTo(InferContext& context) { setSizesFromOperand(context, 1, 0); }

void inferTransposedConvolution(InferContext& context) { setSizesFromOperand(context, 0, 2); }

void inferTile(InferContext& context) {
  const auto repeats = smallInts(context.input(1));
  if (!repeats || context.input(0)->rank() != repeats->size()) return;
  Dims sizes = *context.shape(0);
  for (size_t axis = 0; axis < sizes.size(); ++axis) {
    if ((*repeats)[axis] < 0) return;
    sizes[axis] = sizes[axis] * (*repeats)[axis];
  }
  setSizes(context, std::move(sizes));
}

void inferGather(InferContext& context) {
  const Node& node = context.node();
  const auto axis =
      context.shape(0) ? checkedAxis(node.intAttribute("axis", 0), context.shape(0)->size()) : std::nullopt;
  const int64_t batchAxes = node.intAttribute("batch_dims", 0);
  if (axis && batchAxes >= 0) setGathered(context, 0, *axis, static_cast<size_t>(batchAxes));
}

void inferEmbeddingLookup(InferContext& context) {
  if (context.input(0)->rank() == 1 && context.input(1)->rank() >= 2) setGathered(context, 1, 0, 0);
}

void inferSplit(InferContext& context) {
  const auto axis = axisOperand(context.node(), 0, 1);
  if (!axis) return;
  const size_t count = context.node().outputs().size();
  Dims sizes = *context.shape(1);
  sizes[*axis] = floorDivide(sizes[*axis], count);
  for (size_t index = 0; index < count; ++index) setSizes(context, sizes, 1, index);
}

void inferSplitBySizes(InferContext& context) {
  const auto axis = axisOperand(context.node(), 2, 0);
  const auto parts = smallInts(context.input(1));
  if (!axis || !parts || parts->size() != context.node().outputs().size()) return;
  Dims sizes = *context.shape(0);
  Dim rest = sizes[*axis];
  for (const int64_t part : *parts) rest = rest - std::max<int64_t>(part, 0);
  if (provablyAtMost(rest, -1)) return;
  for (size_t index = 0; index < parts->size(); ++index) {
    sizes[*axis] = (*parts)[index] < 0 ? rest : Dim((*parts)[index]);
    setSizes(context, sizes, 0, index);
  }
}

void inferUnpack(InferContext& context) {
  const Dims* shape = context.shape(0);
  const auto axis = shape ? checkedAxis(context.node().intAttribute("axis", 0), shape->size()) : std::nullopt;
  for (size_t index = 0; axis && index < context.node().outputs().size(); ++index) {
    setSizes(context, withAxisReplaced(*shape, *axis), 0, index);
  }
}

void inferArgExtreme(InferContext& context) {
  if (const auto axis = axisOperand(context.node(), 1, 0))
    setSizes(context, withAxisReplaced(*context.shape(0), *axis), 1);
}

void inferBlockMove(InferContext& context) {
  const int64_t block = context.node().intAttribute("block_size", 0);
  if (context.input(0)->rank() != 4 || block < 1 || block > INT32_MAX) return;
  const bool spreads = context.node().op().type == "DEPTH_TO_SPACE";
  Dims sizes = *context.shape(0);
  for (size_t axis = 1; axis <= 2; ++axis)
    sizes[axis] = spreads ? sizes[axis] * block : floorDivide(sizes[axis], block);
  sizes[3] = spreads ? floorDivide(sizes[3], block * block) : sizes[3] * (block * block);
  setSizes(context, std::move(sizes));
}

}  // namespace netlathe::tflite
