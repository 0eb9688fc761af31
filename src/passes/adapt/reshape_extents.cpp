#include "passes/adapt/reshape_extents.h"

#include <algorithm>

#include "passes/adapt/row_layout.h"

namespace netlathe::adapt {
namespace {

/// Axes of the operand that have as many elements as some axes of the result.
struct AxisGroup {
  ChangedShape from;
  std::vector<size_t> to;
};

/// Without the axes of size 1. Nothing if one of those has changed, as the result does not tell where it went.
std::optional<std::vector<AxisGroup>> groupAxes(const ChangedShape& from, const Dims& to) {
  std::vector<AxisGroup> groups(1);
  size_t next = 0;
  for (size_t axis = 0; axis < from.old.size(); ++axis) {
    if (from.old[axis] == 1) {
      if (from.now[axis] != 1) return std::nullopt;
      continue;
    }
    AxisGroup& group = groups.back();
    group.from.old.push_back(from.old[axis]);
    group.from.now.push_back(from.now[axis]);
    const Dim count = product(group.from.old);
    for (size_t end = next + 1; end <= to.size(); ++end) {
      if (product(std::span(to).subspan(next, end - next)) != count) continue;
      for (; next < end; ++next) {
        if (to[next] != 1) group.to.push_back(next);
      }
      groups.emplace_back();
      break;
    }
  }
  if (!groups.back().from.old.empty()) return std::nullopt;
  groups.pop_back();
  return groups;
}

/// Takes the axes that are made of unchanged ones, such as channels, from one end of the group.
void peelUnchanged(AxisGroup& group, const Dims& to, bool fromFront, Dim& count) {
  const size_t rank = group.from.old.size();
  Dim unchanged = 1;
  for (size_t step = 0; step < rank; ++step) {
    const size_t axis = fromFront ? step : rank - 1 - step;
    if (group.from.old[axis] != group.from.now[axis]) break;
    unchanged = unchanged * group.from.old[axis];
  }
  while (group.to.size() > 1) {
    const auto end = fromFront ? group.to.begin() : group.to.end() - 1;
    const auto rest = exactQuotient(unchanged, to[*end]);
    if (!rest) return;
    unchanged = *rest;
    count = floorDivide(count, to[*end]);
    group.to.erase(end);
  }
}

/// The new sizes of neighbouring axes that had these old ones in the latest tensor that has `count` elements there.
std::optional<Dims> findRun(const Dims& old, Dim count, const std::vector<ChangedShape>& seen) {
  for (auto shape = seen.rbegin(); shape != seen.rend(); ++shape) {
    for (size_t first = 0; first + old.size() <= shape->old.size(); ++first) {
      const auto now = std::span(shape->now).subspan(first, old.size());
      if (std::ranges::equal(old, std::span(shape->old).subspan(first, old.size())) && product(now) == count) {
        return Dims(now.begin(), now.end());
      }
    }
  }
  return std::nullopt;
}

}  // namespace

std::optional<Dims> followReshape(const ChangedShape& from, const Dims& to, std::optional<size_t> open,
                                  const std::vector<ChangedShape>& seen) {
  auto groups = groupAxes(from, to);
  if (!groups) return std::nullopt;
  Dims result = to;
  for (AxisGroup& group : *groups) {
    if (group.from.old == group.from.now) continue;
    Dim count = product(group.from.now);
    peelUnchanged(group, to, false, count);
    peelUnchanged(group, to, true, count);
    Dims old;
    for (const size_t axis : group.to) old.push_back(to[axis]);
    if (const auto run = old.size() == 1 ? Dims{count} : findRun(old, count, seen)) {
      for (size_t index = 0; index < run->size(); ++index) result[group.to[index]] = (*run)[index];
    } else if (open && std::ranges::count(group.to, *open) > 0) {
      result[*open] = floorDivide(count, floorDivide(product(old), to[*open]));
    } else {
      return std::nullopt;
    }
  }
  return result;
}

}  // namespace netlathe::adapt
