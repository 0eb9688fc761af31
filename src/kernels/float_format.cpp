#include "kernels/float_format.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "kernels/math.h"

namespace netlathe {
namespace {

enum class Specials : uint8_t {
  /// Infinity follows the largest number, and NaNs follow that.
  Ieee,
  /// NaN follows the largest number.
  NanOnly,
  /// NaN takes the place of negative zero.
  UnsignedZero,
  None,
};

struct FloatLayout {
  int fractionBits;
  int bias;
  uint32_t sign;
  /// The pattern of the largest number.
  uint32_t largest;
  Specials specials;
};

FloatLayout layoutOf(ElementType type) {
  switch (type) {
    case ElementType::Float16:
      return {10, 15, 0x8000, 0x7BFF, Specials::Ieee};
    case ElementType::BFloat16:
      return {7, 127, 0x8000, 0x7F7F, Specials::Ieee};
    case ElementType::Float8E4M3FN:
      return {3, 7, 0x80, 0x7E, Specials::NanOnly};
    case ElementType::Float8E4M3FNUZ:
      return {3, 8, 0x80, 0x7F, Specials::UnsignedZero};
    case ElementType::Float8E5M2:
      return {2, 15, 0x80, 0x7B, Specials::Ieee};
    case ElementType::Float8E5M2FNUZ:
      return {2, 16, 0x80, 0x7F, Specials::UnsignedZero};
    case ElementType::Float6E2M3:
      return {3, 1, 0x20, 0x1F, Specials::None};
    case ElementType::Float6E3M2:
      return {2, 3, 0x20, 0x1F, Specials::None};
    default:
      return {1, 1, 0x8, 0x7, Specials::None};
  }
}

uint32_t nanOf(const FloatLayout& layout) {
  if (layout.specials == Specials::Ieee) return (layout.largest + 1) | (1U << (layout.fractionBits - 1));
  return layout.specials == Specials::NanOnly ? layout.largest + 1 : layout.sign;
}

double twoToThe(int exponent) { return std::bit_cast<double>(static_cast<uint64_t>(exponent + 1023) << 52); }

int binaryExponent(double magnitude) { return static_cast<int>(std::bit_cast<uint64_t>(magnitude) >> 52) - 1023; }

constexpr uint32_t kPowerNan = 0xFF;
constexpr int kPowerBias = 127;

uint32_t encodePower(double magnitude, CastOptions options) {
  if (std::isnan(magnitude)) return kPowerNan;
  if (magnitude < twoToThe(-kPowerBias)) return options.saturate ? 0 : kPowerNan;
  if (magnitude > twoToThe(kPowerBias)) return options.saturate ? kPowerNan - 1 : kPowerNan;
  const int exponent = binaryExponent(magnitude);
  const double mantissa = magnitude * twoToThe(-exponent);
  const bool up = (options.rounding == PowerRounding::Up && mantissa > 1) ||
                  (options.rounding == PowerRounding::Nearest && mantissa >= 1.5);
  return static_cast<uint32_t>(exponent + kPowerBias + (up ? 1 : 0));
}

/// Above `layout.largest` when the number is out of range.
uint32_t encodeMagnitude(const FloatLayout& layout, double magnitude) {
  if (magnitude >= 0x1p128) return layout.largest + 1;
  const int exponent = std::max(binaryExponent(magnitude), 1 - layout.bias);
  // The sum rounds to an integer, ties to even. A carry out of the fraction raises the exponent by itself.
  const double units = ((magnitude * twoToThe(layout.fractionBits - exponent)) + 0x1p52) - 0x1p52;
  return (static_cast<uint32_t>(exponent + layout.bias - 1) << layout.fractionBits) + static_cast<uint32_t>(units);
}

}  // namespace

double decodeSmallFloat(ElementType type, uint32_t bits) {
  if (type == ElementType::Float8E8M0) {
    return bits == kPowerNan ? math::kNan : twoToThe(static_cast<int>(bits) - kPowerBias);
  }
  const FloatLayout layout = layoutOf(type);
  if (layout.specials == Specials::UnsignedZero && bits == layout.sign) return math::kNan;
  const uint32_t magnitude = bits & (layout.sign - 1);
  const double sign = (bits & layout.sign) != 0 ? -1 : 1;
  if (magnitude > layout.largest) {
    return layout.specials == Specials::Ieee && magnitude == layout.largest + 1 ? sign * math::kInfinity : math::kNan;
  }
  const uint32_t exponent = std::max(magnitude >> layout.fractionBits, 1U);
  const uint32_t units = magnitude - ((exponent - 1) << layout.fractionBits);
  return sign * units * twoToThe(static_cast<int>(exponent) - layout.bias - layout.fractionBits);
}

uint32_t encodeSmallFloat(ElementType type, double value, CastOptions options) {
  if (type == ElementType::Float8E8M0) return encodePower(std::abs(value), options);
  const FloatLayout layout = layoutOf(type);
  if (std::isnan(value)) return nanOf(layout);
  const uint32_t sign = std::signbit(value) ? layout.sign : 0;
  const uint32_t magnitude = encodeMagnitude(layout, std::abs(value));
  if (magnitude == 0 && layout.specials == Specials::UnsignedZero) return 0;
  if (magnitude <= layout.largest) return sign | magnitude;
  if (layout.specials == Specials::None || (options.saturate && layout.sign == 0x80)) return sign | layout.largest;
  return layout.specials == Specials::Ieee ? sign | (layout.largest + 1) : nanOf(layout);
}

double roundTo(ElementType type, double value) {
  if (type == ElementType::Float64) return value;
  if (type == ElementType::Float32) return static_cast<float>(value);
  return decodeSmallFloat(type, encodeSmallFloat(type, value));
}

}  // namespace netlathe
