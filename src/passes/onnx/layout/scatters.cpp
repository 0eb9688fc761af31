// ScatterND and GatherND whose indices list a block in order.

#include <algorithm>
#include <array>
#include <optional>
#include <utility>
#include <vector>

#include "ops/onnx/accessors.h"
#include "passes/onnx/build.h"
#include "passes/onnx/match.h"
#include "passes/passes.h"

namespace netlathe {
namespace onnx {
namespace {

/// An index tensor that counts up from `start` along one axis, and is the same along the others.
struct Ramp {
  Dim start;
  /// Nothing if it is `start` everywhere.
  std::optional<size_t> axis;
};

/// Of every `stride`-th number from `offset` on, as a tensor of the sizes `dims`.
std::optional<Ramp> constantRamp(const Ints& numbers, std::span<const int64_t> dims, size_t offset, size_t stride) {
  const int64_t start = numbers[offset];
  if (start < INT32_MIN || start > INT32_MAX) return std::nullopt;
  Ramp ramp{start, std::nullopt};
  size_t period = 1;
  size_t count = 1;
  for (size_t axis = dims.size(), step = 1; axis-- > 0; step *= static_cast<size_t>(dims[axis])) {
    if (dims[axis] == 1 || numbers[offset + (step * stride)] == start) continue;
    ramp.axis = axis;
    period = step;
    count = static_cast<size_t>(dims[axis]);
  }
  for (size_t index = 0; index < numbers.size() / stride; ++index) {
    if (numbers[offset + (index * stride)] != start + static_cast<int64_t>(index / period % count)) return std::nullopt;
  }
  return ramp;
}

std::optional<Ints> storedIndices(const Value& value) {
  constexpr int64_t kMaxElements = int64_t{1} << 22;
  const Tensor* tensor = value.constant();
  if (!tensor || !isInteger(tensor->type) || tensor->count() == 0 || tensor->count() > kMaxElements)
    return std::nullopt;
  return tensor->load().toInts();
}

std::optional<Ramp> slicedRamp(const Node& node, Ramp ramp) {
  const auto slices = slicedAxes(node);
  if (!slices) return std::nullopt;
  for (const AxisSlice& each : *slices) {
    if (each.axis != ramp.axis) continue;
    if (each.step != 1) return std::nullopt;
    ramp.start = ramp.start + sliceSpan(each, (*node.input(0)->shape())[each.axis]).first;
  }
  return ramp;
}

std::optional<Ramp> rampOf(const Value& value, int stepsLeft = 8) {
  if (const auto numbers = storedIndices(value)) return constantRamp(*numbers, value.constant()->dims, 0, 1);
  const Node* node = value.producer();
  if (!node || !value.shape() || stepsLeft == 0) return std::nullopt;
  if (node->is("Range")) {
    const auto& start = node->input(0)->contents;
    return start && start->size() == 1 && node->input(2)->scalar() == 1 ? std::optional(Ramp{(*start)[0], 0})
                                                                        : std::nullopt;
  }
  if (!node->is("Expand") && !node->is("Slice") && !node->has(kReshapes)) return std::nullopt;
  const auto ramp = rampOf(*node->input(0), stepsLeft - 1);
  if (!ramp || !ramp->axis) return ramp;
  if (node->is("Slice")) return slicedRamp(*node, *ramp);
  const std::span<const Dim> from = *node->input(0)->shape();
  const std::span<const Dim> to = *value.shape();
  for (size_t axis = 0; axis < to.size(); ++axis) {
    const bool isSameAxis = node->is("Expand") ? to.size() - axis == from.size() - *ramp->axis
                                               : product(to.first(axis)) == product(from.first(*ramp->axis));
    if (isSameAxis && to[axis] == from[*ramp->axis]) return Ramp{ramp->start, axis};
  }
  return std::nullopt;
}

/// One for each coordinate that the last axis of `indices` holds. Fewer if any is something else.
std::vector<Ramp> coordinateRamps(const Value& indices, size_t count) {
  const auto numbers = storedIndices(indices);
  const Node* join = indices.producedBy("Concat");
  const size_t last = *indices.rank() - 1;
  const bool isJoined = join && join->inputs().size() == count && axisOf(*join, 0) == last;
  std::vector<Ramp> ramps;
  for (size_t index = 0; index < count && (numbers || isJoined || count == 1); ++index) {
    const Value& part = isJoined ? *join->input(index) : indices;
    if (!numbers && (part.rank() != last + 1 || part.shape()->back() != 1)) break;
    const auto ramp =
        numbers ? constantRamp(*numbers, std::span(indices.constant()->dims).first(last), index, count) : rampOf(part);
    if (!ramp) break;
    ramps.push_back(*ramp);
  }
  return ramps;
}

/// A block of operand 0.
struct IndexedBlock {
  Dims sizes;
  /// The axes that it does not cover.
  std::vector<ConstantSlice> slices;
};

std::optional<IndexedBlock> indexedBlock(const Node& node) {
  const Dims* whole = node.input(0)->shape();
  const Dims* listed = node.input(1)->shape();
  const int64_t count = whole && listed && !listed->empty() ? listed->back().asNumber().value_or(0) : 0;
  if (count <= 0 || std::cmp_greater(count, whole->size())) return std::nullopt;
  const std::vector<Ramp> ramps = coordinateRamps(*node.input(1), static_cast<size_t>(count));
  if (std::cmp_not_equal(ramps.size(), count)) return std::nullopt;

  IndexedBlock block{*whole, {}};
  Dims unused(listed->begin(), listed->end() - 1);
  size_t nextAxis = 0;
  for (size_t axis = 0; axis < ramps.size(); ++axis) {
    const auto& [start, along] = ramps[axis];
    if (along && (*along < nextAxis || *along >= unused.size())) return std::nullopt;
    if (along) nextAxis = *along + 1;
    const Dim size = block.sizes[axis] = along ? std::exchange(unused[*along], 1) : Dim(1);
    if (start == 0 && size == (*whole)[axis]) continue;
    const Dim end = start + size;
    const bool reachesEnd = end == (*whole)[axis] || (end == 0 && provablyAtMost(start, -1));
    if (!start.isNumber() || !(reachesEnd || end.isNumber())) return std::nullopt;
    if (start.number() < 0 && !provablyAtMost(end, 0)) return std::nullopt;
    block.slices.push_back({static_cast<int64_t>(axis), start.number(), reachesEnd ? kToTheEnd : end.number()});
  }
  return unused == Dims(unused.size(), 1) ? std::optional(block) : std::nullopt;
}

bool scatterToConcat(const Node& node, Patch& patch) {
  const auto block = node.stringAttribute("reduction", "none") == "none" ? indexedBlock(node) : std::nullopt;
  if (!block || block->slices.size() > 1) return false;
  Value* updates = reshape(patch, node.input(2), block->sizes);
  if (block->slices.empty()) return patch.replace(node.output(), updates);
  const ConstantSlice& written = block->slices[0];
  const auto kept = [&](int64_t start, int64_t end) {
    return slice(patch, node.input(0), std::array{ConstantSlice{written.axis, start, end}});
  };
  Values parts;
  if (written.start != 0) parts.push_back(kept(0, written.start));
  parts.push_back(updates);
  if (written.end != kToTheEnd) parts.push_back(kept(written.end, kToTheEnd));
  return patch.replace(node.output(), concat(patch, std::move(parts), written.axis));
}

bool gatherToSlice(const Node& node, Patch& patch) {
  const Dims* sizes = node.output()->shape();
  const auto block = sizes && node.intAttribute("batch_dims", 0) == 0 ? indexedBlock(node) : std::nullopt;
  return block && patch.replace(node.output(), reshape(patch, slice(patch, node.input(0), block->slices), *sizes));
}

constexpr std::array kScatterRules{
    Rule{"scatter-block", Exactness::Exact,
         "A ScatterND over everything is its updates, and one over a range is their Concat with the rest", "ScatterND",
         scatterToConcat},
    Rule{"gather-block", Exactness::Exact, "A GatherND of everything is x, and one of a block is a Slice", "GatherND",
         gatherToSlice},
};

}  // namespace
}  // namespace onnx

constinit const Pass kScattersPass{.name = "scatters",
                                   .summary = "Replaces indexing of a whole block by slices",
                                   .rules = onnx::kScatterRules,
                                   .dialect = "onnx"};

}  // namespace netlathe
