// Operators that reorder, join or repeat elements.

#include "kernels/movement.h"

#include <algorithm>
#include <array>
#include <numeric>
#include <utility>

#include "kernels/strides.h"
#include "ops/onnx/clashes.h"
#include "ops/onnx/copies.h"
#include "ops/onnx/families.h"
#include "ops/onnx/operands.h"
#include "ops/onnx/shape_rules.h"
#include "tensor/recipes.h"

namespace netlathe::onnx {
namespace {

std::optional<Ints> transposeOrder(const Node& node, std::optional<size_t> rank) {
  const auto* written = node.attributeAs<Ints>("perm");
  if (!written) {
    if (!rank) return std::nullopt;
    Ints reversed(*rank);
    std::iota(reversed.rbegin(), reversed.rend(), 0);
    return reversed;
  }
  const bool isValid = rank.value_or(written->size()) == written->size() && distinctAxes(*written, written->size()) &&
                       std::ranges::all_of(*written, [](int64_t axis) { return axis >= 0; });
  return isValid ? std::optional(*written) : std::nullopt;
}

std::optional<Ints> transposePermutation(const Node& node) { return transposeOrder(node, node.input(0)->rank()); }

std::optional<Dims> transposeSizes(const Operands& operands) {
  const std::optional<Ints> order = transposePermutation(operands.node());
  if (!order) return std::nullopt;
  const Dims from = operands.shape(0).value_or(Dims(order->size(), Dim::unknown()));
  Dims sizes;
  sizes.reserve(from.size());
  for (const int64_t axis : *order) sizes.push_back(from[static_cast<size_t>(axis)]);
  return sizes;
}

void evaluateTranspose(EvalContext& context) {
  const std::optional<Ints> order = transposeOrder(context.node(), context.input(0).rank());
  if (!order) decline("perm is not a permutation of the operand's axes");
  context.setOutput(0, permuteAxes(context.input(0), *order));
}

TensorRef transposeRecipe(const Node& node) {
  const std::optional<Ints> order = transposePermutation(node);
  return order && node.input(0)->constant() ? transposedTensor(node.input(0)->tensor, *order) : nullptr;
}

std::optional<Dims> concatSizes(const Operands& operands) {
  std::optional<Dims> sizes;
  std::optional<size_t> axis;
  Dim total = 0;
  for (size_t index = 0; index < operands.node().inputs().size(); ++index) {
    const std::optional<Dims> part = operands.shape(index);
    if (!part) {
      total = Dim::unknown();
      continue;
    }
    if (!sizes) sizes = part;
    axis = checkedAxis(operands.node().intAttribute("axis", 0), part->size());
    if (!axis || part->size() != sizes->size()) return std::nullopt;
    total = total + (*part)[*axis];
    for (size_t other = 0; other < part->size(); ++other) {
      if (other == *axis) continue;
      // ONNX Runtime accepts an empty operand whose other sizes do not fit.
      if (provablyDifferent((*sizes)[other], (*part)[other])) return Dims(part->size(), Dim::unknown());
      (*sizes)[other] = moreTelling((*sizes)[other], (*part)[other]);
    }
  }
  if (sizes && axis) (*sizes)[*axis] = total;
  return sizes;
}

void requireEqualOtherAxes(InferContext& context) {
  const Dims* first = context.shape(0);
  const auto joined = first ? checkedAxis(context.node().intAttribute("axis", 0), first->size()) : std::nullopt;
  for (size_t index = 1; joined && index < context.node().inputs().size(); ++index) {
    const Dims* part = context.shape(index);
    if (!part || part->size() != first->size()) continue;
    for (size_t axis = 0; axis < first->size(); ++axis) {
      if (axis != *joined) context.requireEqual((*first)[axis], (*part)[axis]);
    }
  }
}

void inferConcat(InferContext& context) {
  requireEqualOtherAxes(context);
  ElementType type = ElementType::Undefined;
  for (size_t index = 0; index < context.node().inputs().size() && type == ElementType::Undefined; ++index) {
    type = context.element(index);
  }
  context.setTensor(0, type, concatSizes(Operands(context.node())));
  moveContents(context, kAllOperands);
}

void evaluateConcat(EvalContext& context) {
  reserveSizes(context, concatSizes(Operands(context)));
  std::vector<const Array*> parts;
  for (size_t index = 0; index < context.node().inputs().size(); ++index) parts.push_back(&context.input(index));
  std::optional<Array> joined = joinAlongAxis(parts, requireAxis(context.node(), 0, parts[0]->rank()));
  if (!joined) decline("its operands do not fit together");
  context.setOutput(0, std::move(*joined));
}

TensorRef concatRecipe(const Node& node) {
  std::vector<TensorRef> parts;
  for (const Value* part : node.inputs()) {
    if (!part || !part->constant() || part->element() != node.input(0)->element()) return nullptr;
    parts.push_back(part->tensor);
  }
  const std::optional<Dims> sizes = concatSizes(Operands(node));
  const auto axis =
      sizes && toNumbers(*sizes) ? checkedAxis(node.intAttribute("axis", 0), sizes->size()) : std::nullopt;
  return axis ? concatenatedTensor(parts, *axis) : nullptr;
}

std::optional<Dims> tileSizes(const Operands& operands) {
  std::optional<Dims> sizes = operands.shape(0);
  const std::optional<Dims> repeats = operands.entries(1);
  if (!sizes && !repeats) return std::nullopt;
  if (!sizes || !repeats) return Dims(sizes ? sizes->size() : repeats->size(), Dim::unknown());
  if (sizes->size() != repeats->size()) return std::nullopt;
  for (size_t axis = 0; axis < sizes->size(); ++axis) (*sizes)[axis] = (*sizes)[axis] * (*repeats)[axis];
  return sizes;
}

void evaluateTile(EvalContext& context) {
  const Array& data = context.input(0);
  Ints dims = reserveSizes(context, tileSizes(Operands(context)));
  if (checkedCount(dims) == 0) return context.setOutput(0, Array(data.type(), std::move(dims)));
  const Ints strides = rowMajorStrides(data.dims());
  Ints pairedDims;
  Ints pairedStrides;
  for (size_t axis = 0; axis < dims.size(); ++axis) {
    pairedDims.insert(pairedDims.end(), {dims[axis] / data.dims()[axis], data.dims()[axis]});
    pairedStrides.insert(pairedStrides.end(), {0, strides[axis]});
  }
  context.setOutput(0, stridedCopy(data, std::move(pairedDims), std::move(pairedStrides)).reshaped(std::move(dims)));
}

std::optional<Dims> expandSizes(const Operands& operands) {
  const std::optional<Dims> from = operands.shape(0);
  const std::optional<Dims> target = operands.entries(1);
  return from && target ? std::optional(broadcastShapes(*from, *target)) : std::nullopt;
}

void evaluateExpand(EvalContext& context) {
  const Array& data = context.input(0);
  const Ints dims = reserveSizes(context, expandSizes(Operands(context)));
  if (broadcastDims(data.dims(), context.input(1).toInts()) != dims) decline("its operand does not broadcast");
  context.setOutput(0, broadcastArray(data, dims));
}

std::optional<Dims> blockMoveSizes(const Operands& operands, bool toSpace) {
  const Dims from = operands.shape(0).value_or(Dims(4, Dim::unknown()));
  const Dim block = operands.node().intAttribute("blocksize", 0);
  if (from.size() != 4 || block.number() < 1) return std::nullopt;
  if (toSpace) return Dims{from[0], floorDivide(from[1], block * block), from[2] * block, from[3] * block};
  return Dims{from[0], from[1] * block * block, floorDivide(from[2], block), floorDivide(from[3], block)};
}

std::optional<Dims> depthToSpaceSizes(const Operands& operands) { return blockMoveSizes(operands, true); }
std::optional<Dims> spaceToDepthSizes(const Operands& operands) { return blockMoveSizes(operands, false); }

/// Both directions transpose six axes: batch, channel, row, column, and the row and column within a block.
void evaluateBlockMove(EvalContext& context, bool toSpace) {
  const Array& data = context.input(0);
  Ints dims = reserveSizes(context, blockMoveSizes(Operands(context), toSpace));
  if (checkedCount(dims) != checkedCount(data.dims())) decline("blocksize does not divide the operand");
  const std::string_view mode = context.node().stringAttribute("mode", "DCR");
  if (mode != "DCR" && mode != "CRD") decline("mode ", quote(mode), " is unknown");
  const int64_t block = context.node().intAttribute("blocksize", 0);
  const bool blockFirst = mode == "DCR";
  const Ints& from = data.dims();
  Array moved;
  if (!toSpace) {
    moved = permuteAxes(data.reshaped({from[0], from[1], dims[2], block, dims[3], block}),
                        blockFirst ? Ints{0, 3, 5, 1, 2, 4} : Ints{0, 1, 3, 5, 2, 4});
  } else if (blockFirst) {
    moved = permuteAxes(data.reshaped({from[0], block, block, dims[1], from[2], from[3]}), Ints{0, 3, 4, 1, 5, 2});
  } else {
    moved = permuteAxes(data.reshaped({from[0], dims[1], block, block, from[2], from[3]}), Ints{0, 1, 4, 2, 5, 3});
  }
  context.setOutput(0, std::move(moved).reshaped(std::move(dims)));
}

void evaluateTrilu(EvalContext& context) {
  const Array& data = context.input(0);
  const Operands operands(context);
  const Dim diagonal = operands.has(1) ? operands.entry(1) : Dim(0);
  if (data.rank() < 2 || !diagonal.isNumber()) decline("it needs matrices and a scalar k");
  const bool upper = context.node().intAttribute("upper", 1) != 0;
  Array result(data.type(), data.dims());
  for (StrideWalker walk(data.dims(), {}); !walk.done(); walk.next()) {
    const int64_t offset = walk.position().back() - walk.position()[data.rank() - 2];
    if (upper ? offset >= diagonal.number() : offset <= diagonal.number()) {
      copyElements(result, walk.index(), data, walk.index());
    }
  }
  context.setOutput(0, std::move(result));
}

void evaluateReverseSequence(EvalContext& context) {
  const Array& data = context.input(0);
  const int64_t timeAxis = context.node().intAttribute("time_axis", 0);
  const size_t time = timeAxis == 1 ? 1 : 0;
  const size_t batch = 1 - time;
  const Ints lengths = context.input(1).toInts();
  const bool isValid = data.rank() >= 2 && std::cmp_equal(time, timeAxis) &&
                       std::cmp_equal(batch, context.node().intAttribute("batch_axis", 1)) &&
                       std::cmp_equal(lengths.size(), data.dims()[batch]) &&
                       std::ranges::all_of(lengths, [&](int64_t n) { return n >= 0 && n <= data.dims()[time]; });
  if (!isValid) decline("its axes or lengths do not fit the operand");
  const int64_t stride = rowMajorStrides(data.dims())[time];
  Array result(data.type(), data.dims());
  for (StrideWalker walk(data.dims(), {}); !walk.done(); walk.next()) {
    const int64_t length = lengths[static_cast<size_t>(walk.position()[batch])];
    const int64_t step = walk.position()[time];
    const int64_t shift = step < length ? length - 1 - (2 * step) : 0;
    copyElements(result, walk.index(), data, walk.index() + static_cast<size_t>(shift * stride));
  }
  context.setOutput(0, std::move(result));
}

constexpr std::array kMovementOps{
    OpDef{.name = "Transpose",
          .traits = kPure | kMovesData,
          .infer = inferMoved<transposeSizes>,
          .evaluate = evaluateTranspose,
          .recipe = transposeRecipe,
          .permutation = transposePermutation},
    OpDef{.name = "Concat",
          .traits = kPure | kMovesData,
          .infer = inferConcat,
          .evaluate = evaluateConcat,
          .recipe = concatRecipe,
          .copiesOperand = concatCopies,
          .clash = clash::inConcatenation},
    OpDef{.name = "Tile",
          .traits = kPure | kMovesData,
          .infer = inferMoved<tileSizes>,
          .evaluate = evaluateTile,
          .copiesOperand = tileCopies,
          .clash = clash::inEntriesForAxes},
    OpDef{.name = "Expand",
          .traits = kPure | kMovesData,
          .infer = inferMoved<expandSizes>,
          .evaluate = evaluateExpand,
          .copiesOperand = expandCopies,
          .clash = clash::inExpand},
    OpDef{.name = "DepthToSpace",
          .traits = kPure | kMovesData,
          .infer = inferMoved<depthToSpaceSizes>,
          .evaluate = [](EvalContext& context) { evaluateBlockMove(context, true); },
          .clash = clash::inCount},
    OpDef{.name = "SpaceToDepth",
          .traits = kPure | kMovesData,
          .infer = inferMoved<spaceToDepthSizes>,
          .evaluate = [](EvalContext& context) { evaluateBlockMove(context, false); },
          .clash = clash::inCount},
    OpDef{.name = "Trilu",
          .traits = kPure | kMovesData,
          .infer = inferMoved<sizesOfFirstOperand>,
          .evaluate = evaluateTrilu},
    OpDef{.name = "ReverseSequence",
          .traits = kPure | kMovesData,
          .infer = inferMoved<sizesOfFirstOperand>,
          .evaluate = evaluateReverseSequence},
};

}  // namespace

OpDefs movementOps() { return kMovementOps; }

}  // namespace netlathe::onnx
