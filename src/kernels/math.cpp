#include "kernels/math.h"

#include <cmath>
#include <numbers>

#include "kernels/double_double.h"

namespace netlathe::math {
namespace {

/// The high part has so few bits that its product with a binary exponent is exact.
constexpr DoubleDouble kLn2{0x1.62e42feep-1, 0x1.a39ef35793c76p-33};
/// Beyond this, exp overflows or underflows.
constexpr double kExpLimit = 750;
/// Beyond this, x*x + 1 is x*x.
constexpr double kHuge = 0x1p28;

/// exp(x) as (1 + fraction) * 2^exponent.
struct ScaledExp {
  double fraction;
  int exponent;
};

ScaledExp scaledExp(DoubleDouble x) {
  const double doublings = roundEven(x.high * std::numbers::log2e);
  const DoubleDouble rest = exactSum(x.high - (doublings * kLn2.high), x.low - (doublings * kLn2.low));
  double tail = 1;
  for (int term = 14; term > 2; --term) tail = 1 + (tail * (rest.high / term));
  return {rest.high + (rest.low + (0.5 * rest.high * rest.high * tail)), static_cast<int>(doublings)};
}

double expOf(DoubleDouble x) {
  if (std::isnan(x.high)) return kNan;
  if (std::abs(x.high) > kExpLimit) return x.high > 0 ? kInfinity : 0;
  const ScaledExp scaled = scaledExp(x);
  return std::ldexp(1 + scaled.fraction, scaled.exponent);
}

/// Of a positive finite number, by log(m) = 2 atanh((m - 1) / (m + 1)).
DoubleDouble preciseLog(double x) {
  int exponent = 0;
  double mantissa = std::frexp(x, &exponent);
  if (mantissa < std::numbers::sqrt2 / 2) {
    mantissa *= 2;
    --exponent;
  }
  const DoubleDouble ratio = DoubleDouble{mantissa - 1} / exactSum(mantissa, 1);
  const DoubleDouble square = ratio * ratio;
  double tail = 0;
  for (int power = 27; power > 3; power -= 2) tail = (tail + (2.0 / power)) * square.high;
  constexpr DoubleDouble kTwoThirds{0x1.5555555555555p-1, 0x1.5555555555555p-55};
  const DoubleDouble series = DoubleDouble{2} + (square * (kTwoThirds + DoubleDouble{tail}));
  return exactSum(exponent * kLn2.high, exponent * kLn2.low) + (ratio * series);
}

/// For a positive finite base and a finite exponent.
double positivePower(double base, double exponent) {
  if (exponent == 0.5) return std::sqrt(base);
  const DoubleDouble logarithm = preciseLog(base);
  const double estimate = logarithm.high * exponent;
  if (std::abs(estimate) > kExpLimit) return expOf({estimate});
  // Repeated products keep a power exact when a double can hold it.
  if (exponent == std::floor(exponent) && std::abs(exponent) <= 64 && std::abs(estimate) < 600) {
    DoubleDouble power{1};
    for (int count = static_cast<int>(std::abs(exponent)); count > 0; --count) power = power * DoubleDouble{base};
    return (exponent < 0 ? DoubleDouble{1} / power : power).high;
  }
  return expOf(logarithm * DoubleDouble{exponent});
}

/// exp(x) / 2, also where exp(x) alone would overflow.
double halfExp(double x) {
  if (x > kExpLimit) return kInfinity;
  const ScaledExp scaled = scaledExp({x});
  return std::ldexp(1 + scaled.fraction, scaled.exponent - 1);
}

/// Below this, erf follows its series; above, erfc follows its continued fraction.
constexpr double kErfSwitch = 1.5;

double gaussian(double x) { return expOf(exactProduct(-x, x)); }

double erfSeries(double x) {
  double sum = 1;
  for (int odd = 53; odd > 1; odd -= 2) sum = 1 + (sum * (2 * x * x / odd));
  return 2 * std::numbers::inv_sqrtpi * x * sum * gaussian(x);
}

double erfcFraction(double x) {
  if (x > 28) return 0;
  double fraction = x;
  for (int depth = 12 + static_cast<int>(200 / (x * x)); depth > 0; --depth) fraction = x + (0.5 * depth / fraction);
  return std::numbers::inv_sqrtpi * gaussian(x) / fraction;
}

}  // namespace

double exp(double x) { return expOf({x}); }

double expm1(double x) {
  if (x == 0) return x;
  if (std::isnan(x) || std::abs(x) > 36) return std::isnan(x) ? kNan : exp(x) - 1;
  const ScaledExp scaled = scaledExp({x});
  return std::ldexp(scaled.fraction, scaled.exponent) + (std::ldexp(1.0, scaled.exponent) - 1);
}

double log(double x) {
  if (std::isnan(x) || x < 0) return kNan;
  if (x == 0) return -kInfinity;
  return std::isinf(x) ? x : preciseLog(x).high;
}

double log1p(double x) {
  if (x == 0) return x;
  if (!std::isfinite(x) || x <= -1) return log(1 + x);
  const DoubleDouble sum = exactSum(1, x);
  return (preciseLog(sum.high) + DoubleDouble{sum.low / sum.high}).high;
}

double pow(double base, double exponent) {
  if (exponent == 0 || base == 1) return 1;
  if (std::isnan(base) || std::isnan(exponent)) return kNan;
  const double magnitude = std::abs(base);
  const bool isLimit = magnitude == 0 || std::isinf(magnitude) || std::isinf(exponent);
  if (base < 0 && !isLimit && exponent != std::floor(exponent)) return kNan;
  const double sign = std::signbit(base) && std::abs(std::fmod(exponent, 2)) == 1 ? -1 : 1;
  if (magnitude == 1) return sign;
  if (isLimit) return sign * ((magnitude > 1) == (exponent > 0) ? kInfinity : 0);
  return sign * positivePower(magnitude, exponent);
}

double sinh(double x) {
  if (std::isnan(x)) return kNan;
  if (std::abs(x) > 20) return std::copysign(halfExp(std::abs(x)), x);
  const double grown = expm1(std::abs(x));
  return std::copysign(0.5 * (grown + (grown / (grown + 1))), x);
}

double cosh(double x) {
  if (std::isnan(x)) return kNan;
  const double half = halfExp(std::abs(x));
  return half + (0.25 / half);
}

double tanh(double x) {
  if (std::isnan(x)) return kNan;
  if (std::abs(x) > 20) return std::copysign(1.0, x);
  const double grown = expm1(2 * std::abs(x));
  return std::copysign(grown / (grown + 2), x);
}

double asinh(double x) {
  if (std::isnan(x)) return kNan;
  const double magnitude = std::abs(x);
  if (magnitude > kHuge) return std::copysign(log(magnitude) + std::numbers::ln2, x);
  return std::copysign(log1p(magnitude + (x * x / (1 + std::sqrt(1 + (x * x))))), x);
}

double acosh(double x) {
  if (std::isnan(x) || x < 1) return kNan;
  if (x > kHuge) return log(x) + std::numbers::ln2;
  return log1p((x - 1) + std::sqrt((x - 1) * (x + 1)));
}

double atanh(double x) {
  const double magnitude = std::abs(x);
  if (std::isnan(x) || magnitude > 1) return kNan;
  return std::copysign(0.5 * log1p(2 * magnitude / (1 - magnitude)), x);
}

double erf(double x) {
  if (std::isnan(x)) return kNan;
  return std::abs(x) < kErfSwitch ? erfSeries(x) : std::copysign(1 - erfcFraction(std::abs(x)), x);
}

double erfc(double x) {
  if (std::isnan(x)) return kNan;
  return x < kErfSwitch ? 1 - erf(x) : erfcFraction(x);
}

double sigmoid(double x) {
  if (std::isnan(x)) return kNan;
  const double small = exp(-std::abs(x));
  return (x < 0 ? small : 1) / (1 + small);
}

double softplus(double x) { return std::isnan(x) ? kNan : (x > 0 ? x : 0) + log1p(exp(-std::abs(x))); }

}  // namespace netlathe::math
