#include "ops/onnx/real_sizes.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <utility>

#include "ops/onnx/accessors.h"
#include "symbolic/polynomial.h"

namespace netlathe::onnx {
namespace {

using RealSizes = std::vector<RealSize>;

constexpr int64_t kLargestExactFloat = int64_t{1} << 24;
/// Of a size's multiplier, and of a denominator.
constexpr int64_t kLargestRealFactor = 1024;
/// The most values that one question may visit.
constexpr int kMaxRealSteps = 24;

bool floatHoldsExactly(Dim whole) {
  const Interval bounds = whole.bounds();
  if (bounds.min >= -kLargestExactFloat && bounds.max <= kLargestExactFloat) return true;
  const auto isSmallMultiple = [](const Term& term) {
    return term.factors.size() == 1 && term.factors[0]->bounds.max < kLargestExactFloat << 8 &&
           std::abs(term.coefficient) <= kLargestRealFactor;
  };
  const int64_t constant = whole.isUnknown() ? 0 : constantOf(whole);
  return !whole.dependsOnData() && constant > -kLargestExactFloat / 2 && constant < kLargestExactFloat / 2 &&
         std::ranges::all_of(termsOf(whole), isSmallMultiple);
}

std::optional<RealSize> realFraction(Dim numerator, Dim denominator) {
  if (!floatHoldsExactly(numerator) || !floatHoldsExactly(denominator) || denominator == 0) return std::nullopt;
  const bool isBinary = denominator.isNumber() && denominator.number() > 0 &&
                        std::has_single_bit(static_cast<uint64_t>(denominator.number()));
  return RealSize{numerator, denominator, !isBinary};
}

std::optional<RealSize> realConstant(double value) {
  for (int64_t denominator = 1; denominator <= kLargestRealFactor; denominator *= 2) {
    const double numerator = value * static_cast<double>(denominator);
    if (numerator == std::floor(numerator) && std::abs(numerator) <= kLargestExactFloat) {
      return RealSize{static_cast<int64_t>(numerator), denominator};
    }
  }
  return std::nullopt;
}

std::optional<RealSize> combineReals(const Node& node, RealSize a, RealSize b) {
  if (a.isRounded || b.isRounded) return std::nullopt;
  const Dim left = a.numerator * b.denominator;
  const Dim right = b.numerator * a.denominator;
  if (node.is("Div")) return realFraction(left, right);
  const Dim denominator = a.denominator * b.denominator;
  if (node.is("Mul")) return realFraction(a.numerator * b.numerator, denominator);
  return realFraction(node.is("Add") ? left + right : left - right, denominator);
}

template <typename Function>
std::optional<RealSizes> eachReal(size_t count, Function realAt) {
  RealSizes reals;
  for (size_t index = 0; index < count; ++index) {
    const std::optional<RealSize> real = realAt(index);
    if (!real) return std::nullopt;
    reals.push_back(*real);
  }
  return reals;
}

std::optional<RealSizes> followReals(const Value& value, int& steps);

std::optional<RealSizes> followArithmetic(const Node& node, size_t count, int& steps) {
  const std::optional<RealSizes> a = followReals(*node.input(0), steps);
  const std::optional<RealSizes> b = a ? followReals(*node.input(1), steps) : std::nullopt;
  const auto spreads = [count](const RealSizes& reals) { return reals.size() == 1 || reals.size() == count; };
  if (!a || !b || !spreads(*a) || !spreads(*b)) return std::nullopt;
  return eachReal(count, [&](size_t at) { return combineReals(node, (*a)[at % a->size()], (*b)[at % b->size()]); });
}

std::optional<RealSizes> followReals(const Value& value, int& steps) {
  const bool isWide = value.element() == ElementType::Float32 || value.element() == ElementType::Float64;
  const Dim elements = isWide && value.shape() ? product(*value.shape()) : Dim::unknown();
  if (!elements.isNumber() || elements.number() > kMaxContents || ++steps > kMaxRealSteps) return std::nullopt;
  const auto count = static_cast<size_t>(elements.number());
  if (const TensorRef tensor = knownTensor(value)) {
    const std::vector<double> values = tensor->load().toDoubles();
    return eachReal(values.size(), [&](size_t at) { return realConstant(values[at]); });
  }
  const Node* node = value.producer();
  if (!node) return std::nullopt;
  if (node->is("Add") || node->is("Sub") || node->is("Mul") || node->is("Div"))
    return followArithmetic(*node, count, steps);
  if (node->is("Cast") && node->input(0)->contents) {
    const Dims& wholes = *node->input(0)->contents;
    return eachReal(wholes.size(), [&](size_t at) { return realFraction(wholes[at], 1); });
  }
  if (node->is("Cast") || node->has(kReshapes)) return followReals(*node->input(0), steps);
  const std::optional<RealSizes> reals =
      node->is("Floor") || node->is("Ceil") ? followReals(*node->input(0), steps) : std::nullopt;
  if (!reals) return std::nullopt;
  const auto divide = node->is("Floor") ? floorDivide : ceilDivide;
  return eachReal(reals->size(),
                  [&](size_t at) { return realFraction(divide((*reals)[at].numerator, (*reals)[at].denominator), 1); });
}

}  // namespace

std::optional<RealSizes> realSizes(const Value& value) {
  int steps = 0;
  return followReals(value, steps);
}

}  // namespace netlathe::onnx
