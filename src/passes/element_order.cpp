#include "passes/element_order.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "passes/permutation.h"

namespace netlathe {
namespace {

std::optional<Dim> exactQuotient(Dim a, Dim b) {
  if (a == b) return Dim(1);
  if (b == 0) return std::nullopt;
  const Dim quotient = floorDivide(a, b);
  return quotient * b == a ? std::optional(quotient) : std::nullopt;
}

Ints joinedRuns(const std::vector<Ints>& runs, const Ints& order) {
  Ints joined;
  for (const Ints& run : permuted(runs, order)) joined.insert(joined.end(), run.begin(), run.end());
  return joined;
}

/// `coarse` as a permutation of the axes of `sizes`, if each of its own axes is a run of those.
std::optional<Ints> refinedPermutation(const Transposition& coarse, const Dims& sizes) {
  std::vector<Ints> runs;
  // A batch of 1 stays in front, where runtimes look for it.
  size_t axis = static_cast<size_t>(std::ranges::find_if(sizes, [](Dim size) { return size != 1; }) - sizes.begin());
  Ints permutation = axisRange(0, axis);
  for (const Dim wanted : coarse.sizes) {
    Ints& run = runs.emplace_back();
    for (Dim covered = 1; covered != wanted; ++axis) {
      if (axis == sizes.size()) return std::nullopt;
      covered = covered * sizes[axis];
      run.push_back(static_cast<int64_t>(axis));
    }
  }
  const Ints moved = joinedRuns(runs, coarse.permutation);
  permutation.insert(permutation.end(), moved.begin(), moved.end());
  for (; axis < sizes.size(); ++axis) {
    if (sizes[axis] != 1) return std::nullopt;
    permutation.push_back(static_cast<int64_t>(axis));
  }
  return permutation;
}

}  // namespace

ElementOrder::ElementOrder(const Dims& sizes) : factors_(sizes) {
  std::erase(factors_, Dim(1));
  order_ = axisRange(0, factors_.size());
}

void ElementOrder::splitFactor(size_t position, Dim outer, Dim inner) {
  const int64_t factor = order_[position];
  factors_[static_cast<size_t>(factor)] = inner;
  factors_.insert(factors_.begin() + static_cast<std::ptrdiff_t>(factor), outer);
  for (int64_t& other : order_) other += int64_t{other >= factor};
  order_.insert(order_.begin() + static_cast<std::ptrdiff_t>(position), factor);
}

bool ElementOrder::follow(const Transposition& step) {
  // Factors that lie together can be cut anew.
  Transposition present = simplest();
  if (present.sizes.empty()) {
    *this = ElementOrder(step.sizes);
  } else if (!refinedPermutation({step.sizes, axisRange(0, step.sizes.size())}, permuted(factors_, order_))) {
    factors_ = std::move(present.sizes);
    order_ = std::move(present.permutation);
  }
  std::vector<Ints> runs;
  size_t position = 0;
  for (Dim rest : step.sizes) {
    Ints& run = runs.emplace_back();
    for (; rest != 1; ++position) {
      if (position == order_.size()) return false;
      const Dim factor = factors_[static_cast<size_t>(order_[position])];
      if (const auto remaining = exactQuotient(rest, factor)) {
        rest = *remaining;
      } else if (const auto inner = exactQuotient(factor, rest)) {
        splitFactor(position, std::exchange(rest, 1), *inner);
      } else {
        return false;
      }
      run.push_back(static_cast<int64_t>(position));
    }
  }
  if (position != order_.size()) return false;
  order_ = composed(order_, joinedRuns(runs, step.permutation));
  return true;
}

Transposition ElementOrder::simplest() const {
  if (std::ranges::is_sorted(order_)) return {};
  const Ints positions = inverted(order_);
  Transposition merged;
  Ints mergedAxis(factors_.size(), -1);
  for (size_t factor = 0; factor < factors_.size(); ++factor) {
    if (factor > 0 && positions[factor] == positions[factor - 1] + 1) {
      merged.sizes.back() = merged.sizes.back() * factors_[factor];
    } else {
      mergedAxis[factor] = static_cast<int64_t>(merged.sizes.size());
      merged.sizes.push_back(factors_[factor]);
    }
  }
  merged.permutation = permuted(mergedAxis, order_);
  std::erase(merged.permutation, -1);
  return merged;
}

std::optional<Transposition> ElementOrder::from(const Dims& sizes) const {
  auto permutation = refinedPermutation(simplest(), sizes);
  return permutation ? std::optional(Transposition{sizes, std::move(*permutation)}) : std::nullopt;
}

std::optional<Transposition> ElementOrder::to(const Dims& sizes) const {
  const Transposition forward = simplest();
  const auto back =
      refinedPermutation({permuted(forward.sizes, forward.permutation), inverted(forward.permutation)}, sizes);
  return back ? std::optional(Transposition{permuted(sizes, *back), inverted(*back)}) : std::nullopt;
}

bool ElementOrder::isProvedSame(const ElementOrder& other) const {
  const Transposition own = simplest();
  const Transposition others = other.simplest();
  return own.sizes == others.sizes && own.permutation == others.permutation;
}

}  // namespace netlathe
