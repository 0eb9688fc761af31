// Operators that choose elements by their values, so that data decides sizes.

#include <algorithm>
#include <array>
#include <map>
#include <numeric>
#include <utility>

#include "base/sort.h"
#include "kernels/cast.h"
#include "kernels/movement.h"
#include "kernels/ordering.h"
#include "kernels/strides.h"
#include "ops/onnx/clashes.h"
#include "ops/onnx/families.h"
#include "ops/onnx/operands.h"

namespace netlathe::onnx {
namespace {

Dim elementCountOf(const Dims* sizes) { return sizes ? product(*sizes) : Dim::unknown(); }

Array indexList(const Ints& values) { return Array::fromInts(ElementType::Int64, {std::ssize(values)}, values); }

Ints requireOrderingKeys(const Array& array) {
  std::optional<Ints> keys = orderingKeys(array);
  if (!keys) decline("its elements have no order");
  return std::move(*keys);
}

void inferNonZero(InferContext& context) {
  const Dims* sizes = context.shape(0);
  // For a scalar, ONNX gives no row and ONNX Runtime one.
  const Dim rows = sizes && !sizes->empty() ? Dim(sizes->size()) : Dim::unknown();
  context.setTensor(0, ElementType::Int64, Dims{rows, context.dataSize({0, elementCountOf(sizes).bounds().max})});
}

void evaluateNonZero(EvalContext& context) {
  const Array& data = context.input(0);
  if (data.rank() == 0 || !isReal(data.type())) decline("its operand is a scalar, or not real");
  const Ints isSet = castArray(data, ElementType::Bool).toInts();
  const Ints dims{std::ssize(data.dims()), std::accumulate(isSet.begin(), isSet.end(), int64_t{0})};
  context.reserve(dims);
  Array result(ElementType::Int64, dims);
  size_t column = 0;
  for (StrideWalker walk(data.dims(), {}); !walk.done(); walk.next()) {
    if (isSet[walk.index()] == 0) continue;
    for (size_t axis = 0; axis < data.rank(); ++axis) {
      result.as<int64_t>()[(axis * static_cast<size_t>(dims[1])) + column] = walk.position()[axis];
    }
    ++column;
  }
  context.setOutput(0, std::move(result));
}

/// What Compress and Unique choose from: one axis of the operand, or all of it flattened.
struct ChoiceAxis {
  Dims sizes;
  size_t axis;
};

std::optional<ChoiceAxis> choiceAxis(const Operands& operands) {
  std::optional<Dims> sizes = operands.shape(0);
  const auto* written = operands.node().attributeAs<int64_t>("axis");
  if (!written) return ChoiceAxis{{sizes ? product(*sizes) : Dim::unknown()}, 0};
  const std::optional<size_t> axis = sizes ? checkedAxis(*written, sizes->size()) : std::nullopt;
  return sizes && axis ? std::optional(ChoiceAxis{std::move(*sizes), *axis}) : std::nullopt;
}

std::pair<Array, size_t> operandToChooseFrom(EvalContext& context) {
  const std::optional<ChoiceAxis> choice = choiceAxis(Operands(context));
  if (!choice) decline("its axis is out of range");
  return {context.input(0).reshaped(reserveSizes(context, choice->sizes)), choice->axis};
}

void inferCompress(InferContext& context) {
  std::optional<ChoiceAxis> choice = choiceAxis(Operands(context.node()));
  if (!choice) return context.setTensor(0, context.element(0));
  Dim& size = choice->sizes[choice->axis];
  const std::optional<Ints> condition = context.contents(1) ? toNumbers(*context.contents(1)) : std::nullopt;
  if (condition && provablyAtMost(condition->size(), size)) {
    size = std::ssize(*condition) - std::ranges::count(*condition, 0);
  } else {
    size = context.dataSize({0, std::min(size.bounds().max, elementCountOf(context.shape(1)).bounds().max)});
  }
  context.setTensor(0, context.element(0), std::move(choice->sizes));
  moveContents(context, kFirstOperand);
}

void evaluateCompress(EvalContext& context) {
  const auto [data, axis] = operandToChooseFrom(context);
  const Ints condition = context.input(1).toInts();
  Ints positions;
  for (int64_t position = 0; position < std::ssize(condition); ++position) {
    if (condition[static_cast<size_t>(position)] == 0) continue;
    if (position >= data.dims()[axis]) decline("its condition is longer than the axis");
    positions.push_back(position);
  }
  context.setOutput(0, takeFromAxis(data, axis, positions));
}

void inferUnique(InferContext& context) {
  std::optional<ChoiceAxis> choice = choiceAxis(Operands(context.node()));
  const Dim size = choice ? choice->sizes[choice->axis] : Dim::unknown();
  const Dim count = context.dataSize({0, size.bounds().max});
  if (choice) choice->sizes[choice->axis] = count;
  context.setTensor(0, context.element(0), choice ? std::optional(choice->sizes) : std::nullopt);
  context.setTensor(1, ElementType::Int64, Dims{count});
  context.setTensor(2, ElementType::Int64, Dims{size});
  context.setTensor(3, ElementType::Int64, Dims{count});
}

void evaluateUnique(EvalContext& context) {
  const auto [data, axis] = operandToChooseFrom(context);
  if (data.count() == 0 && data.dims()[axis] != 0) decline("its slices are empty");
  const Array keys = Array::fromInts(ElementType::Int64, data.dims(), requireOrderingKeys(data));
  std::map<Ints, Ints> positionsOfSlice;
  for (int64_t position = 0; position < data.dims()[axis]; ++position) {
    positionsOfSlice[sliceAxis(keys, axis, position, 1).toInts()].push_back(position);
  }
  std::vector<Ints> groups;
  groups.reserve(positionsOfSlice.size());
  for (auto& entry : positionsOfSlice) groups.push_back(std::move(entry.second));
  if (context.node().intAttribute("sorted", 1) == 0) sortStably(groups);
  Ints firsts;
  Ints counts;
  Ints inverse(static_cast<size_t>(data.dims()[axis]));
  for (const Ints& group : groups) {
    for (const int64_t position : group) inverse[static_cast<size_t>(position)] = std::ssize(firsts);
    firsts.push_back(group.front());
    counts.push_back(std::ssize(group));
  }
  context.setOutput(0, takeFromAxis(data, axis, firsts));
  context.setOutput(1, indexList(firsts));
  context.setOutput(2, indexList(inverse));
  context.setOutput(3, indexList(counts));
}

Dim topKCount(const Operands& operands) {
  return operands.has(1) ? operands.entry(1) : Dim(operands.node().intAttribute("k", -1));
}

void inferTopK(InferContext& context) {
  std::optional<Dims> sizes = context.input(0)->type.shape;
  const auto axis = sizes ? checkedAxis(context.node().intAttribute("axis", -1), sizes->size()) : std::nullopt;
  if (sizes && axis) {
    const Dim count = topKCount(Operands(context.node()));
    const bool isVague = count.isUnknown() || (count.dependsOnData() && count.bounds().min < 0);
    (*sizes)[*axis] = isVague ? context.dataSize({0, (*sizes)[*axis].bounds().max}) : count;
  } else {
    sizes.reset();
  }
  context.setTensor(0, context.element(0), sizes);
  context.setTensor(1, ElementType::Int64, sizes);
}

void evaluateTopK(EvalContext& context) {
  const Array& data = context.input(0);
  const size_t axis = requireAxis(context.node(), -1, data.rank());
  Ints dims = data.dims();
  dims[axis] = topKCount(Operands(context)).asNumber().value_or(-1);
  if (dims[axis] < 0 || dims[axis] > data.dims()[axis]) decline("k does not fit the axis");
  if (context.node().intAttribute("sorted", 1) == 0 && dims[axis] > 1) decline("the order of its results is undefined");
  const bool largest = context.node().intAttribute("largest", 1) != 0;
  const Ints keys = requireOrderingKeys(data);
  const AxisBlocks blocks = blocksAround(data, axis);
  const auto count = static_cast<size_t>(dims[axis]);
  Array values(data.type(), dims);
  Array indices(ElementType::Int64, dims);
  // Sorting pairs puts the lower index first among equal keys.
  std::vector<std::pair<int64_t, size_t>> line(blocks.size);
  for (size_t outer = 0; outer < blocks.outer; ++outer) {
    for (size_t inner = 0; inner < blocks.inner; ++inner) {
      const auto offset = [&](size_t size, size_t at) { return (((outer * size) + at) * blocks.inner) + inner; };
      for (size_t at = 0; at < blocks.size; ++at) {
        const int64_t key = keys[offset(blocks.size, at)];
        line[at] = {largest ? -1 - key : key, at};
      }
      sortStably(line);
      for (size_t at = 0; at < count; ++at) {
        copyElements(values, offset(count, at), data, offset(blocks.size, line[at].second));
        indices.as<int64_t>()[offset(count, at)] = static_cast<int64_t>(line[at].second);
      }
    }
  }
  context.setOutput(0, std::move(values));
  context.setOutput(1, std::move(indices));
}

void inferNonMaxSuppression(InferContext& context) {
  const Operands operands(context.node());
  Dim most = Dim::unknown();
  if (const Dims* scores = context.shape(1); scores && scores->size() == 3) {
    const int64_t perClass = operands.has(2) ? std::max<int64_t>(operands.entry(2).bounds().max, 0) : 0;
    most = (*scores)[0] * (*scores)[1] * std::min(perClass, (*scores)[2].bounds().max);
  }
  context.setTensor(0, ElementType::Int64, Dims{context.dataSize({0, most.bounds().max}), 3});
}

/// In f32, as runtimes compute it: the comparison with the threshold may turn on the last bit.
float intersectionOverUnion(std::span<const float> a, std::span<const float> b, bool centered) {
  const auto extent = [centered](std::span<const float> box, size_t axis) -> std::pair<float, float> {
    if (centered) return {box[axis] - (box[axis + 2] / 2), box[axis] + (box[axis + 2] / 2)};
    return std::minmax(box[axis], box[axis + 2]);
  };
  float shared = 1;
  float areaA = 1;
  float areaB = 1;
  for (size_t axis = 0; axis < 2; ++axis) {
    const auto [lowA, highA] = extent(a, axis);
    const auto [lowB, highB] = extent(b, axis);
    shared *= std::max(std::min(highA, highB) - std::max(lowA, lowB), 0.0F);
    areaA *= highA - lowA;
    areaB *= highB - lowB;
  }
  return shared > 0 ? shared / (areaA + areaB - shared) : 0;
}

double scalarOperandOr(const EvalContext& context, size_t index, double fallback) {
  const Array* operand = context.optionalInput(index);
  if (operand && operand->count() != 1) decline("operand ", index, " is not a scalar");
  return operand ? operand->toDoubles()[0] : fallback;
}

void evaluateNonMaxSuppression(EvalContext& context) {
  const Array& boxes = context.input(0);
  const Array& scores = context.input(1);
  const bool fits = boxes.type() == ElementType::Float32 && scores.type() == ElementType::Float32 &&
                    scores.rank() == 3 && boxes.dims() == Ints{scores.dims()[0], scores.dims()[2], 4};
  if (!fits) decline("its boxes and scores do not fit together");
  const double most = scalarOperandOr(context, 2, 0);
  const double overlap = scalarOperandOr(context, 3, 0);
  const double least = scalarOperandOr(context, 4, 0);
  const bool centered = context.node().intAttribute("center_point_box", 0) != 0;
  const Ints keys = requireOrderingKeys(scores);
  const AxisBlocks rows = blocksAround(scores, 2);
  const auto classes = static_cast<size_t>(scores.dims()[1]);
  Ints triples;
  for (size_t row = 0; row < rows.outer; ++row) {
    const auto box = [&](size_t at) { return boxes.as<float>().subspan(((row / classes * rows.size) + at) * 4, 4); };
    std::vector<std::pair<int64_t, size_t>> candidates;
    for (size_t at = 0; at < rows.size; ++at) {
      const size_t offset = (row * rows.size) + at;
      if (!context.datum(4) || scores.as<float>()[offset] > least) candidates.emplace_back(-keys[offset], at);
    }
    sortStably(candidates);
    std::vector<size_t> chosen;
    for (const auto& candidate : candidates) {
      if (static_cast<double>(chosen.size()) >= most) break;
      context.spend(chosen.size());
      const auto suppresses = [&](size_t earlier) {
        return intersectionOverUnion(box(candidate.second), box(earlier), centered) > overlap;
      };
      if (std::ranges::any_of(chosen, suppresses)) continue;
      chosen.push_back(candidate.second);
      for (const size_t part : {row / classes, row % classes, candidate.second})
        triples.push_back(static_cast<int64_t>(part));
    }
  }
  context.setOutput(0, indexList(triples).reshaped({std::ssize(triples) / 3, 3}));
}

constexpr std::array kSelectionOps{
    OpDef{.name = "NonZero", .traits = kPure | kSteps, .infer = inferNonZero, .evaluate = evaluateNonZero},
    OpDef{.name = "Compress", .traits = kPure | kMovesData, .infer = inferCompress, .evaluate = evaluateCompress},
    OpDef{.name = "Unique", .traits = kPure, .infer = inferUnique, .evaluate = evaluateUnique},
    OpDef{.name = "TopK", .traits = kPure, .infer = inferTopK, .evaluate = evaluateTopK, .clash = clash::inTopK},
    OpDef{.name = "NonMaxSuppression",
          .traits = kPure,
          .infer = inferNonMaxSuppression,
          .evaluate = evaluateNonMaxSuppression},
};

}  // namespace

OpDefs selectionOps() { return kSelectionOps; }

}  // namespace netlathe::onnx
