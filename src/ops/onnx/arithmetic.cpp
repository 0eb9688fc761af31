#include "ops/onnx/arithmetic.h"

#include <cmath>

#include "kernels/math.h"
#include "ops/onnx/elementwise_rules.h"

namespace netlathe::onnx {
namespace {

/// Unsigned arithmetic wraps around where signed arithmetic would be undefined.
uint64_t asBits(int64_t x) { return static_cast<uint64_t>(x); }
int64_t fromBits(uint64_t x) { return static_cast<int64_t>(x); }

int64_t wrappingProduct(int64_t a, int64_t b, ElementType /*type*/) { return fromBits(asBits(a) * asBits(b)); }

int64_t integerQuotient(int64_t a, int64_t b, ElementType type) {
  if (b == 0) decline("integer division by zero");
  if (!isSigned(type)) return fromBits(asBits(a) / asBits(b));
  if (b == -1 && a == integerRange(type).min) decline("integer division overflows");
  return a / b;
}

int64_t integerRemainder(int64_t a, int64_t b, ElementType type) {
  return fromBits(asBits(a) - (asBits(integerQuotient(a, b, type)) * asBits(b)));
}

Dim truncatedRemainderOfDims(Dim a, Dim b) {
  if (b == 0) return Dim::unknown();
  return provablyAtMost(0, a) && provablyAtMost(0, b) ? floorRemainder(a, b) : a - (b * truncatedDivide(a, b));
}

Dim powerOfDim(Dim base, Dim exponent) {
  constexpr int64_t kLargestExponent = 8;
  if (!exponent.isNumber() || exponent.number() < 0 || exponent.number() > kLargestExponent) return Dim::unknown();
  return unlessBeyondDoubles(product(Dims(static_cast<size_t>(exponent.number()), base)));
}

Dim dimsAreLess(Dim a, Dim b) { return negatedTruth(truthOf(isAtMost(b, a))); }

/// Of And and Or: `decisive` on either side decides, and the other truth value changes nothing.
Dim joinTruths(Dim a, Dim b, Dim decisive) {
  if (a == decisive || b == decisive) return decisive;
  if (a.isNumber() || a == b) return b;
  return b.isNumber() ? a : Dim::unknown();
}

bool shiftsEverythingOut(int64_t amount, ElementType type) { return amount < 0 || amount >= elementBits(type); }

int64_t andBits(int64_t a, int64_t b, ElementType /*type*/) { return a & b; }
int64_t orBits(int64_t a, int64_t b, ElementType /*type*/) { return a | b; }
int64_t xorBits(int64_t a, int64_t b, ElementType /*type*/) { return a ^ b; }

}  // namespace

constexpr Arithmetic kAddition{
    [](double a, double b) { return a + b; },
    [](int64_t a, int64_t b, ElementType) { return fromBits(asBits(a) + asBits(b)); },
    [](Dim a, Dim b) { return a + b; },
};
constexpr Arithmetic kSubtraction{
    [](double a, double b) { return a - b; },
    [](int64_t a, int64_t b, ElementType) { return fromBits(asBits(a) - asBits(b)); },
    [](Dim a, Dim b) { return a - b; },
};
constexpr Arithmetic kMultiplication{
    [](double a, double b) { return a * b; },
    wrappingProduct,
    [](Dim a, Dim b) { return a * b; },
};
constexpr Arithmetic kDivision{
    [](double a, double b) { return a / b; },
    integerQuotient,
    [](Dim a, Dim b) { return b == 0 ? Dim::unknown() : truncatedDivide(a, b); },
};
constexpr Arithmetic kFlooredRemainder{
    [](double a, double b) {
      const double rest = std::fmod(a, b);
      if (rest == 0) return std::copysign(0.0, b);
      return (rest < 0) != (b < 0) ? rest + b : rest;
    },
    [](int64_t a, int64_t b, ElementType type) {
      const int64_t rest = integerRemainder(a, b, type);
      return isSigned(type) && rest != 0 && (rest < 0) != (b < 0) ? rest + b : rest;
    },
    [](Dim a, Dim b) { return b == 0 ? Dim::unknown() : floorRemainder(a, b); },
};
constexpr Arithmetic kTruncatedRemainder{
    [](double a, double b) { return std::fmod(a, b); },
    integerRemainder,
    truncatedRemainderOfDims,
};
constexpr Arithmetic kMinimum{
    [](double a, double b) { return a < b || std::isnan(a) ? a : b; },
    [](int64_t a, int64_t b, ElementType type) { return isLessAs(type, a, b) ? a : b; },
    minimum,
};
constexpr Arithmetic kMaximum{
    [](double a, double b) { return a > b || std::isnan(a) ? a : b; },
    [](int64_t a, int64_t b, ElementType type) { return isLessAs(type, a, b) ? b : a; },
    maximum,
};
constexpr Arithmetic kPower{.onFloats = math::pow, .onDims = powerOfDim};
constexpr Arithmetic kNegativeSlope{
    [](double a, double b) { return a < 0 ? a * b : a; },
    [](int64_t a, int64_t b, ElementType type) { return isLessAs(type, a, 0) ? wrappingProduct(a, b, type) : a; },
};

constexpr Arithmetic kIsEqual{
    [](double a, double b) -> double { return a == b; },
    [](int64_t a, int64_t b, ElementType) -> int64_t { return a == b; },
    [](Dim a, Dim b) { return truthOf(isEqual(a, b)); },
    true,
};
constexpr Arithmetic kIsLess{
    [](double a, double b) -> double { return a < b; },
    [](int64_t a, int64_t b, ElementType type) -> int64_t { return isLessAs(type, a, b); },
    dimsAreLess,
    true,
};
constexpr Arithmetic kIsLessOrEqual{
    [](double a, double b) -> double { return a <= b; },
    [](int64_t a, int64_t b, ElementType type) -> int64_t { return !isLessAs(type, b, a); },
    [](Dim a, Dim b) { return truthOf(isAtMost(a, b)); },
    true,
};
constexpr Arithmetic kIsGreater{
    [](double a, double b) -> double { return a > b; },
    [](int64_t a, int64_t b, ElementType type) -> int64_t { return isLessAs(type, b, a); },
    [](Dim a, Dim b) { return dimsAreLess(b, a); },
    true,
};
constexpr Arithmetic kIsGreaterOrEqual{
    [](double a, double b) -> double { return a >= b; },
    [](int64_t a, int64_t b, ElementType type) -> int64_t { return !isLessAs(type, a, b); },
    [](Dim a, Dim b) { return truthOf(isAtMost(b, a)); },
    true,
};

constexpr Arithmetic kLogicalAnd{.onIntegers = andBits, .onDims = [](Dim a, Dim b) { return joinTruths(a, b, 0); }};
constexpr Arithmetic kLogicalOr{.onIntegers = orBits, .onDims = [](Dim a, Dim b) { return joinTruths(a, b, 1); }};
constexpr Arithmetic kLogicalXor{
    .onIntegers = xorBits,
    .onDims = [](Dim a, Dim b) { return negatedTruth(truthOf(isEqual(a, b))); },
};
constexpr Arithmetic kBitwiseAnd{.onIntegers = andBits};
constexpr Arithmetic kBitwiseOr{.onIntegers = orBits};
constexpr Arithmetic kBitwiseXor{.onIntegers = xorBits};
constexpr Arithmetic kLeftShift{
    .onIntegers = [](int64_t a, int64_t b,
                     ElementType type) { return shiftsEverythingOut(b, type) ? 0 : fromBits(asBits(a) << b); },
};
constexpr Arithmetic kRightShift{
    .onIntegers =
        [](int64_t a, int64_t b, ElementType type) {
          if (shiftsEverythingOut(b, type)) return isSigned(type) ? a >> 63 : 0;
          return isSigned(type) ? a >> b : fromBits(asBits(a) >> b);
        },
};

}  // namespace netlathe::onnx
