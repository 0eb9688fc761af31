#include "passes/placement/integer_ranges.h"

#include <algorithm>
#include <string_view>
#include <unordered_set>

#include "base/text.h"
#include "ir/traversal.h"
#include "passes/onnx/match.h"
#include "symbolic/interval.h"
#include "symbolic/symbol_table.h"

namespace netlathe {
namespace {

constexpr int64_t kMostScannedElements = 1 << 20;
constexpr Interval kNoElements{INT64_MAX, INT64_MIN};
constexpr Interval kZero{0, 0};
constexpr Interval kMinusOne{-1, -1};

Interval hull(Interval a, Interval b) { return {std::min(a.min, b.min), std::max(a.max, b.max)}; }
bool isWithinInt32(Interval range) { return range.min >= INT32_MIN && range.max <= INT32_MAX; }

Interval rangeOfType(ElementType type) {
  if (type != ElementType::Bool && (!isInteger(type) || elementBits(type) == 64)) return {};
  return {integerRange(type).min, integerRange(type).max};
}

Interval rangeOfNumbers(const Ints& numbers) {
  Interval range = numbers.empty() ? kZero : kNoElements;
  for (const int64_t number : numbers) range = hull(range, {number, number});
  return range;
}

/// Each element of its results is one of its data's, or 0.
bool selectsElements(const Node& node) {
  return node.has(kMovesData) ? !node.is("OneHot") && !node.attribute("reduction") : node.isAnyOf("Where Max Min");
}

/// The sizes that a tensor has in every run. Like all sizes they are below 2^31, even where they are sums.
std::unordered_set<const Polynomial*> sizesInEveryRun(const Model& model) {
  std::unordered_set<const Polynomial*> sizes;
  for (const Node* node : model.mainGraph()->nodes()) {
    if (!node->output() || !node->output()->shape()) continue;
    for (const Dim size : *node->output()->shape()) {
      if (!size.isNumber()) sizes.insert(size.polynomial());
    }
  }
  return sizes;
}

}  // namespace

bool isWideData(const Node& node, size_t index) {
  if (!node.input(index) || node.input(index)->element() != ElementType::Int64 || !node.op().signature) return false;
  const auto parameters = node.op().signature->inputs;
  const size_t data = size_t{node.is("Where")};
  const uint8_t group = parameters[std::min(index, parameters.size() - 1)].group;
  return index == data || parameters.size() == 1 || (group != 0 && group == parameters[data].group);
}

IntegerRanges::IntegerRanges(const Model& model) : ranges_(model.valueLimit()) {
  const auto sizes = sizesInEveryRun(model);
  for (const Graph* graph : allGraphs(model)) {
    for (const Value* input : graph->inputs()) ranges_[input->number()] = rangeOfType(input->element());
    for (const Value* stored : graph->initializers()) {
      const Tensor* tensor = stored->constant();
      const bool isScanned = tensor && tensor->type == ElementType::Int64 && tensor->count() <= kMostScannedElements;
      ranges_[stored->number()] = isScanned ? rangeOfNumbers(tensor->load().toInts()) : rangeOfType(stored->element());
    }
    for (const Node* node : runOrder(graph).nodes) {
      for (const Value* result : node->outputs()) {
        if (!result) continue;
        Interval& range = ranges_[result->number()];
        range = result->element() == ElementType::Int64 ? ofResult(*node, *result) : rangeOfType(result->element());
        if (!result->contents || result->contents->empty()) continue;
        Interval known = kNoElements;
        for (const Dim number : *result->contents) {
          known =
              hull(known, intersect(number.bounds(), sizes.contains(number.polynomial()) ? kSizeBounds : Interval()));
        }
        range = intersect(range, known);
      }
    }
  }
}

Interval IntegerRanges::ofResult(const Node& node, const Value& result) const {
  if (node.isOpaque() || !node.input(0)) return {};
  const Interval x = of(node.input(0));
  const Interval y = node.input(1) ? of(node.input(1)) : Interval();
  if (selectsElements(node)) {
    Interval range = node.is("Pad") || node.is("Trilu") ? kZero : kNoElements;
    for (size_t index = 0; index < node.inputs().size(); ++index) {
      if (isWideData(node, index)) range = hull(range, of(node.input(index)));
    }
    // Before version 11, Pad has its fill in an attribute.
    return range.min > range.max || node.attribute("value") ? Interval() : range;
  }
  if (node.is("Cast")) return x;
  if (node.is("Add")) return x + y;
  if (node.is("Sub")) return x + y * kMinusOne;
  if (node.is("Mul")) return x * y;
  if (node.is("Neg")) return x * kMinusOne;
  if (node.isAnyOf("Abs Div")) return hull(x, x * kMinusOne);
  if (node.is("Range")) return hull(x, of(node.input(2)).min > 0 ? y + kMinusOne : y);
  if (node.is("Shape")) return kSizeBounds;
  if (node.is("ConstantOfShape")) {
    const auto fill = onnx::fillOf(&result);
    return fill ? rangeOfNumbers(fill->toInts()) : Interval();
  }
  if (!node.input(0)->shape()) return {};
  const bool searchesAxis = node.isAnyOf("ArgMax ArgMin TopK");
  const auto axis = searchesAxis ? onnx::axisOf(node, node.is("TopK") ? -1 : 0) : std::nullopt;
  Interval longest = kZero;
  for (const Dim size : axis ? Dims{(*node.input(0)->shape())[*axis]} : *node.input(0)->shape()) {
    longest = hull(longest, intersect(size.bounds(), kSizeBounds));
  }
  if (node.isAnyOf("ArgMax ArgMin NonZero") || (node.is("TopK") && result.resultIndex() == 1)) {
    return hull(kZero, {0, longest.max - 1});
  }
  if (node.is("CumSum")) return x * longest;
  return node.is("ReduceSum") ? x * hull(kZero, product(*node.input(0)->shape()).bounds()) : Interval();
}

bool IntegerRanges::fitsInt32(const Value* value) const { return isWithinInt32(of(value)); }

bool IntegerRanges::worksInInt32(const Node& node) const {
  const bool readsOnly = node.isAnyOf("Equal Less Greater LessOrEqual GreaterOrEqual ArgMax ArgMin Shape");
  if (!readsOnly && !selectsElements(node) && !node.isAnyOf("Cast Add Sub Mul Div Neg Abs Range CumSum ReduceSum")) {
    return false;
  }
  for (size_t index = 0; index < node.inputs().size(); ++index) {
    if (isWideData(node, index) && !fitsInt32(node.input(index))) return false;
  }
  // A runtime may take the distance in the operands' type.
  if (node.is("Range") && !isWithinInt32(of(node.input(1)) + of(node.input(0)) * kMinusOne)) return false;
  return readsOnly || std::ranges::all_of(node.outputs(), [this](const Value* result) {
           return result && (result->element() != ElementType::Int64 || fitsInt32(result));
         });
}

}  // namespace netlathe
