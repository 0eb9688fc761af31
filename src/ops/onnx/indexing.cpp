// Operators that read or write the elements that a tensor of indices names.

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "kernels/cast.h"
#include "kernels/movement.h"
#include "kernels/strides.h"
#include "ops/onnx/clashes.h"
#include "ops/onnx/families.h"
#include "ops/onnx/operands.h"

namespace netlathe::onnx {
namespace {

int64_t positionOfIndex(int64_t index, int64_t size) {
  if (index < -size || index >= size) decline("index ", index, " is out of range for size ", size);
  return index < 0 ? index + size : index;
}

std::optional<Dims> gatherSizes(const Operands& operands) {
  std::optional<Dims> sizes = operands.shape(0);
  const std::optional<Dims> indices = operands.shape(1);
  const auto axis = sizes ? checkedAxis(operands.node().intAttribute("axis", 0), sizes->size()) : std::nullopt;
  if (!sizes || !axis || !indices) return std::nullopt;
  sizes->insert(sizes->erase(sizes->begin() + static_cast<ptrdiff_t>(*axis)), indices->begin(), indices->end());
  return sizes;
}

void evaluateGather(EvalContext& context) {
  const Array& data = context.input(0);
  Ints dims = reserveSizes(context, gatherSizes(Operands(context)));
  const size_t axis = requireAxis(context.node(), 0, data.rank());
  Ints positions = context.input(1).toInts();
  for (int64_t& position : positions) position = positionOfIndex(position, data.dims()[axis]);
  context.setOutput(0, takeFromAxis(data, axis, positions).reshaped(std::move(dims)));
}

/// Where in operand 0 each index of GatherElements or ScatterElements points.
Ints elementOffsets(const EvalContext& context) {
  const Array& data = context.input(0);
  const Array& indices = context.input(1);
  const size_t axis = requireAxis(context.node(), 0, data.rank());
  if (indices.rank() != data.rank()) decline("its indices differ from its data in rank");
  for (size_t other = 0; other < data.rank(); ++other) {
    if (other != axis && indices.dims()[other] > data.dims()[other]) decline("its indices are larger than its data");
  }
  Ints strides = rowMajorStrides(data.dims());
  const int64_t stride = std::exchange(strides[axis], 0);
  Ints offsets = indices.toInts();
  for (StrideWalker walk(indices.dims(), {strides}); !walk.done(); walk.next()) {
    int64_t& offset = offsets[walk.index()];
    offset = static_cast<int64_t>(walk.offset()) + (positionOfIndex(offset, data.dims()[axis]) * stride);
  }
  return offsets;
}

std::optional<Dims> gatherElementsSizes(const Operands& operands) { return operands.shape(1); }

void evaluateGatherElements(EvalContext& context) {
  context.setOutput(0, takeRuns(context.input(0), elementOffsets(context), context.input(1).dims()));
}

/// Of the result of GatherND, and of the updates of ScatterND.
std::optional<Dims> indexedBlockSizes(const Operands& operands) {
  const std::optional<Dims> data = operands.shape(0);
  std::optional<Dims> sizes = operands.shape(1);
  if (!data || !sizes || sizes->empty() || !sizes->back().isNumber()) return std::nullopt;
  const int64_t batch = operands.node().intAttribute("batch_dims", 0);
  const int64_t depth = sizes->back().number();
  sizes->pop_back();
  if (batch < 0 || std::cmp_greater(batch, sizes->size()) || depth > std::ssize(*data) - batch) return std::nullopt;
  sizes->insert(sizes->end(), data->begin() + static_cast<ptrdiff_t>(batch + depth), data->end());
  return sizes;
}

/// Where in operand 0 each tuple of GatherND or ScatterND points, once `indexedBlockSizes` has accepted them.
Ints tupleOffsets(const EvalContext& context) {
  const Array& data = context.input(0);
  const Array& indices = context.input(1);
  const auto batch = static_cast<size_t>(context.node().intAttribute("batch_dims", 0));
  const auto depth = static_cast<size_t>(indices.dims().back());
  if (depth == 0) decline("its index tuples are empty");
  const Ints strides = rowMajorStrides(data.dims());
  Ints batchStrides(indices.rank() - 1, 0);
  for (size_t axis = 0; axis < batch; ++axis) {
    if (indices.dims()[axis] != data.dims()[axis]) decline("its operands differ in their batch sizes");
    batchStrides[axis] = strides[axis];
  }
  const Ints tuples = indices.toInts();
  Ints offsets;
  for (StrideWalker walk({indices.dims().begin(), indices.dims().end() - 1}, {batchStrides}); !walk.done();
       walk.next()) {
    auto offset = static_cast<int64_t>(walk.offset());
    for (size_t at = 0; at < depth; ++at) {
      offset += positionOfIndex(tuples[(walk.index() * depth) + at], data.dims()[batch + at]) * strides[batch + at];
    }
    offsets.push_back(offset);
  }
  return offsets;
}

void evaluateGatherND(EvalContext& context) {
  Ints dims = reserveSizes(context, indexedBlockSizes(Operands(context)));
  context.setOutput(0, takeRuns(context.input(0), tupleOffsets(context), std::move(dims)));
}

/// Writes the equal runs that `updates` consists of to `starts`.
Array overwriteRuns(Array data, const Array& updates, const Ints& starts) {
  if (updates.type() != data.type()) decline("its updates differ from its data in type");
  if (updates.count() == 0) return data;
  const size_t length = updates.count() / starts.size();
  for (size_t run = 0; run < starts.size(); ++run) {
    copyElements(data, static_cast<size_t>(starts[run]), updates, run * length, length);
  }
  if (takeRuns(data, starts, updates.dims()) != updates) decline("it writes different values to one place");
  return data;
}

int64_t reduceScattered(std::string_view reduction, int64_t a, int64_t b, ElementType type) {
  const auto left = static_cast<uint64_t>(a);
  const auto right = static_cast<uint64_t>(b);
  if (reduction == "add") return static_cast<int64_t>(left + right);
  if (reduction == "mul") return static_cast<int64_t>(left * right);
  const bool isLess = type == ElementType::Uint64 ? left < right : a < b;
  return isLess == (reduction == "min") ? a : b;
}

double reduceScattered(std::string_view reduction, double a, double b, ElementType type) {
  if (reduction == "add") return roundTo(type, a + b);
  if (reduction == "mul") return roundTo(type, a * b);
  if (std::isnan(a) || std::isnan(b)) decline("runtimes differ on the order of NaN");
  return reduction == "min" ? std::min(a, b) : std::max(a, b);
}

template <typename T>
std::vector<T> reduceRuns(std::vector<T> data, const std::vector<T>& updates, const Ints& starts,
                          std::string_view reduction, ElementType type) {
  for (size_t at = 0; at < updates.size(); ++at) {
    const size_t length = updates.size() / starts.size();
    T& target = data[static_cast<size_t>(starts[at / length]) + (at % length)];
    target = reduceScattered(reduction, target, updates[at], type);
  }
  return data;
}

void scatterRuns(EvalContext& context, const Ints& starts) {
  const Array& data = context.input(0);
  const Array& updates = context.input(2);
  const ElementType type = data.type();
  const std::string_view reduction = context.node().stringAttribute("reduction", "none");
  if (reduction == "none") return context.setOutput(0, overwriteRuns(data, updates, starts));
  const bool isKnown = reduction == "add" || reduction == "mul" || reduction == "min" || reduction == "max";
  if (!isKnown || !isReal(type)) decline("reduction ", quote(reduction), " is not defined for ", elementName(type));
  if (isFloat(type)) {
    const auto values = reduceRuns(data.toDoubles(), updates.toDoubles(), starts, reduction, type);
    context.setOutput(0, Array::fromDoubles(type, data.dims(), values));
  } else {
    const Ints values = reduceRuns(data.toInts(), updates.toInts(), starts, reduction, type);
    context.setOutput(0, Array::fromInts(type, data.dims(), values));
  }
}

void inferScatter(InferContext& context) {
  context.setTensor(0, context.element(0), context.input(0)->type.shape);
  if (context.node().stringAttribute("reduction", "none") == "none") moveContents(context, kFirstAndThirdOperands);
}

void evaluateScatterElements(EvalContext& context) {
  if (context.input(1).dims() != context.input(2).dims()) decline("its updates differ from its indices in size");
  scatterRuns(context, elementOffsets(context));
}

void evaluateScatterND(EvalContext& context) {
  if (indexedBlockSizes(Operands(context)) != toDims(context.input(2).dims())) decline("its updates do not fit");
  scatterRuns(context, tupleOffsets(context));
}

void evaluateTensorScatter(EvalContext& context) {
  const Array& cache = context.input(0);
  const Array& update = context.input(1);
  const size_t axis = requireAxis(context.node(), -2, cache.rank());
  Ints expected = update.dims();
  if (axis < expected.size()) expected[axis] = cache.dims()[axis];
  if (axis == 0 || expected != cache.dims() || update.dims()[axis] > expected[axis]) decline("its update does not fit");
  if (update.count() == 0) return context.setDatum(0, *context.datum(0));
  const auto batches = static_cast<size_t>(cache.dims()[0]);
  const Ints firsts = context.datum(2) ? context.input(2).toInts() : Ints(batches, 0);
  if (firsts.size() != batches) decline("it needs one write index for each batch");
  const std::string_view mode = context.node().stringAttribute("mode", "linear");
  const AxisBlocks blocks = blocksAround(cache, axis);
  const int64_t size = cache.dims()[axis];
  const int64_t length = update.dims()[axis];
  Ints starts;
  for (size_t outer = 0; outer < blocks.outer; ++outer) {
    const int64_t first = firsts[outer / (blocks.outer / batches)];
    if (first < 0 || (mode != "circular" && first > size - length)) decline("it writes outside the cache");
    for (int64_t step = 0; step < length; ++step) {
      const auto row = (outer * blocks.size) + static_cast<size_t>(((first % size) + step) % size);
      starts.push_back(static_cast<int64_t>(row * blocks.inner));
    }
  }
  context.setOutput(0, overwriteRuns(cache, update, starts));
}

Dim oneHotDepth(double depth) {
  return depth >= 1 && fitsInteger(ElementType::Int32, depth) ? Dim(static_cast<int64_t>(depth)) : Dim::unknown();
}

std::optional<Dims> oneHotSizes(const Operands& operands, Dim depth) {
  std::optional<Dims> sizes = operands.shape(0);
  const auto axis = sizes ? checkedAxis(operands.node().intAttribute("axis", -1), sizes->size() + 1) : std::nullopt;
  if (!sizes || !axis) return std::nullopt;
  sizes->insert(sizes->begin() + static_cast<ptrdiff_t>(*axis), depth);
  return sizes;
}

void inferOneHot(InferContext& context) {
  const Operands operands(context.node());
  const std::optional<double> depth = context.input(1)->scalar();
  context.setTensor(0, context.element(2), oneHotSizes(operands, depth ? oneHotDepth(*depth) : operands.entry(1)));
}

void evaluateOneHot(EvalContext& context) {
  const Array& values = context.input(2);
  if (context.input(1).count() != 1 || values.count() != 2) decline("it needs one depth and two values");
  const Dim depth = oneHotDepth(context.input(1).toDoubles()[0]);
  Array result = filledArray(values, reserveSizes(context, oneHotSizes(Operands(context), depth)));
  const AxisBlocks blocks = blocksAround(result, requireAxis(context.node(), -1, result.rank()));
  const std::vector<double> indices = context.input(0).toDoubles();
  for (size_t at = 0; at < indices.size(); ++at) {
    if (indices[at] != std::trunc(indices[at])) decline("runtimes differ on an index that is not whole");
    if (indices[at] < 0 && context.node().version() < 11) decline("runtimes differ on a negative index");
    const double position = indices[at] < 0 ? indices[at] + static_cast<double>(blocks.size) : indices[at];
    if (position < 0 || position >= static_cast<double>(blocks.size)) continue;
    const size_t row = (at / blocks.inner * blocks.size) + static_cast<size_t>(position);
    copyElements(result, (row * blocks.inner) + (at % blocks.inner), values, 1);
  }
  context.setOutput(0, std::move(result));
}

// A scatter with a reduction computes, so it cannot claim to move data alone.
constexpr std::array kIndexingOps{
    OpDef{.name = "Gather",
          .traits = kPure | kMovesData,
          .infer = inferMoved<gatherSizes>,
          .evaluate = evaluateGather,
          .clash = clash::inGather},
    OpDef{.name = "GatherElements",
          .traits = kPure | kMovesData,
          .infer = inferMoved<gatherElementsSizes>,
          .evaluate = evaluateGatherElements,
          .clash = clash::inElementIndices},
    OpDef{.name = "GatherND",
          .traits = kPure | kMovesData,
          .infer = inferMoved<indexedBlockSizes>,
          .evaluate = evaluateGatherND},
    OpDef{.name = "Scatter", .traits = kPure | kMovesData, .infer = inferScatter, .evaluate = evaluateScatterElements},
    OpDef{.name = "ScatterElements",
          .traits = kPure,
          .infer = inferScatter,
          .evaluate = evaluateScatterElements,
          .clash = clash::inElementIndices},
    OpDef{.name = "ScatterND", .traits = kPure, .infer = inferScatter, .evaluate = evaluateScatterND},
    OpDef{.name = "TensorScatter",
          .traits = kPure | kMovesData,
          .infer = inferMoved<sizesOfFirstOperand, 0b11>,
          .evaluate = evaluateTensorScatter},
    OpDef{.name = "OneHot",
          .traits = kPure | kMovesData | kSteps,
          .infer = inferOneHot,
          .evaluate = evaluateOneHot,
          .clash = clash::inNewAxis},
};

}  // namespace

OpDefs indexingOps() { return kIndexingOps; }

}  // namespace netlathe::onnx
