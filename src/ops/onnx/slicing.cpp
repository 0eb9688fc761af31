// Operators that cut axes or extend them.

#include <algorithm>
#include <array>
#include <limits>
#include <numeric>
#include <utility>

#include "base/limits.h"
#include "base/sort.h"
#include "kernels/movement.h"
#include "ops/onnx/accessors.h"
#include "ops/onnx/clashes.h"
#include "ops/onnx/copies.h"
#include "ops/onnx/families.h"
#include "ops/onnx/operands.h"
#include "symbolic/symbol_table.h"
#include "tensor/recipes.h"

namespace netlathe::onnx {
namespace {

/// The axes that `written` lists, or the first `count` if the list is absent. There must be `count` of them.
std::optional<std::vector<size_t>> axesOrLeading(std::optional<Ints> written, size_t count, size_t rank) {
  if (!written) return std::nullopt;
  if (written->empty()) {
    written->resize(count);
    std::iota(written->begin(), written->end(), 0);
  }
  return written->size() == count ? distinctAxes(*written, rank) : std::nullopt;
}

std::optional<std::vector<AxisSlice>> slicesOf(const Operands& operands) {
  const std::optional<Dims> sizes = operands.shape(0);
  const std::optional<Dims> starts = operands.argument("starts", 1);
  const std::optional<Dims> ends = operands.argument("ends", 2);
  if (!sizes || !starts || !ends || starts->size() != ends->size()) return std::nullopt;
  const auto axes = axesOrLeading(operands.numbers("axes", 3), starts->size(), sizes->size());
  const std::optional<Ints> steps = operands.has(4) ? operands.numbers("steps", 4) : Ints(starts->size(), 1);
  if (!axes || !steps || steps->size() != starts->size() || std::ranges::count(*steps, 0) > 0) return std::nullopt;
  std::vector<AxisSlice> slices;
  for (size_t at = 0; at < axes->size(); ++at)
    slices.push_back({(*axes)[at], (*starts)[at], (*ends)[at], (*steps)[at]});
  sortStably(slices, {}, &AxisSlice::axis);
  return slices;
}

/// An index that may count from the end of an axis of `size`, clamped from `low` to `high`.
Dim clampedPosition(Dim index, Dim size, Dim low, Dim high) {
  const Interval bounds = index.bounds();
  const int64_t largest = size.asNumber().value_or(kSizeBounds.max);
  if (bounds.min >= largest) return high;
  if (bounds.max < -largest) return minimum(low, high);
  if (bounds.min >= 0) return minimum(index, high);
  if (bounds.max < 0) return minimum(maximum(index + size, low), high);
  if (index.isUnknown() || index.dependsOnData()) return Dim::unknown();
  const Dim isNegative = minimum(maximum(-index, 0), 1);
  return minimum(maximum(index + (isNegative * size), low), high);
}

void inferSlice(InferContext& context) {
  const Operands operands(context.node());
  std::optional<Dims> sizes = operands.shape(0);
  if (!sizes) return context.setTensor(0, context.element(0));
  const auto somePartOf = [&](Dim size) { return context.dataSize({0, size.bounds().max}); };
  if (const auto slices = slicesOf(operands)) {
    for (const AxisSlice& slice : *slices) {
      Dim& size = (*sizes)[slice.axis];
      const Dim count = sliceSpan(slice, size).count;
      size = count.isUnknown() ? somePartOf(size) : count;
    }
  } else {
    for (Dim& size : *sizes) size = somePartOf(size);
  }
  context.setTensor(0, context.element(0), std::move(sizes));
  moveContents(context, kFirstOperand);
}

void evaluateSlice(EvalContext& context) {
  const auto slices = slicesOf(Operands(context));
  if (!slices) decline("its starts, ends, axes or steps are invalid");
  std::optional<Array> result;
  for (const AxisSlice& slice : *slices) {
    const Array& data = result ? *result : context.input(0);
    const SliceSpan span = sliceSpan(slice, data.dims()[slice.axis]);
    if (!span.first.isNumber() || !span.count.isNumber())
      decline("runtimes differ on a negative step toward a huge end");
    result = sliceAxis(data, slice.axis, span.first.number(), span.count.number(), slice.step);
  }
  context.setDatum(0, result ? Datum::tensor(std::move(*result)) : *context.datum(0));
}

TensorRef sliceRecipe(const Node& node) {
  const auto slices = slicedAxes(node);
  if (!slices || !node.input(0)->constant()) return nullptr;
  TensorRef result = node.input(0)->tensor;
  for (const AxisSlice& slice : *slices) {
    const SliceSpan span = sliceSpan(slice, result->dims[slice.axis]);
    if (slice.step != 1 || !span.first.isNumber() || !span.count.isNumber()) return nullptr;
    result = slicedTensor(result, slice.axis, span.first.number(), span.first.number() + span.count.number());
    if (!result) return nullptr;
  }
  return result;
}

/// The length of each result of a Split along an axis of `size`.
Dims splitLengths(const Operands& operands, Dim size) {
  const size_t count = operands.node().outputs().size();
  std::optional<Dims> lengths = operands.argument("split", 1);
  if (lengths && lengths->size() == count) return std::move(*lengths);
  const bool isEven = lengths && lengths->empty() &&
                      std::cmp_equal(operands.node().intAttribute("num_outputs", static_cast<int64_t>(count)), count);
  if (!isEven) return Dims(count, Dim::unknown());  // NOLINT(*-braced-init-list)
  if (!operands.node().attribute("num_outputs"))
    return Dims(count, floorDivide(size, count));  // NOLINT(*-braced-init-list)
  Dims even(count, ceilDivide(size, count));
  even.back() = size - (even.front() * (count - 1));
  return even;
}

void inferSplit(InferContext& context) {
  const Node& node = context.node();
  std::optional<Dims> sizes = context.input(0)->type.shape;
  const auto axis = sizes ? checkedAxis(node.intAttribute("axis", 0), sizes->size()) : std::nullopt;
  if (!sizes || !axis) {
    for (size_t output = 0; output < node.outputs().size(); ++output) context.setTensor(output, context.element(0));
    return;
  }
  const Dims lengths = splitLengths(Operands(node), (*sizes)[*axis]);
  for (size_t output = 0; output < lengths.size(); ++output) {
    (*sizes)[*axis] = lengths[output];
    context.setTensor(output, context.element(0), sizes);
  }
  moveContents(context, kFirstOperand);
}

void evaluateSplit(EvalContext& context) {
  const Array& data = context.input(0);
  const size_t axis = requireAxis(context.node(), 0, data.rank());
  const int64_t size = data.dims()[axis];
  const Dims lengths = splitLengths(Operands(context), size);
  if (!dividesInto(size, lengths)) decline("its parts do not add up to the axis");
  int64_t first = 0;
  for (size_t output = 0; output < lengths.size(); ++output) {
    context.setOutput(output, sliceAxis(data, axis, first, lengths[output].number()));
    first += lengths[output].number();
  }
}

std::optional<Dims> padsOf(const Operands& operands) {
  const std::optional<Dims> sizes = operands.shape(0);
  const std::optional<Dims> written = operands.argument("pads", 1);
  if (!sizes || !written || written->size() % 2 != 0) return std::nullopt;
  const size_t rank = sizes->size();
  const size_t count = written->size() / 2;
  const auto axes = axesOrLeading(operands.numbers("axes", 3), count, rank);
  if (!axes || (!operands.has(3) && count != rank)) return std::nullopt;
  Dims pads(2 * rank, 0);
  for (size_t at = 0; at < count; ++at) {
    pads[(*axes)[at]] = (*written)[at];
    pads[rank + (*axes)[at]] = (*written)[count + at];
  }
  return pads;
}

std::optional<Dims> padSizes(const Operands& operands) {
  std::optional<Dims> sizes = operands.shape(0);
  if (!sizes) return std::nullopt;
  const size_t rank = sizes->size();
  const Dims pads = padsOf(operands).value_or(Dims(2 * rank, Dim::unknown()));
  for (size_t axis = 0; axis < rank; ++axis) (*sizes)[axis] = (*sizes)[axis] + pads[axis] + pads[rank + axis];
  return sizes;
}

/// The position that a place outside an axis of `size` copies; -1 for the fill value.
int64_t paddedSource(std::string_view mode, int64_t place, int64_t size) {
  if (mode == "constant") return -1;
  if (size > 0 && mode == "edge") return std::clamp<int64_t>(place, 0, size - 1);
  if (size > 0 && mode == "wrap") return ((place % size) + size) % size;
  const int64_t mirrored = place < 0 ? -place : (2 * (size - 1)) - place;
  if (mode != "reflect" || mirrored < 0 || mirrored >= size) decline("mode ", quote(mode), " cannot pad that far");
  return mirrored;
}

/// Gives `data` the sizes `dims`, with `before` new places at the start of each axis.
Array resizeAxes(Array data, const Ints& dims, const Ints& before, std::string_view mode, const Array* fill) {
  if (checkedCount(dims) == 0) return {data.type(), dims};
  // Axes shrink before others grow, so that no step is larger than both ends.
  for (const bool growing : {false, true}) {
    for (size_t axis = 0; axis < dims.size(); ++axis) {
      const int64_t size = data.dims()[axis];
      if (growing ? dims[axis] == size : dims[axis] > size) continue;
      if (dims[axis] == size && before[axis] == 0) continue;
      const bool crops = before[axis] < 0 || dims[axis] - before[axis] < size;
      Ints positions(static_cast<size_t>(dims[axis]));
      int64_t place = -before[axis];
      for (int64_t& position : positions) {
        const bool isInside = place >= 0 && place < size;
        if (!isInside && crops && mode != "constant")
          decline("runtimes differ on padding an axis that is also cropped");
        position = isInside ? place : paddedSource(mode, place, size);
        ++place;
      }
      data = takeFromAxis(data, axis, positions, fill);
    }
  }
  return data;
}

void evaluatePad(EvalContext& context) {
  const Array& data = context.input(0);
  const Operands operands(context);
  const Ints dims = reserveSizes(context, padSizes(operands));
  const Ints pads = toNumbers(padsOf(operands).value_or(Dims{})).value_or(Ints{});
  for (size_t at = 0; at < pads.size(); ++at) {
    if (pads[at] < -data.dims()[at % data.rank()] || pads[at] > kMaxElements) decline("it crops more than there is");
  }
  std::optional<Array> fill;
  if (const auto* value = context.node().attributeAs<float>("value")) {
    fill = Array::fromDoubles(data.type(), {}, std::array{static_cast<double>(*value)});
  } else if (const Array* given = context.optionalInput(2)) {
    if (given->count() != 1 || given->type() != data.type()) decline("its fill value is not a scalar of the same type");
    fill = *given;
  }
  const std::string_view mode = context.node().stringAttribute("mode", "constant");
  context.setOutput(0, resizeAxes(data, dims, pads, mode, fill ? &*fill : nullptr));
}

void inferPad(InferContext& context) {
  context.setTensor(0, context.element(0), padSizes(Operands(context.node())));
  // The fill value of an attribute is a number, which the kernel would mistake for a tag.
  if (!context.node().attribute("value")) moveContents(context, kFirstAndThirdOperands);
}

std::optional<Dims> centerCropPadSizes(const Operands& operands) {
  std::optional<Dims> sizes = operands.shape(0);
  if (!sizes) return std::nullopt;
  const Ints written = operands.node().intsAttribute("axes");
  const size_t count = written.empty() ? sizes->size() : written.size();
  const auto axes = axesOrLeading(written, count, sizes->size());
  const Dims target = operands.entries(1).value_or(Dims(count, Dim::unknown()));
  if (!axes || target.size() != count) return std::nullopt;
  for (size_t at = 0; at < count; ++at) (*sizes)[(*axes)[at]] = target[at];
  return sizes;
}

void evaluateCenterCropPad(EvalContext& context) {
  const Array& data = context.input(0);
  const Ints dims = reserveSizes(context, centerCropPadSizes(Operands(context)));
  Ints before;
  for (size_t axis = 0; axis < dims.size(); ++axis) before.push_back((dims[axis] - data.dims()[axis]) / 2);
  context.setOutput(0, resizeAxes(data, dims, before, "constant", nullptr));
}

constexpr std::array kSlicingOps{
    OpDef{.name = "Slice",
          .traits = kPure | kMovesData,
          .infer = inferSlice,
          .evaluate = evaluateSlice,
          .recipe = sliceRecipe,
          .copiesOperand = sliceCopies,
          .clash = clash::inSlice},
    OpDef{.name = "Split",
          .traits = kPure | kMovesData,
          .infer = inferSplit,
          .evaluate = evaluateSplit,
          .copiesOperand = splitCopies,
          .clash = clash::inSplit},
    OpDef{.name = "Pad",
          .traits = kPure | kMovesData,
          .infer = inferPad,
          .evaluate = evaluatePad,
          .copiesOperand = padCopies,
          .clash = clash::inPad},
    OpDef{.name = "CenterCropPad",
          .traits = kPure | kMovesData,
          .infer = inferMoved<centerCropPadSizes>,
          .evaluate = evaluateCenterCropPad},
};

}  // namespace

std::optional<std::vector<AxisSlice>> slicedAxes(const Node& node) { return slicesOf(Operands(node)); }

SliceSpan sliceSpan(const AxisSlice& slice, Dim size) {
  const int64_t stride = std::abs(std::clamp(slice.step, -kMaxElements, kMaxElements));
  if (slice.step > 0) {
    const Dim first = clampedPosition(slice.start, size, 0, size);
    const Dim end = clampedPosition(slice.end, size, 0, size);
    return {first, ceilDivide(maximum(end - first, 0), stride)};
  }
  const Dim first = clampedPosition(slice.start, size, 0, size - 1);
  // ONNX takes nothing up to these two ends, and ONNX Runtime everything.
  if (slice.end == Dim(std::numeric_limits<int64_t>::max()) || slice.end == Dim(std::numeric_limits<int32_t>::max())) {
    return {first, Dim::unknown()};
  }
  const Dim end = clampedPosition(slice.end, size, -1, size - 1);
  return {first, ceilDivide(maximum(first - end, 0), stride)};
}

std::optional<Dims> padAmounts(const Node& node) { return padsOf(Operands(node)); }

OpDefs slicingOps() { return kSlicingOps; }

}  // namespace netlathe::onnx
