#include <gtest/gtest.h>

#include <algorithm>
#include <random>

#include "symbolic/symbol_table.h"

namespace netlathe {
namespace {

class Symbolic : public testing::Test {
 protected:
  SymbolTable table;
  Dim b = table.inputSize("b");
  Dim s = table.inputSize("s");
  Dim p = table.inputSize("p");
};

TEST_F(Symbolic, EqualPolynomialsAreOneObject) {
  EXPECT_EQ((b + s) * (b - s), (b * b) - (s * s));
  EXPECT_EQ((s + p) - p, s);
  EXPECT_NE(b * s, b + s);
  EXPECT_EQ(((b * s * 2) - p + 1).toString(), "2*b*s - p + 1");
}

TEST_F(Symbolic, DividesExactlyWhereItCan) {
  EXPECT_EQ(floorDivide(b * (s + p) * 768, b * (s + p) * 64), Dim(12));
  EXPECT_EQ(floorDivide(floorDivide(s + 1, 2) + 1, 2), floorDivide(s + 3, 4));
  EXPECT_EQ(floorRemainder(s + floorRemainder(Dim(7) - floorRemainder(s, 7), 7), 7), Dim(0));
  EXPECT_EQ(truncatedDivide(-7, 2), Dim(-3));
  EXPECT_TRUE(floorDivide(s, 0).isUnknown());
}

TEST_F(Symbolic, ArithmeticEndsWithItsAllowance) {
  EXPECT_FALSE(table.spend(UINT32_MAX));
  EXPECT_TRUE((b + s).isUnknown());
  EXPECT_TRUE(maximum(b, s).isUnknown());
  EXPECT_EQ(isAtMost(b, b + 1), Answer::Unknown);
  EXPECT_EQ(table.inputSize("new").toString(), "new");
  table.restart(0);
  EXPECT_EQ((table.inputSize("b") + 1).toString(), "b + 1");
}

TEST_F(Symbolic, LongTextsHaveAStandIn) {
  const Dim wordy = table.inputSize(std::string(200, 'w'));
  EXPECT_EQ((wordy + 1).label(), (wordy + 1).toString());
  EXPECT_EQ((wordy * wordy).toString().size(), 401);
  EXPECT_TRUE((wordy * wordy).label().starts_with("size#"));
  EXPECT_NE((wordy * wordy).label(), (wordy * wordy * 2).label());
  EXPECT_TRUE(table.inputSize(std::string(10'000, 'w')).toString().starts_with("size#"));
}

TEST_F(Symbolic, ASizeMayBeZeroOrOne) {
  EXPECT_EQ(isAtMost(1, s), Answer::Unknown);
  EXPECT_EQ(isEqual(s, -1), Answer::No);
  EXPECT_EQ(isEqual(s * 2, 1), Answer::No);
  EXPECT_NE(broadcast(s, p), s);
  EXPECT_EQ(broadcast(s, minimum(s, 512)), s);
  SymbolTable::narrow(floorDivide(s, 2), {.min = 1});
  EXPECT_EQ(isAtMost(2, s), Answer::Yes);
}

TEST_F(Symbolic, OverflowIsUnknownAndEqualsNothing) {
  const Dim huge = Dim(INT64_MAX) + 1;
  EXPECT_TRUE(huge.isUnknown());
  EXPECT_EQ(isEqual(huge, huge), Answer::Unknown);
  EXPECT_TRUE((s * INT64_MAX * 2).isUnknown());
}

/// An expression beside its value under one assignment.
struct Sample {
  Dim dim;
  int64_t value;
};

Sample combineSamples(const Sample& x, const Sample& y, std::mt19937& random) {
  const auto k = static_cast<int64_t>(1 + (random() % 7));
  switch (random() % 9) {
    case 0:
      return {x.dim + y.dim, x.value + y.value};
    case 1:
      return {x.dim - y.dim, x.value - y.value};
    case 2:
      return {x.dim * y.dim, x.value * y.value};
    case 3:
      return {floorDivide(x.dim, k), floorQuotient(x.value, k)};
    case 4:
      return {truncatedDivide(x.dim, k), x.value / k};
    case 5:
      return {floorRemainder(x.dim, k), ((x.value % k) + k) % k};
    case 6:
      return {minimum(x.dim, y.dim), std::min(x.value, y.value)};
    case 7:
      return {maximum(x.dim, y.dim), std::max(x.value, y.value)};
    default:
      return y.value == 0 ? x : Sample{floorDivide(x.dim, y.dim), floorQuotient(x.value, y.value)};
  }
}

TEST(SymbolicProperty, AgreesWithIntegers) {
  for (uint32_t seed = 0; seed < 2000; ++seed) {
    std::mt19937 random(seed);
    SymbolTable table;
    const auto small = [&random] { return static_cast<int64_t>(random() % 9); };
    const int64_t constant = small() - 3;
    std::vector<Sample> samples{{table.inputSize("a"), small()}, {table.inputSize("b"), small()}, {constant, constant}};
    const auto valueOf = [&samples](Dim symbol) {
      return std::optional(samples[symbol == samples[0].dim ? 0 : 1].value);
    };
    for (int step = 0; step < 8; ++step) {
      const Sample other = samples[random() % samples.size()];
      const Sample next = combineSamples(samples[random() % samples.size()], other, random);
      if (next.dim.isUnknown() || std::abs(next.value) > INT32_MAX) continue;
      SCOPED_TRACE(testing::Message() << "seed " << seed << ": " << next.dim.toString() << " and "
                                      << other.dim.toString());
      ASSERT_EQ(substitute(next.dim, valueOf), next.value);
      ASSERT_LE(next.dim.bounds().min, next.value);
      ASSERT_GE(next.dim.bounds().max, next.value);
      ASSERT_NE(isAtMost(next.dim, other.dim), next.value <= other.value ? Answer::No : Answer::Yes);
      ASSERT_NE(isEqual(next.dim, other.dim), next.value == other.value ? Answer::No : Answer::Yes);
      samples.push_back(next);
    }
  }
}

}  // namespace
}  // namespace netlathe
