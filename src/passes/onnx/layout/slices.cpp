// Merges Slices, Gathers and Pads with the node of that kind before them.

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "base/sort.h"
#include "ops/onnx/accessors.h"
#include "passes/onnx/build.h"
#include "passes/onnx/match.h"
#include "passes/onnx/pieces.h"
#include "passes/passes.h"
#include "passes/permutation.h"
#include "symbolic/symbol_table.h"

namespace netlathe {
namespace onnx {
namespace {

std::optional<std::vector<ConstantSlice>> constantSlicesOf(const Node& node) {
  const auto slices = slicedAxes(node);
  if (!slices) return std::nullopt;
  std::vector<ConstantSlice> constant;
  for (const auto& [axis, start, end, step] : *slices) {
    // Runtimes differ on a backward step toward the largest end, which they spell by the type of the operand.
    if (!start.isNumber() || !end.isNumber() || (step < 0 && end.number() >= kSizeBounds.max)) return std::nullopt;
    constant.push_back({static_cast<int64_t>(axis), start.number(), end.number(), step});
  }
  return constant;
}

SliceSpan spanOfConstantSlice(const ConstantSlice& slice, Dim size) {
  return sliceSpan({static_cast<size_t>(slice.axis), slice.start, slice.end, slice.step}, size);
}

std::optional<ConstantSlice> sliceTwiceOfSize(const ConstantSlice& inner, const ConstantSlice& outer, int64_t size) {
  const SliceSpan taken = spanOfConstantSlice(inner, size);
  const SliceSpan kept = spanOfConstantSlice(outer, taken.count);
  if (kept.count == 0) return ConstantSlice{inner.axis, 0, 0};
  const Dim first = taken.first + (kept.first * inner.step);
  const Dim step = kept.count == 1 ? Dim(1) : Dim(inner.step) * outer.step;
  const Dim last = first + ((kept.count - 1) * step);
  if (!last.isNumber()) return std::nullopt;
  const int64_t endBackward = last == 0 ? INT64_MIN : last.number() - 1;
  return ConstantSlice{inner.axis, first.number(), step.number() > 0 ? last.number() + 1 : endBackward, step.number()};
}

/// The cases that hold for every size of the axis.
std::optional<ConstantSlice> sliceTwiceOfAnySize(const ConstantSlice& inner, const ConstantSlice& outer) {
  const auto isModest = [](int64_t number) { return number > -kSizeBounds.max && number < kSizeBounds.max; };
  const auto isOpen = [](const ConstantSlice& slice) { return slice.end >= kSizeBounds.max; };
  for (const ConstantSlice& slice : {inner, outer}) {
    if (slice.step < 1 || !isModest(slice.step) || !isModest(slice.start) || !(isModest(slice.end) || isOpen(slice)))
      return std::nullopt;
  }
  ConstantSlice both{inner.axis, inner.start + (outer.start * inner.step), inner.end, inner.step * outer.step};
  if (inner.start < 0 && outer.start < 0 && both.step == 1 && isOpen(inner)) {
    both.start = std::max(inner.start, outer.start);
  } else if (outer.start < 0 || (inner.start < 0 && outer.start != 0)) {
    return std::nullopt;
  }
  if (isOpen(outer)) return both;
  if (outer.end >= 0 && inner.end >= 0 && inner.start >= 0) {
    both.end = std::min(inner.end, inner.start + (outer.end * inner.step));
  } else if (outer.end < 0 && inner.step == 1 && (inner.end < 0 || isOpen(inner))) {
    both.end = outer.end + (isOpen(inner) ? 0 : inner.end);
  } else {
    return std::nullopt;
  }
  return both;
}

bool mergeSlices(const Node& node, Patch& patch) {
  const Node* inner = soleProducer(node.input(0), "Slice");
  auto merged = inner ? constantSlicesOf(*inner) : std::nullopt;
  const auto outer = merged ? constantSlicesOf(node) : std::nullopt;
  if (!outer) return false;
  for (const ConstantSlice& second : *outer) {
    const auto first = std::ranges::find(*merged, second.axis, &ConstantSlice::axis);
    if (first == merged->end()) {
      merged->push_back(second);
      continue;
    }
    const auto size = staticSize(inner->input(0), static_cast<size_t>(second.axis));
    const auto both = size ? sliceTwiceOfSize(*first, second, *size) : sliceTwiceOfAnySize(*first, second);
    if (!both) return false;
    *first = *both;
  }
  sortStably(*merged, {}, &ConstantSlice::axis);
  return patch.replace(node.output(), slice(patch, inner->input(0), *merged));
}

bool gatherAsReshape(const Node& node, Patch& patch) {
  const Tensor* tensor = node.input(1)->constant();
  const auto axis = tensor ? axisOf(node, 0) : std::nullopt;
  if (!axis || staticSize(node.input(0), *axis) != tensor->count() || !node.output()->shape()) return false;
  const auto indices = gatheredIndices(node);
  return indices && *indices == axisRange(0, indices->size()) &&
         patch.replace(node.output(), reshape(patch, node.input(0), *node.output()->shape()));
}

bool mergeGathers(const Node& node, Patch& patch) {
  const Node* inner = node.input(0)->producedBy("Gather");
  if (!inner || inner->input(1)->rank() != 1 || axisOf(*inner, 0) != axisOf(node, 0)) return false;
  const auto second = gatheredIndices(node);
  const auto first = second ? gatheredIndices(*inner) : std::nullopt;
  if (!first || !staticSize(node.input(0), *axisOf(node, 0))) return false;
  return patch.replace(node.output(), gatherLike(patch, node, inner->input(0), permuted(*first, *second)));
}

bool gatherThroughSlice(const Node& node, Patch& patch) {
  const Node* inner = node.input(0)->producedBy("Slice");
  auto indices = inner ? gatheredIndices(node) : std::nullopt;
  const auto slices = indices ? constantSlicesOf(*inner) : std::nullopt;
  if (!slices || slices->size() != 1 || axisOf(node, 0) != static_cast<size_t>(slices->front().axis)) return false;
  const ConstantSlice& cut = slices->front();
  // A Gather that works has found its element, so a forward Slice did not start beyond the end.
  const Dim first = cut.step > 0 && cut.start >= 0
                        ? Dim(cut.start)
                        : spanOfConstantSlice(cut, (*inner->input(0)->shape())[static_cast<size_t>(cut.axis)]).first;
  for (int64_t& index : *indices) {
    const Dim position = first + (Dim(index) * cut.step);
    if (index < 0 || !position.isNumber()) return false;
    index = position.number();
  }
  return patch.replace(node.output(), gatherLike(patch, node, inner->input(0), *indices));
}

bool squeezedSliceAsGather(const Node& node, Patch& patch) {
  const Node* inner = soleProducer(node.input(0), "Slice");
  const auto piece = inner && node.output()->shape() ? pieceOf(node.input(0), patch) : std::nullopt;
  if (!piece || node.input(0)->contents) return false;
  // A Squeeze that works has found one element, which is the first that the Slice takes.
  const bool isSingle = piece->start >= 0 ? node.is("Squeeze") || staticSize(node.input(0), piece->axis) == 1
                                          : node.is("Squeeze") && piece->start == -1;
  Dims rest = *node.input(0)->shape();
  rest.erase(rest.begin() + static_cast<std::ptrdiff_t>(piece->axis));
  if (!isSingle || rest != *node.output()->shape()) return false;
  Value* index = patch.constant(Array::fromInts(ElementType::Int64, {}, Ints{piece->start}));
  return patch.replace(node.output(),
                       patch.op("Gather", {piece->source, index}, {{"axis", static_cast<int64_t>(piece->axis)}}));
}

bool padsWithSameFill(const Node& a, const Node& b) {
  if (a.input(2) && a.input(2) == b.input(2)) return true;
  constexpr double kLargestExactInteger = 0x1p53;
  const auto first = padFill(a);
  const auto second = padFill(b);
  return first && second && *first == *second && std::signbit(*first) == std::signbit(*second) &&
         (isFloat(a.output()->element()) || std::abs(*first) < kLargestExactInteger);
}

bool mergePads(const Node& node, Patch& patch) {
  const Node* inner = soleProducer(node.input(0), "Pad");
  const std::string_view mode = node.stringAttribute("mode", "constant");
  if (!inner || inner->stringAttribute("mode", "constant") != mode) return false;
  if (mode == "constant" && !padsWithSameFill(*inner, node)) return false;
  const auto first = padAmounts(*inner);
  const auto second = padAmounts(node);
  if (!first || !second || first->size() != second->size()) return false;
  const size_t rank = first->size() / 2;
  const auto touches = [rank](const Dims& amounts, size_t axis) {
    return amounts[axis] != 0 || amounts[rank + axis] != 0;
  };
  Dims sums;
  for (size_t at = 0; at < first->size(); ++at) {
    if (!provablyAtMost(0, (*first)[at]) || !provablyAtMost(0, (*second)[at])) return false;
    if (mode != "constant" && mode != "edge" && touches(*first, at % rank) && touches(*second, at % rank)) return false;
    sums.push_back((*first)[at] + (*second)[at]);
  }
  const auto amounts = toNumbers(sums);
  return amounts && patch.replace(node.output(), padLike(patch, node, inner->input(0), *amounts));
}

constexpr std::array kSliceRules{
    Rule{"slice-chain", Exactness::Exact, "Two Slices in a row are one", "Slice", mergeSlices},
    Rule{"slice-squeeze", Exactness::Exact, "A Slice of one position whose axis is then dropped is a Gather",
         "Squeeze Reshape", squeezedSliceAsGather},
    Rule{"gather-all", Exactness::Exact, "A Gather of every position in order is x, or a reshape of x", "Gather",
         gatherAsReshape},
    Rule{"gather-chain", Exactness::Exact, "Two Gathers of constant indices along one axis are one", "Gather",
         mergeGathers},
    Rule{"gather-of-slice", Exactness::Exact, "Constant indices into a Slice are other indices into its operand",
         "Gather", gatherThroughSlice},
    Rule{"pad-chain", Exactness::Exact, "Two Pads that fill alike and crop nothing are one", "Pad", mergePads},
};

}  // namespace
}  // namespace onnx

constinit const Pass kSlicesPass{.name = "slices",
                                 .summary = "Merges Slices, Gathers and Pads that follow each other",
                                 .rules = onnx::kSliceRules,
                                 .dialect = "onnx"};

}  // namespace netlathe
