#include "kernels/rounding_loops.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "kernels/dispatch.h"
#include "kernels/float_loops.h"
#include "kernels/matrix_loops.h"

namespace netlathe {
namespace {

using Lanes = std::array<float, kLanes>;

/// Keeps a divisor from being 0.
constexpr float kSpeck = 1e-30F;

// By value, and without regard for NaN, these are single instructions.
float lesser(float a, float b) { return a < b ? a : b; }
float greater(float a, float b) { return a > b ? a : b; }

/// The nearest integer within the bounds, which are integers.
float levelOf(float value, float low, float high) {
  constexpr float kNoFraction = 0x1.8p23F;
  return (lesser(greater(value, low), high) + kNoFraction) - kNoFraction;
}

/// For each lane, the weights of a block become the multiples of `scale` from `low` to `high`.
struct Levels {
  Lanes scale;
  Lanes low;
  Lanes high;
};

struct Extent {
  Lanes least{};
  Lanes most{};
};

Extent extentOf(const float* values, const Grid& grid) {
  Extent extent;
  for (size_t column = 0; column < grid.block; ++column) {
    for (size_t lane = 0; lane < kLanes; ++lane) {
      extent.least[lane] = lesser(extent.least[lane], values[(column * kLanes) + lane]);
      extent.most[lane] = greater(extent.most[lane], values[(column * kLanes) + lane]);
    }
  }
  for (size_t lane = 0; lane < kLanes && !grid.hasZeroPoints; ++lane) {
    extent.most[lane] = greater(extent.most[lane], -extent.least[lane]);
    extent.least[lane] = -extent.most[lane];
  }
  return extent;
}

/// Spreads the block over a few more or fewer steps than there are, fits the scale to each rounding by least squares,
/// and takes the one with the least error.
void searchLevels(const float* values, const float* importance, const Grid& grid, Levels& best) {
  constexpr float kSteps = 15;
  constexpr size_t kAtOnce = 8;
  const Extent extent = extentOf(values, grid);
  Lanes bestGain;
  bestGain.fill(-1);
  for (const float steps : {15.F, 14.F, 14.35F, 14.7F, 15.3F, 15.6F, 15.9F, 16.25F, 16.6F, 17.1F}) {
    Lanes inverse;
    Lanes low;
    Lanes products{};
    Lanes squares{};
    const float lowest = grid.hasZeroPoints ? -kSteps : -8;
    const float highest = grid.hasZeroPoints ? 0 : -8;
    for (size_t lane = 0; lane < kLanes; ++lane) {
      inverse[lane] = steps / (extent.most[lane] - extent.least[lane] + kSpeck);
      low[lane] = levelOf((((extent.most[lane] + extent.least[lane]) * inverse[lane]) - kSteps) / 2, lowest, highest);
    }
    for (size_t first = 0; first < grid.block; first += kAtOnce) {
      const float* part = values + (first * kLanes);
      for (size_t lane = 0; lane < kLanes; ++lane) {
        float product = products[lane];
        float square = squares[lane];
#pragma GCC unroll 8
        for (size_t column = 0; column < kAtOnce; ++column) {
          const float value = part[(column * kLanes) + lane];
          const float level = levelOf(value * inverse[lane], low[lane], low[lane] + kSteps);
          const float weighted = level * importance[first + column];
          product += weighted * value;
          square += weighted * level;
        }
        products[lane] = product;
        squares[lane] = square;
      }
    }
    for (size_t lane = 0; lane < kLanes; ++lane) {
      const float scale = products[lane] / (squares[lane] + kSpeck);
      const float gain = scale * products[lane];
      const bool isBetter = gain > bestGain[lane];
      best.scale[lane] = isBetter ? scale : best.scale[lane];
      best.low[lane] = isBetter ? low[lane] : best.low[lane];
      bestGain[lane] = greater(gain, bestGain[lane]);
    }
  }
  for (size_t lane = 0; lane < kLanes; ++lane) best.high[lane] = best.low[lane] + kSteps;
}

void chooseLevels(const float* values, const float* importance, const Grid& grid, Levels& levels) {
  if (grid.bits == 4) {
    searchLevels(values, importance, grid, levels);
  } else {
    const Extent extent = extentOf(values, grid);
    for (size_t lane = 0; lane < kLanes; ++lane)
      levels.scale[lane] = extent.most[lane] / static_cast<float>(grid.limit);
  }
  // Some runtimes refuse a scale of 0.
  const float smallest = grid.hasHalfScales ? 0x1p-24F : kSpeck;
  for (float& scale : levels.scale) scale = greater(scale, smallest);
  if (!grid.hasHalfScales) return;
  const std::span floats(reinterpret_cast<uint8_t*>(levels.scale.data()), sizeof(Lanes));
  std::array<uint8_t, kLanes * 2> halves;
  narrowToHalves(floats, halves);
  widenHalves(halves, floats);
}

/// Whether the column is the second of a pair.
bool endsPair(size_t column, size_t distance) { return distance > 0 && column / distance % 2 == 1; }

class PanelRounding {
 public:
  PanelRounding(const Grid& grid, const Panel& panel) : grid_(grid), panel_(panel) {
    levels_.low.fill(static_cast<float>(-grid.limit));
    levels_.high.fill(static_cast<float>(grid.limit));
    if (grid.block == 0) useScales(panel.scales.data());
  }

  void run() {
    constexpr size_t kColumnsAtOnce = 32;
    const size_t columns = panel_.values.size() / kLanes;
    const size_t step = grid_.block > 0 ? grid_.block : kColumnsAtOnce;
    const std::vector<float> even(step, 1);
    std::vector<float> wanted(step * kLanes);
    for (size_t first = 0; first < columns; first += step) {
      const size_t count = std::min(step, columns - first);
      float* values = &panel_.values[first * kLanes];
      if (panel_.feedback) {
        std::copy_n(values, count * kLanes, wanted.data());
        values = wanted.data();
        feedBack(values, first, count, first - (first % panel_.feedback->width));
      }
      if (grid_.block > 0)
        startBlock(first, values, panel_.importance.empty() ? even.data() : &panel_.importance[first]);
      for (size_t column = first; column < first + count; ++column, values += kLanes) {
        if (panel_.feedback) feedBack(values, column, 1, first);
        round(column, values);
      }
    }
  }

 private:
  void useScales(const float* scales) {
    for (size_t lane = 0; lane < kLanes; ++lane) {
      levels_.scale[lane] = scales[lane];
      inverse_[lane] = 1 / scales[lane];
      zero_[lane] =
          grid_.hasZeroPoints ? -levels_.low[lane] : static_cast<float>(grid_.isSigned ? 0 : 1 << (grid_.bits - 1));
    }
  }

  void startBlock(size_t first, const float* values, const float* importance) {
    chooseLevels(values, importance, grid_, levels_);
    const size_t place = first / grid_.block * kLanes;
    std::ranges::copy(levels_.scale, &panel_.scales[place]);
    useScales(&panel_.scales[place]);
    uint8_t* zeroPoints = &panel_.zeroPoints[place];
    for (size_t lane = 0; lane < kLanes; ++lane)
      zeroPoints[lane] = static_cast<uint8_t>(static_cast<int32_t>(zero_[lane]));
  }

  /// Adds to `count` columns from `first` on their shares of the errors from column `from` up to `first`.
  void feedBack(float* values, size_t first, size_t count, size_t from) const {
    const Feedback& feedback = *panel_.feedback;
    const std::vector<float>& shares = feedback.segments[first / feedback.width];
    const auto width = static_cast<size_t>(std::sqrt(static_cast<double>(shares.size())));
    const size_t row = first % feedback.width;
    // The columns that only fill the last block take no part.
    if (row >= width) return;
    addProduct(values, {&shares[(row * width) + (from % feedback.width)], width, 1}, &panel_.values[from * kLanes],
               kLanes, {std::min(count, width - row), first - from, kLanes});
  }

  /// Leaves the column's error in place of its weights.
  void round(size_t column, const float* wanted) {
    constexpr float kLargestPair = 128;
    Lanes level;
    for (size_t lane = 0; lane < kLanes; ++lane) {
      level[lane] = levelOf(wanted[lane] * inverse_[lane], levels_.low[lane], levels_.high[lane]);
    }
    uint8_t* codes = &panel_.codes[column * kLanes];
    if (endsPair(column, grid_.pairDistance)) {
      const uint8_t* partners = codes - (grid_.pairDistance * kLanes);
      for (size_t lane = 0; lane < kLanes; ++lane) {
        const auto partner = static_cast<float>(static_cast<int8_t>(partners[lane]));
        level[lane] = levelOf(level[lane], -kLargestPair - partner, kLargestPair - partner);
      }
    }
    for (size_t lane = 0; lane < kLanes; ++lane) {
      codes[lane] = static_cast<uint8_t>(static_cast<int32_t>(level[lane] + zero_[lane]));
    }
    if (!panel_.feedback) return;
    float* errors = &panel_.values[column * kLanes];
    for (size_t lane = 0; lane < kLanes; ++lane) errors[lane] -= level[lane] * levels_.scale[lane];
  }

  Grid grid_;
  Panel panel_;
  Levels levels_{};
  Lanes inverse_{};
  Lanes zero_{};
};

void roundingLoop(const Grid* grid, const Panel* panel) { PanelRounding(*grid, *panel).run(); }

void columnScalingLoop(float* __restrict panel, const float* __restrict factors, size_t columns) {
  for (size_t column = 0; column < columns; ++column) {
    for (size_t lane = 0; lane < kLanes; ++lane) panel[(column * kLanes) + lane] *= factors[column];
  }
}

/// As integers, the magnitudes keep their order, and NaN is the largest.
int32_t magnitudeBits(float value) { return std::bit_cast<int32_t>(value) & INT32_MAX; }

void measuringLoop(std::span<const float> panel, size_t pairDistance, float* columnSquares, std::span<float> peaks) {
  constexpr size_t kPartialSums = 8;
  std::array<int32_t, kLanes> most{};
  for (size_t column = 0; column < panel.size() / kLanes; ++column) {
    const float* values = &panel[column * kLanes];
    for (size_t lane = 0; lane < kLanes; ++lane) most[lane] = std::max(most[lane], magnitudeBits(values[lane]));
    if (endsPair(column, pairDistance)) {
      const float* partners = values - (pairDistance * kLanes);
      for (size_t lane = 0; lane < kLanes; ++lane) {
        most[lane] = std::max(most[lane], magnitudeBits(values[lane] + partners[lane]));
      }
    }
    std::array<float, kPartialSums> sums{};
    for (size_t first = 0; first < kLanes; first += kPartialSums) {
      for (size_t lane = 0; lane < kPartialSums; ++lane) sums[lane] += values[first + lane] * values[first + lane];
    }
    columnSquares[column] += ((sums[0] + sums[4]) + (sums[1] + sums[5])) + ((sums[2] + sums[6]) + (sums[3] + sums[7]));
  }
  for (size_t lane = 0; lane < peaks.size(); ++lane) {
    peaks[lane] = std::bit_cast<float>(std::max(most[lane], magnitudeBits(peaks[lane])));
  }
}

void nibbleLoop(const uint8_t* __restrict codes, uint8_t* __restrict packed, size_t count) {
  for (size_t index = 0; index < count; ++index) {
    packed[index] = static_cast<uint8_t>((codes[2 * index] & 0xF) | (codes[(2 * index) + 1] << 4));
  }
}

}  // namespace

void roundPanel(const Grid& grid, const Panel& panel) { vectorized<roundingLoop>(&grid, &panel); }

void scaleColumns(std::span<float> panel, std::span<const float> factors) {
  vectorized<columnScalingLoop>(panel.data(), factors.data(), factors.size());
}

void measurePanel(std::span<const float> panel, size_t pairDistance, std::span<float> columnSquares,
                  std::span<float> peaks) {
  vectorized<measuringLoop>(panel, pairDistance, columnSquares.data(), peaks);
}

void packNibbles(std::span<const uint8_t> codes, uint8_t* packed) {
  vectorized<nibbleLoop>(codes.data(), packed, codes.size() / 2);
}

}  // namespace netlathe
