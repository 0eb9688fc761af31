#include "kernels/float_loops.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <limits>

#include "kernels/dispatch.h"

namespace netlathe {
namespace {

constexpr int32_t kHalfSign = 0x8000;
constexpr int32_t kHalfInfinity = 0x7C00;
constexpr int32_t kHalfNan = 0x7E00;
constexpr int32_t kFloatInfinity = 0x7F800000;
constexpr int32_t kFloatNan = 0x7FC00000;
/// The difference between the exponents' biases, in the place of an f32's exponent.
constexpr int32_t kHalfRebias = (127 - 15) << 23;

template <typename T>
T loadAt(const void* data, size_t index) {
  T value;
  std::memcpy(&value, static_cast<const uint8_t*>(data) + (index * sizeof(T)), sizeof(T));
  return value;
}

template <typename T>
void storeAt(void* data, size_t index, T value) {
  std::memcpy(static_cast<uint8_t*>(data) + (index * sizeof(T)), &value, sizeof(T));
}

uint16_t halfOfFloat(float value) {
  constexpr int32_t kSmallestNormal = kHalfRebias + (1 << 23);
  const auto bits = std::bit_cast<int32_t>(value);
  const int32_t magnitude = bits & INT32_MAX;
  // The last bit of 0.5 is worth as much as that of a subnormal half, so the sum does the rounding.
  const int32_t subnormal = std::bit_cast<int32_t>(std::abs(value) + 0.5F) - std::bit_cast<int32_t>(0.5F);
  // Just under half a unit, and one more for an odd number, round the 13 bits that go to nearest even.
  const int32_t normal = std::min((magnitude - kHalfRebias + 0xFFF + ((magnitude >> 13) & 1)) >> 13, kHalfInfinity);
  const int32_t number = ((bits >> 16) & kHalfSign) | (magnitude < kSmallestNormal ? subnormal : normal);
  return static_cast<uint16_t>(magnitude > kFloatInfinity ? kHalfNan : number);
}

uint16_t halfOfDouble(double value) {
  // The 29 bits that an f32 lacks leave a mark in its last one, so only the second step rounds. Outside the normal
  // range of f32 the first may round too, but there every f16 is zero or infinite.
  constexpr uint64_t kLost = (uint64_t{1} << 29) - 1;
  const auto bits = std::bit_cast<uint64_t>(value);
  return halfOfFloat(static_cast<float>(std::bit_cast<double>((bits | ((bits & kLost) + kLost)) & ~kLost)));
}

float floatOfHalf(uint16_t half) {
  constexpr int32_t kSmallestNormal = 1 << 10;
  const int32_t magnitude = half & (kHalfSign - 1);
  const auto subnormal = std::bit_cast<int32_t>(static_cast<float>(magnitude) * 0x1p-24F);
  const int32_t normal = magnitude == kHalfInfinity ? kFloatInfinity : (magnitude << 13) + kHalfRebias;
  const int32_t number = ((half & kHalfSign) << 16) | (magnitude < kSmallestNormal ? subnormal : normal);
  return std::bit_cast<float>(magnitude > kHalfInfinity ? kFloatNan : number);
}

template <typename From, typename To, auto kConvert>
void convertLoop(const void* from, void* to, size_t count) {
  for (size_t index = 0; index < count; ++index) storeAt<To>(to, index, kConvert(loadAt<From>(from, index)));
}

template <size_t kFactorStride>
void scaleLoop(uint8_t* __restrict floats, const double* __restrict factors, size_t count) {
  for (size_t index = 0; index < count; ++index) {
    const auto product = static_cast<float>(loadAt<float>(floats, index) * factors[index * kFactorStride]);
    storeAt(floats, index, std::isnan(product) ? std::bit_cast<float>(kFloatNan) : product);
  }
}

/// `Bits` is signed, as more instruction sets compare those.
template <typename Bits>
uint64_t largestLoop(std::span<const uint8_t> floats, uint64_t limit) {
  constexpr Bits kMagnitude = std::numeric_limits<Bits>::max();
  const auto most = static_cast<Bits>(std::min<uint64_t>(limit, kMagnitude));
  Bits largest = 0;
  for (size_t index = 0; index < floats.size() / sizeof(Bits); ++index) {
    const auto magnitude = static_cast<Bits>(loadAt<Bits>(floats.data(), index) & kMagnitude);
    largest = std::max(largest, magnitude <= most ? magnitude : Bits{0});
  }
  return static_cast<uint64_t>(largest);
}

}  // namespace

void scaleFloats(std::span<uint8_t> floats, double factor) {
  vectorized<scaleLoop<0>>(floats.data(), &factor, floats.size() / sizeof(float));
}

void scaleFloats(std::span<uint8_t> floats, const double* factors) {
  vectorized<scaleLoop<1>>(floats.data(), factors, floats.size() / sizeof(float));
}

void narrowToHalves(std::span<const uint8_t> floats, std::span<uint8_t> halves) {
  vectorized<convertLoop<float, uint16_t, halfOfFloat>>(floats.data(), halves.data(), floats.size() / sizeof(float));
}

void narrowToHalves(std::span<const double> values, std::span<uint8_t> halves) {
  vectorized<convertLoop<double, uint16_t, halfOfDouble>>(values.data(), halves.data(), values.size());
}

void widenHalves(std::span<const uint8_t> halves, std::span<uint8_t> floats) {
  vectorized<convertLoop<uint16_t, float, floatOfHalf>>(halves.data(), floats.data(), floats.size() / sizeof(float));
}

void widenHalves(std::span<const uint8_t> halves, std::span<double> values) {
  vectorized<convertLoop<uint16_t, double, floatOfHalf>>(halves.data(), values.data(), values.size());
}

uint64_t largestMagnitudeBits(std::span<const uint8_t> floats, int bits, uint64_t limit) {
  if (bits == 16) return vectorized<largestLoop<int16_t>>(floats, limit);
  return bits == 32 ? vectorized<largestLoop<int32_t>>(floats, limit) : largestLoop<int64_t>(floats, limit);
}

}  // namespace netlathe
