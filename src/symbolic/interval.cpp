#include "symbolic/interval.h"

#include <algorithm>

#include "symbolic/polynomial.h"

namespace netlathe {
namespace {

constexpr Interval kEverything;

bool isInfinite(int64_t end) { return end == kEverything.min || end == kEverything.max; }

int64_t saturatedProduct(int64_t a, int64_t b) {
  if (a == 0 || b == 0) return 0;
  const int64_t infinity = (a < 0) == (b < 0) ? kEverything.max : kEverything.min;
  return isInfinite(a) || isInfinite(b) ? infinity : checkedMultiply(a, b).value_or(infinity);
}

int64_t sumOfEnds(int64_t a, int64_t b, int64_t noBound) {
  return a == noBound || b == noBound ? noBound : checkedAdd(a, b).value_or(noBound);
}

Interval negated(Interval bounds) { return bounds * Interval{-1, -1}; }

}  // namespace

Interval operator+(Interval a, Interval b) {
  return {sumOfEnds(a.min, b.min, kEverything.min), sumOfEnds(a.max, b.max, kEverything.max)};
}

Interval operator*(Interval a, Interval b) {
  const auto [min, max] = std::minmax({saturatedProduct(a.min, b.min), saturatedProduct(a.min, b.max),
                                       saturatedProduct(a.max, b.min), saturatedProduct(a.max, b.max)});
  return {min, max};
}

Interval intersect(Interval a, Interval b) { return {std::max(a.min, b.min), std::min(a.max, b.max)}; }

Interval floorQuotient(Interval dividend, int64_t divisor) {
  return {dividend.min == kEverything.min ? dividend.min : floorQuotient(dividend.min, divisor),
          dividend.max == kEverything.max ? dividend.max : floorQuotient(dividend.max, divisor)};
}

Interval preimage(Interval bounds, int64_t scale, int64_t offset) {
  if (isInfinite(offset)) return kEverything;
  const Interval scaled = bounds + Interval{-offset, -offset};
  const int64_t magnitude = scale < 0 ? -scale : scale;
  const Interval inner{negated(floorQuotient(negated(scaled), magnitude)).min, floorQuotient(scaled, magnitude).max};
  return scale < 0 ? negated(inner) : inner;
}

}  // namespace netlathe
