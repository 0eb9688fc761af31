#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <numbers>

#include "kernels/double_double.h"
#include "kernels/math.h"

namespace netlathe::math {
namespace {

constexpr DoubleDouble kHalfPi{std::numbers::pi / 2, 0x1.1a62633145c07p-54};

/// The binary fraction of 2/pi, as far as the largest double needs it.
constexpr std::array<uint64_t, 19> kTwoOverPi{
    0xA2F9836E4E441529, 0xFC2757D1F534DDC0, 0xDB6295993C439041, 0xFE5163ABDEBBC561, 0xB7246E3A424DD2E0,
    0x06492EEA09D1921C, 0xFE1DEB1CB129A73E, 0xE88235F52EBB4484, 0xE99C7026B45F7E41, 0x3991D639835339F4,
    0x9C845F8BBDF9283B, 0x1FF897FFDE05980F, 0xEF2F118B5A0A6D1F, 0x6D367ECF27CB09B7, 0x4F463F669E5FEA2D,
    0x7527BAC7EBE5F17B, 0x3D0739F78A5292EA, 0x6BFB5FB11F8D5D08, 0x56033046FC7B6BAB};

/// The 64 bits of 2/pi that follow `skipped` bits after the point.
uint64_t bitsOfTwoOverPi(int skipped) {
  const auto word = [](int index) { return index < 0 ? 0 : kTwoOverPi[static_cast<size_t>(index)]; };
  const int index = skipped >> 6;
  const int shift = skipped & 63;
  return shift == 0 ? word(index) : (word(index) << shift) | (word(index + 1) >> (64 - shift));
}

/// An angle as quarter turns and a rest of at most an eighth of a turn.
struct ReducedAngle {
  unsigned quarters;
  DoubleDouble rest;
};

/// Multiplies by 2/pi in fixed point, with just the bits that matter modulo 4 (Payne and Hanek).
ReducedAngle reduceAngle(double magnitude) {
  if (magnitude <= std::numbers::pi / 4) return {0, {magnitude}};
  using Wide = unsigned __int128;
  int exponent = 0;
  const auto mantissa = static_cast<uint64_t>(std::ldexp(std::frexp(magnitude, &exponent), 53));
  const int skipped = exponent - 55;
  const Wide turns = (Wide{mantissa * bitsOfTwoOverPi(skipped)} << 64) +
                     (Wide{mantissa} * bitsOfTwoOverPi(skipped + 64)) +
                     ((Wide{mantissa} * bitsOfTwoOverPi(skipped + 128)) >> 64);
  const auto fraction = static_cast<__int128>(turns << 2);
  constexpr int64_t kMask = (int64_t{1} << 43) - 1;
  const auto top = static_cast<double>(static_cast<int64_t>(fraction >> 86));
  const auto middle = static_cast<double>(static_cast<int64_t>(fraction >> 43) & kMask);
  const auto bottom = static_cast<double>(static_cast<int64_t>(fraction) & kMask);
  const DoubleDouble rest = exactSum(top * 0x1p-42, middle * 0x1p-85) + DoubleDouble{bottom * 0x1p-128};
  return {static_cast<unsigned>(turns >> 126) + (fraction < 0 ? 1 : 0), rest * kHalfPi};
}

/// The sine of `angle`, advanced by some quarter turns.
double turnedSine(ReducedAngle angle, unsigned advance) {
  const unsigned quarters = angle.quarters + advance;
  const auto [x, correction] = angle.rest;
  const bool isCosine = quarters % 2 == 1;
  double tail = 1;
  for (int power = isCosine ? 18 : 19; power > 3; power -= 2) tail = 1 - (tail * (x * x / (power * (power - 1))));
  const double value = isCosine ? 1 - ((x * x * tail / 2) + (x * correction))
                                : x + (correction - (x * x * ((x * tail / 6) + (correction / 2))));
  return quarters % 4 < 2 ? value : -value;
}

/// For 0 <= x <= 1, from the nearest multiple of a quarter.
double smallArctangent(double x) {
  constexpr std::array<double, 5> kOfQuarters{0.0, 0.24497866312686414, 0.4636476090008061, 0.6435011087932844,
                                              0.7853981633974483};
  const double quarters = roundEven(4 * x);
  const double rest = (x - (quarters / 4)) / (1 + (x * quarters / 4));
  double tail = 0;
  for (int power = 21; power > 1; power -= 2) tail = ((1.0 / power) - tail) * rest * rest;
  return kOfQuarters[static_cast<size_t>(quarters)] + (rest - (rest * tail));
}

}  // namespace

double sin(double x) {
  if (x == 0) return x;
  return std::isfinite(x) ? turnedSine(reduceAngle(std::abs(x)), x < 0 ? 2 : 0) : kNan;
}

double cos(double x) { return std::isfinite(x) ? turnedSine(reduceAngle(std::abs(x)), 1) : kNan; }

double tan(double x) { return std::isfinite(x) ? sin(x) / cos(x) : kNan; }

double atan(double x) {
  if (std::isnan(x)) return kNan;
  const double magnitude = std::abs(x);
  if (magnitude <= 1) return std::copysign(smallArctangent(magnitude), x);
  return std::copysign(kHalfPi.high - (smallArctangent(1 / magnitude) - kHalfPi.low), x);
}

double asin(double x) { return atan(x / std::sqrt((1 - x) * (1 + x))); }

double acos(double x) { return std::abs(x) <= 1 ? 2 * atan(std::sqrt((1 - x) / (1 + x))) : kNan; }

}  // namespace netlathe::math
