#include "tensor/quantized_matrix.h"

#include <gtest/gtest.h>

#include <cmath>
#include <random>
#include <utility>

#include "kernels/activation_statistics.h"
#include "kernels/dispatch.h"
#include "kernels/matrix_loops.h"
#include "tensor/recipes.h"

namespace netlathe {
namespace {

Array bellShaped(int64_t rows, int64_t columns) {
  std::mt19937 random(1);
  Array array(ElementType::Float32, {rows, columns});
  for (float& element : array.as<float>()) {
    element = (static_cast<float>((random() % 1000) + (random() % 1000) + (random() % 1000)) / 1500) - 1;
  }
  return array;
}

constexpr Grid kFourBits{.bits = 4, .block = 32, .hasZeroPoints = true, .isSigned = false, .hasHalfScales = true};

std::vector<Array> partsOf(const WeightMatrix& matrix, const MatrixRounding& rounding, uint64_t cached = 1 << 20) {
  const QuantizedMatrix parts = quantizedMatrix(matrix, rounding, std::make_shared<StripeCache>(cached));
  return {parts.zeroPoints->load(), parts.scales->load(), parts.codes->load()};
}

TEST(QuantizedMatrix, DependsOnNeitherLayoutNorCacheNorVectors) {
  // Two stripes, of which the last has a part of a panel, and rows that end within a block.
  const TensorRef rows = makeTensor(bellShaped(1030, 270));
  const MatrixRounding rounding{.grid = kFourBits, .layout = CodeLayout::PackedRows};
  const std::vector<Array> expected = partsOf({rows}, rounding);
  EXPECT_EQ(expected[0].dims(), (Ints{1030, 5}));
  EXPECT_EQ(expected[2].dims(), (Ints{1030, 144}));
  EXPECT_TRUE(partsOf({makeTensor(transposedTensor(rows, Ints{1, 0})->load()), true}, rounding) == expected);
  const bool wasWide = std::exchange(usesWideVectors(), false);
  EXPECT_TRUE(partsOf({rows}, rounding, 0) == expected);
  usesWideVectors() = wasWide;
}

TEST(QuantizedMatrix, StandsForItsWeightsAcrossStripesOfColumns) {
  constexpr size_t kRows = 515;
  const Array columns = bellShaped(544, kRows);
  const std::vector<Array> parts = partsOf({makeTensor(columns), true}, {.grid = kFourBits});
  const std::vector<double> zeroPoints = parts[0].toDoubles();
  const std::vector<double> scales = parts[1].toDoubles();
  const std::vector<double> codes = parts[2].toDoubles();
  double worst = 0;
  for (size_t index = 0; index < columns.count(); ++index) {
    const size_t block = (index / kRows / 32 * kRows) + (index % kRows);
    worst =
        std::max(worst, std::abs(((codes[index] - zeroPoints[block]) * scales[block]) - columns.as<float>()[index]));
  }
  EXPECT_LT(worst, 0.2);
}

TEST(MatrixLoops, FactorsGiveTheMatrixBack) {
  constexpr size_t kWidth = 203;
  const Array rows = bellShaped(301, kWidth);
  std::vector<float> factors(kWidth * kWidth);
  addOuterProducts(factors, rows.as<float>(), kWidth);
  const std::vector<float> pivots = factorFromTheEnd(factors, kWidth);
  ASSERT_EQ(pivots.size(), kWidth);
  const auto upper = [&](size_t row, size_t column) { return row == column ? 1 : factors[(column * kWidth) + row]; };
  for (size_t first = 0; first < kWidth; first += 7) {
    for (size_t second = first; second < kWidth; second += 11) {
      double difference = 0;
      for (size_t at = 0; at < rows.count(); at += kWidth)
        difference += rows.as<float>()[at + first] * rows.as<float>()[at + second];
      for (size_t k = second; k < kWidth; ++k) difference -= upper(first, k) * pivots[k] * upper(second, k);
      EXPECT_NEAR(difference, 0, 1e-3) << first << ", " << second;
    }
  }
  std::vector<float> indefinite{1, 2, 0, 1};
  EXPECT_TRUE(factorFromTheEnd(indefinite, 2).empty());
}

TEST(Histogram, ClipsARareOutlierOnlyIfThatLowersTheError) {
  const auto largestOf = [](size_t ordinary) {
    std::vector<float> values(ordinary, 1);
    values.push_back(100);
    Histogram histogram;
    histogram.add({values, 1, values.size()}, {});
    const ActivationRange range = histogram.bestRange(false);
    EXPECT_EQ(range.zeroPoint, 0);
    return range.scale * 255;
  };
  EXPECT_NEAR(largestOf(10), 100, 2);
  EXPECT_LT(largestOf(1'000'000), 95);
}

}  // namespace
}  // namespace netlathe
