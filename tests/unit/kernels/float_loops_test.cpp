#include "kernels/float_loops.h"

#include <gtest/gtest.h>

#include <bit>
#include <cmath>
#include <limits>
#include <numeric>
#include <random>
#include <utility>
#include <vector>

#include "kernels/dispatch.h"
#include "kernels/float_format.h"

namespace netlathe {
namespace {

template <typename T>
std::span<uint8_t> bytesOfList(std::vector<T>& items) {
  return {reinterpret_cast<uint8_t*>(items.data()), items.size() * sizeof(T)};
}

/// With the processor's widest vectors, and without.
class FloatLoops : public testing::TestWithParam<bool> {
 protected:
  void SetUp() override { wasWide_ = std::exchange(usesWideVectors(), usesWideVectors() && GetParam()); }
  void TearDown() override { usesWideVectors() = wasWide_; }

 private:
  bool wasWide_ = false;
};

TEST_P(FloatLoops, WidenEveryHalf) {
  std::vector<uint16_t> halves(1 << 16);
  std::iota(halves.begin(), halves.end(), 0);
  std::vector<uint32_t> floats(halves.size());
  std::vector<double> doubles(halves.size());
  widenHalves(bytesOfList(halves), bytesOfList(floats));
  widenHalves(bytesOfList(halves), doubles);
  for (const uint16_t half : halves) {
    const double expected = decodeSmallFloat(ElementType::Float16, half);
    ASSERT_EQ(floats[half], std::bit_cast<uint32_t>(static_cast<float>(expected))) << half;
    ASSERT_EQ(std::bit_cast<uint64_t>(doubles[half]), std::bit_cast<uint64_t>(expected)) << half;
  }
}

TEST_P(FloatLoops, NarrowAroundEveryTie) {
  std::vector<float> floats;
  std::vector<double> doubles{1e300, -1e300, 1e-300, -1e-300};
  for (uint32_t step = 0; step < 1 << 20; ++step) {
    // Far from the range of f16, a few will do.
    const uint32_t exponent = (step >> 11) & 0xFF;
    if ((exponent < 100 || exponent > 144) && step % 2048 > 1) continue;
    const double tie = std::bit_cast<float>(step << 12);
    for (const int nudge : {-1, 0, 1}) {
      floats.push_back(std::bit_cast<float>((step << 12) + nudge));
      doubles.push_back(std::bit_cast<double>(std::bit_cast<uint64_t>(tie) + nudge));
    }
  }
  const auto expectRounded = [](const auto& values, const std::vector<uint16_t>& halves) {
    for (size_t index = 0; index < values.size(); ++index) {
      ASSERT_EQ(halves[index], encodeSmallFloat(ElementType::Float16, values[index])) << values[index];
    }
  };
  std::vector<uint16_t> halves(floats.size());
  narrowToHalves(bytesOfList(floats), bytesOfList(halves));
  expectRounded(floats, halves);
  halves.resize(doubles.size());
  narrowToHalves(doubles, bytesOfList(halves));
  expectRounded(doubles, halves);
}

TEST_P(FloatLoops, ScaleAnyBits) {
  std::mt19937_64 random(3);
  std::vector<uint32_t> original{0x7F800000, 0xFFC00001, 0x7F800001, 0x80000000, 1};
  std::vector<double> factors{0, 1, 1, std::numeric_limits<double>::infinity(), 0.5};
  while (original.size() < 4099) {
    original.push_back(static_cast<uint32_t>(random()));
    factors.push_back(std::ldexp(static_cast<double>(random()), -62));
  }
  const auto product = [&](size_t index, double factor) {
    const auto exact = static_cast<float>(std::bit_cast<float>(original[index]) * factor);
    return std::isnan(exact) ? 0x7FC00000 : std::bit_cast<uint32_t>(exact);
  };
  std::vector<uint32_t> byEach = original;
  std::vector<uint32_t> byOne = original;
  scaleFloats(bytesOfList(byEach), factors.data());
  scaleFloats(bytesOfList(byOne), -0.1);
  for (size_t index = 0; index < original.size(); ++index) {
    ASSERT_EQ(byEach[index], product(index, factors[index])) << index;
    ASSERT_EQ(byOne[index], product(index, -0.1)) << index;
  }
}

TEST_P(FloatLoops, FindTheLargestMagnitudeUpToALimit) {
  std::vector<uint32_t> floats(99, 7);
  floats[40] = 0xFF800000;
  floats[98] = 0x80000009;
  EXPECT_EQ(largestMagnitudeBits(bytesOfList(floats), 32, UINT64_MAX), 0x7F800000);
  EXPECT_EQ(largestMagnitudeBits(bytesOfList(floats), 32, 0x7F7FFFFF), 9);
}

INSTANTIATE_TEST_SUITE_P(Vectors, FloatLoops, testing::Bool());

}  // namespace
}  // namespace netlathe
