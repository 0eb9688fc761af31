// Concats that only stack, rotate or interleave, and that other operators say in fewer nodes.

#include <algorithm>
#include <array>
#include <utility>

#include "ops/onnx/accessors.h"
#include "passes/onnx/build.h"
#include "passes/onnx/match.h"
#include "passes/onnx/pieces.h"
#include "passes/passes.h"
#include "passes/permutation.h"

namespace netlathe {
namespace onnx {
namespace {

/// A Concat copies one block of each operand in turn, so any axis with as many elements before it does as well.
bool concatBeforeReshapes(const Node& node, Patch& patch) {
  const auto axis = node.output()->shape() ? axisOf(node, 0) : std::nullopt;
  if (!axis || *axis >= node.output()->rank()) return false;
  const Dim blocks = product(std::span(*node.output()->shape()).first(*axis));
  Values sources;
  for (const Value* part : node.inputs()) {
    const Node* before = part ? part->producer() : nullptr;
    if (!before || !before->has(kReshapes) || !before->input(0)->shape()) return false;
    sources.push_back(before->input(0));
  }
  const Dims& first = *sources[0]->shape();
  for (size_t along = 0; along < first.size(); ++along) {
    const auto fits = [&](const Value* source) {
      Dims sizes = *source->shape();
      if (sizes.size() == first.size()) sizes[along] = first[along];
      return sizes == first;
    };
    if (product(std::span(first).first(along)) != blocks || !std::ranges::all_of(sources, fits)) continue;
    Value* joined = concat(patch, std::move(sources), static_cast<int64_t>(along));
    patch.requireFewerNodes();
    return patch.replace(node.output(), reshape(patch, joined, *node.output()->shape()));
  }
  return false;
}

bool concatAsGather(const Node& node, Patch& patch) {
  constexpr int64_t kMostPositions = 128;
  // A Gather copies a block for each index, which pays only if blocks are not tiny.
  constexpr int64_t kSmallestBlock = 16;
  const auto first = pieceOf(node.input(0), patch);
  const auto size = first && axisOf(node, 0) == first->axis ? staticSize(first->source, first->axis) : std::nullopt;
  if (!size || staticSize(node.output(), first->axis).value_or(kToTheEnd) > kMostPositions ||
      !provablyAtMost(kSmallestBlock, product(std::span(*first->source->shape()).subspan(first->axis + 1)))) {
    return false;
  }
  Ints indices;
  for (const Value* part : node.inputs()) {
    const auto piece = pieceOf(part, patch);
    if (!piece || piece->source != first->source || piece->axis != first->axis) return false;
    for (int64_t index = piece->start; index < std::min(piece->end, *size); ++index) indices.push_back(index);
  }
  patch.requireFewerNodes();
  return patch.replace(node.output(), patch.op("Gather", {first->source, patch.ints(indices)},
                                               {{"axis", static_cast<int64_t>(first->axis)}}));
}

/// Every `steps[i]`-th position of each axis i of `source`, from `offsets[i]` on. Each step divides its axis.
struct Phase {
  Value* source;
  Ints steps;
  Ints offsets;
};

std::optional<Phase> phaseOf(Value* value) {
  if (!value || !value->rank() || !value->producedBy("Slice")) return std::nullopt;
  Phase phase{value, Ints(*value->rank(), 1), Ints(*value->rank(), 0)};
  for (size_t depth = 0; depth < phase.steps.size() && phase.source->producedBy("Slice"); ++depth) {
    const Node& node = *phase.source->producer();
    const auto slices = slicedAxes(node);
    if (!slices || node.input(0)->rank() != phase.steps.size()) break;
    Phase wider{node.input(0), phase.steps, phase.offsets};
    for (const AxisSlice& slice : *slices) {
      const Dim size = (*wider.source->shape())[slice.axis];
      const auto [first, count] = sliceSpan(slice, size);
      if (slice.step == 1 && count == size) continue;
      if (slice.step < 2 || count * slice.step != size || !first.isNumber() || first.number() >= slice.step ||
          wider.steps[slice.axis] != 1) {
        return phase;
      }
      wider.steps[slice.axis] = slice.step;
      wider.offsets[slice.axis] = first.number();
    }
    phase = std::move(wider);
  }
  return phase;
}

/// The strided axes, outermost first, if `phases` counts through all their offsets like the digits of a number.
std::optional<Ints> countingOrder(const std::vector<Phase>& phases) {
  const Ints& steps = phases[0].steps;
  if (checkedCount(steps) != std::ssize(phases)) return std::nullopt;
  Ints axes;
  for (size_t period = 1; period < phases.size();) {
    const auto axis =
        static_cast<size_t>(std::ranges::find(phases[period].offsets, 1) - phases[period].offsets.begin());
    if (axis == steps.size()) return std::nullopt;
    for (size_t index = 0; index < phases.size(); ++index) {
      if (phases[index].offsets[axis] != static_cast<int64_t>(index / period) % steps[axis]) return std::nullopt;
    }
    axes.insert(axes.begin(), static_cast<int64_t>(axis));
    period *= static_cast<size_t>(steps[axis]);
  }
  return axes;
}

bool concatAsTranspose(const Node& node, Patch& patch) {
  std::vector<Phase> phases;
  for (Value* part : node.inputs()) {
    auto phase = phaseOf(part);
    if (!phase || (!phases.empty() && (phase->source != phases[0].source || phase->steps != phases[0].steps)))
      return false;
    phases.push_back(std::move(*phase));
  }
  const auto axis = axisOf(node, 0);
  const auto strided = axis && node.output()->shape() ? countingOrder(phases) : std::nullopt;
  if (!strided) return false;
  // Each strided axis becomes two: its blocks, and the offset within a block.
  Dims sizes;
  Ints permutation;
  for (size_t at = 0; at < phases[0].steps.size(); ++at) {
    permutation.push_back(std::ssize(sizes));
    sizes.push_back((*node.input(0)->shape())[at]);
    if (phases[0].steps[at] > 1) sizes.emplace_back(phases[0].steps[at]);
  }
  Ints offsetAxes = permuted(permutation, *strided);
  for (int64_t& each : offsetAxes) ++each;
  permutation.insert(permutation.begin() + static_cast<std::ptrdiff_t>(*axis), offsetAxes.begin(), offsetAxes.end());
  Value* moved = transpose(patch, reshape(patch, phases[0].source, sizes), permutation);
  patch.requireFewerNodes();
  return patch.replace(node.output(), reshape(patch, moved, *node.output()->shape()));
}

constexpr std::array kConcatFormRules{
    Rule{"concat-of-reshapes", Exactness::Exact,
         "Operands that are all reshaped alike are joined first, and reshaped once", "Concat", concatBeforeReshapes},
    Rule{"concat-as-gather", Exactness::Exact, "Pieces of a short axis of x, joined in another order, are one Gather",
         "Concat", concatAsGather},
    Rule{"concat-as-transpose", Exactness::Exact,
         "Strided Slices of x at every offset, joined, are a Transpose between reshapes", "Concat", concatAsTranspose},
};

}  // namespace
}  // namespace onnx

constinit const Pass kConcatFormsPass{.name = "concat-forms",
                                      .summary = "Says in fewer nodes what a Concat stacks, rotates or interleaves",
                                      .rules = onnx::kConcatFormRules,
                                      .dialect = "onnx"};

}  // namespace netlathe
