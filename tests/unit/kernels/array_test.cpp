#include "kernels/array.h"

#include <gtest/gtest.h>

#include <cmath>
#include <cstdint>
#include <limits>
#include <vector>

#include "base/error.h"
#include "kernels/cast.h"
#include "kernels/math.h"
#include "kernels/strides.h"

namespace netlathe {
namespace {

using enum ElementType;

TEST(SmallFloats, EveryPatternSurvivesAndMidpointsRoundToEven) {
  for (const ElementType type : {Float16, BFloat16, Float8E4M3FN, Float8E4M3FNUZ, Float8E5M2, Float8E5M2FNUZ,
                                 Float6E2M3, Float6E3M2, Float4E2M1}) {
    for (uint32_t bits = 0; bits < 1U << elementBits(type); ++bits) {
      const double value = decodeSmallFloat(type, bits);
      const double next = decodeSmallFloat(type, bits + 1);
      if (std::isnan(value)) continue;
      ASSERT_EQ(encodeSmallFloat(type, value, {.saturate = false}), bits) << elementName(type);
      if (!std::isfinite(next) || std::abs(next) <= std::abs(value)) continue;
      const double middle = (value + next) / 2;
      ASSERT_EQ(encodeSmallFloat(type, middle), bits + (bits % 2)) << elementName(type);
      ASSERT_EQ(encodeSmallFloat(type, std::nextafter(middle, next)), bits + 1) << elementName(type);
    }
  }
}

TEST(SmallFloats, OverflowFollowsTheTypeAndTheOptions) {
  EXPECT_EQ(roundTo(Float16, 65519), 65504);
  EXPECT_EQ(roundTo(Float16, 65520), math::kInfinity);
  EXPECT_EQ(roundTo(Float8E4M3FN, -math::kInfinity), -448);
  EXPECT_EQ(roundTo(Float4E2M1, 100), 6);
  EXPECT_EQ(encodeSmallFloat(Float8E4M3FN, 465, {.saturate = false}), 0x7FU);
  EXPECT_EQ(encodeSmallFloat(Float8E5M2, -1e6, {.saturate = false}), 0xFCU);
  EXPECT_EQ(encodeSmallFloat(Float8E5M2FNUZ, -0.0), 0U);
  EXPECT_EQ(roundTo(Float8E8M0, 2.1), 4);
  EXPECT_EQ(encodeSmallFloat(Float8E8M0, 3.9, {.rounding = PowerRounding::Down}), 128U);
  EXPECT_EQ(encodeSmallFloat(Float8E8M0, 3, {.rounding = PowerRounding::Nearest}), 129U);
}

TEST(Cast, RoundsALargeIntegerOnce) {
  const Array large = Array::fromInts(Int64, {1}, Ints{(int64_t{1} << 60) + (int64_t{1} << 36) + 1});
  EXPECT_EQ(castArray(large, Float32).as<float>()[0], 0x1.000002p60F);
  EXPECT_EQ(castArray(Array::fromInts(Uint64, {}, Ints{-1}), Float32).as<float>()[0], 0x1p64F);
}

TEST(Cast, IntegersWrapAndFloatsStopAtTheEnds) {
  EXPECT_EQ(Array::fromInts(Int4, {3}, Ints{7, 8, -9}).toInts(), (Ints{7, -8, 7}));
  EXPECT_EQ(Array::fromInts(Uint2, {2}, Ints{-1, 4}).toInts(), (Ints{3, 0}));
  EXPECT_EQ(Array::fromDoubles(Int64, {3}, std::vector{-1.9, math::kNan, 1e30}).toInts(),
            (Ints{-1, 0, std::numeric_limits<int64_t>::max()}));
}

TEST(Cast, StoresOneNan) {
  EXPECT_EQ(Array::fromDoubles(Float32, {}, std::vector{-math::kNan}).as<uint32_t>()[0], 0x7FC00000U);
}

TEST(Array, PacksFromTheLowBits) {
  const Array nibbles = Array::fromInts(Int4, {3}, Ints{1, -2, 3});
  std::vector<uint8_t> packed(2);
  packElements(Int4, nibbles.bytes(), packed);
  EXPECT_EQ(packed, (std::vector<uint8_t>{0xE1, 0x03}));
  Array unpacked(Int4, {3});
  unpackElements(Int4, packed, unpacked.bytes());
  EXPECT_EQ(unpacked, nibbles);
}

TEST(Array, RejectsImpossibleSizes) {
  EXPECT_THROW(Array(Float32, {-1}), Error);
  EXPECT_THROW(Array(Float32, {int64_t{1} << 40, int64_t{1} << 40}), Error);
  EXPECT_THROW(Array(Float32, {2}).reshaped({3}), Error);
  EXPECT_THROW(Array(String, {1}).toDoubles(), Error);
}

TEST(Strides, CopyTransposesReversesAndBroadcasts) {
  const Array matrix = Array::fromInts(Int16, {2, 3}, Ints{0, 1, 2, 3, 4, 5});
  EXPECT_EQ(stridedCopy(matrix, {3, 2}, {1, 3}).toInts(), (Ints{0, 3, 1, 4, 2, 5}));
  EXPECT_EQ(stridedCopy(matrix, {2, 2}, {-3, -2}, 5).toInts(), (Ints{5, 3, 2, 0}));
  EXPECT_EQ(broadcastArray(Array::fromInts(Int8, {2, 1}, Ints{7, 8}), {1, 2, 2}).toInts(), (Ints{7, 7, 8, 8}));
  EXPECT_EQ(broadcastDims(Ints{1, 0}, Ints{3, 2, 1}), (Ints{3, 2, 0}));
  EXPECT_EQ(broadcastDims(Ints{2}, Ints{0}), std::nullopt);
}

}  // namespace
}  // namespace netlathe
