#pragma once

// Rounding weights to integers. The loops work on panels: 64 rows of a weight, one for each lane, stored column by
// column. Lanes never mix, so every width of vector gives the same bits.

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace netlathe {

inline constexpr size_t kLanes = 64;

/// The integers that weights become. A weight stands for `(code - zero point) * scale`.
struct Grid {
  /// 4 or 8.
  int bits = 8;
  /// The columns that share a scale: a multiple of 8, or 0 for a whole row, whose scale is then given.
  size_t block = 0;
  /// Only for blocks of 4 bits.
  bool hasZeroPoints = false;
  /// Without zero points, unsigned codes have theirs in the middle.
  bool isSigned = true;
  bool hasHalfScales = false;
  /// The largest magnitude of a code of 8 bits.
  int limit = 127;
  /// Unless it is 0, the codes of two columns so far apart sum to at most 128 in magnitude. Processors without VNNI
  /// add such a pair of products in 16 bits.
  size_t pairDistance = 0;
};

/// How later columns make up for the rounding of earlier ones, as in GPTQ. It acts within segments of columns.
struct Feedback {
  /// A multiple of the grid's block.
  size_t width = 0;
  /// Square, and only the last is narrower. Row k has the share of each earlier column's error that column k takes.
  std::vector<std::vector<float>> segments;
};

struct Panel {
  /// A whole number of blocks. They are changed.
  std::span<float> values;
  /// For each column, how much its error counts; empty if all count alike.
  std::span<const float> importance;
  const Feedback* feedback = nullptr;
  /// One of each for every lane of every block. Scales of whole rows are read, and all others are written.
  std::span<float> scales;
  std::span<uint8_t> zeroPoints;
  std::span<uint8_t> codes;
};

void roundPanel(const Grid& grid, const Panel& panel);

/// Multiplies each of the first columns by its factor.
void scaleColumns(std::span<float> panel, std::span<const float> factors);

/// Adds to the sum of squares of each column, and raises each lane's peak to the largest magnitude of a weight, or of
/// the sum of a pair. A peak that has met a NaN is NaN.
void measurePanel(std::span<const float> panel, size_t pairDistance, std::span<float> columnSquares,
                  std::span<float> peaks);

/// Two codes to a byte, the first in its low bits. Their number is even.
void packNibbles(std::span<const uint8_t> codes, uint8_t* packed);

}  // namespace netlathe
