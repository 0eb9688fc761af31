#include "ir/clash.h"

#include <algorithm>

namespace netlathe::clash {
namespace {

bool differBesideAxis(const Node& node, std::optional<size_t> joined) {
  const Dims* first = shape(node, 0);
  for (size_t index = 1; first && index < node.inputs().size(); ++index) {
    if (differ(rank(node, index), first->size())) return true;
    for (size_t axis = 0; axis < first->size() && shape(node, index); ++axis) {
      if (axis != joined && differ((*shape(node, index))[axis], (*first)[axis])) return true;
    }
  }
  return false;
}

}  // namespace

const Dims* shape(const Node& node, size_t operand) {
  return node.input(operand) ? node.input(operand)->shape() : nullptr;
}

const Dims* contents(const Node& node, size_t operand) {
  const Value* value = node.input(operand);
  return value && value->contents ? &*value->contents : nullptr;
}

Dim rank(const Node& node, size_t operand) {
  return shape(node, operand) ? shape(node, operand)->size() : Dim::unknown();
}

Dim size(const Node& node, size_t operand, int64_t axis) {
  const Dims* sizes = shape(node, operand);
  const auto index = sizes ? checkedAxis(axis, sizes->size()) : std::nullopt;
  return index ? (*sizes)[*index] : Dim::unknown();
}

bool isOutside(Dim index, Dim count) { return provablyAtMost(count, index) || provablyAtMost(index + count, -1); }

bool anyOutside(const Ints& axes, Dim count) {
  return std::ranges::any_of(axes, [count](int64_t axis) { return isOutside(axis, count); });
}

bool leavesRemainder(Dim size, Dim divisor) {
  return provablyAtMost(1, divisor) && differ(floorRemainder(size, divisor), 0);
}

bool cannotBroadcast(const Dims* a, const Dims* b, bool isOneWay, size_t skipped) {
  if (!a || !b) return false;
  for (size_t back = skipped + 1; back <= std::min(a->size(), b->size()); ++back) {
    const Dim first = (*a)[a->size() - back];
    const Dim second = (*b)[b->size() - back];
    if (differ(first, second) && differ(first, 1) && (isOneWay || differ(second, 1))) return true;
  }
  return isOneWay && a->size() > b->size();
}

bool lacksAxis(const Node& node, int added) {
  const auto* axis = node.attributeAs<int64_t>("axis");
  return axis && isOutside(*axis, rank(node, 0) + added);
}

bool cannotMultiply(const Node& node, size_t right, bool transposesLeft, bool transposesRight) {
  const int64_t rows = rank(node, right) == 1 || transposesRight ? -1 : -2;
  return rank(node, 0) == 0 || rank(node, right) == 0 ||
         differ(size(node, 0, transposesLeft ? -2 : -1), size(node, right, rows)) ||
         cannotBroadcast(shape(node, 0), shape(node, right), false, 2);
}

Clash inAxis(const Node& node) { return ofSizesIf(lacksAxis(node)); }

Clash inNewAxis(const Node& node) { return ofSizesIf(lacksAxis(node, 1)); }

Clash inBroadcast(const Node& node) {
  for (size_t index = 1; index < node.inputs().size(); ++index) {
    const Dims* sizes = shape(node, index);
    if (cannotBroadcast(sizes, shape(node, index - 1), false) || cannotBroadcast(sizes, shape(node, 0), false)) {
      return Clash::OfSizes;
    }
  }
  return Clash::None;
}

/// An open size on both sides is taken not to be 0.
Clash inCount(const Node& node) {
  if (!shape(node, 0) || !node.output()->shape()) return Clash::None;
  Dims from = *shape(node, 0);
  Dims to;
  for (const Dim each : *node.output()->shape()) {
    const auto same = each.isNumber() ? from.end() : std::ranges::find(from, each);
    if (same == from.end())
      to.push_back(each);
    else
      from.erase(same);
  }
  // A size that the rule could not work out is open, so the others must at least divide the count.
  Dims fixed = to;
  std::erase_if(fixed, [](Dim each) { return !each.isNumber(); });
  return ofSizesIf(differ(product(from), product(to)) ||
                   (from.size() == shape(node, 0)->size() && leavesRemainder(product(from), product(fixed))));
}

Clash inReducedAxes(const Node& node) {
  const Ints axes = node.input(1) ? node.input(1)->ints().value_or(Ints{}) : node.intsAttribute("axes");
  return ofSizesIf(anyOutside(axes, rank(node, 0)));
}

Clash inConcatenation(const Node& node) {
  const size_t count = shape(node, 0) ? shape(node, 0)->size() : 0;
  return ofSizesIf(lacksAxis(node) || differBesideAxis(node, checkedAxis(node.intAttribute("axis", 0), count)));
}

Clash inStack(const Node& node) { return ofSizesIf(lacksAxis(node, 1) || differBesideAxis(node, std::nullopt)); }

Clash inGather(const Node& node) {
  const Dim count = size(node, 0, node.intAttribute("axis", 0));
  const Dims* indices = contents(node, 1);
  return ofSizesIf(lacksAxis(node) ||
                   (indices && std::ranges::any_of(*indices, [count](Dim index) { return isOutside(index, count); })));
}

Clash inEntriesForAxes(const Node& node) {
  return ofSizesIf(differ(size(node, 1, 0), 0) && differ(size(node, 1, 0), rank(node, 0)));
}

}  // namespace netlathe::clash
