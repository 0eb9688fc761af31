#include "kernels/matrix_loops.h"

#include <algorithm>

#include "kernels/dispatch.h"

namespace netlathe {
namespace {

/// Two rows of sums take four rows of `right` at a time: the eight multipliers then stay in registers.
void addToTwoRows(float* __restrict first, float* __restrict second, Multipliers left, const float* __restrict right,
                  size_t step, size_t columns) {
  float a[4];
  float b[4];
  for (size_t index = 0; index < 4; ++index) {
    a[index] = left.data[index * left.columnStep];
    b[index] = left.data[left.rowStep + (index * left.columnStep)];
  }
  for (size_t at = 0; at < columns; ++at) {
    const float x[]{right[at], right[step + at], right[(2 * step) + at], right[(3 * step) + at]};
    first[at] += ((a[0] * x[0]) + (a[1] * x[1])) + ((a[2] * x[2]) + (a[3] * x[3]));
    second[at] += ((b[0] * x[0]) + (b[1] * x[1])) + ((b[2] * x[2]) + (b[3] * x[3]));
  }
}

void addToRow(float* __restrict sums, float multiplier, const float* __restrict right, size_t columns) {
  for (size_t at = 0; at < columns; ++at) sums[at] += multiplier * right[at];
}

void productLoop(float* sums, Multipliers left, const float* right, size_t step, ProductSizes sizes) {
  // So many rows of `right` stay in the cache while all rows of sums take them.
  constexpr size_t kDepthAtOnce = 32;
  const auto multiplier = [&](size_t row, size_t k) {
    return left.data + (row * left.rowStep) + (k * left.columnStep);
  };
  const size_t pairedRows = sizes.rows / 2 * 2;
  const size_t groupedDepth = sizes.depth / 4 * 4;
  for (size_t start = 0; start < groupedDepth; start += kDepthAtOnce) {
    for (size_t row = 0; row < pairedRows; row += 2) {
      for (size_t k = start; k < std::min(groupedDepth, start + kDepthAtOnce); k += 4) {
        addToTwoRows(sums + (row * step), sums + ((row + 1) * step),
                     {multiplier(row, k), left.rowStep, left.columnStep}, right + (k * step), step, sizes.columns);
      }
    }
  }
  for (size_t row = 0; row < sizes.rows; ++row) {
    for (size_t k = row < pairedRows ? groupedDepth : 0; k < sizes.depth; ++k) {
      addToRow(sums + (row * step), *multiplier(row, k), right + (k * step), sizes.columns);
    }
  }
}

/// A triangle is worked on in bands of so many rows.
constexpr size_t kBand = 32;

}  // namespace

void addProduct(float* sums, Multipliers left, const float* right, size_t step, ProductSizes sizes) {
  vectorized<productLoop>(sums, left, right, step, sizes);
}

void addOuterProducts(std::span<float> sums, std::span<const float> rows, size_t width) {
  constexpr size_t kColumnsAtOnce = 192;
  if (rows.empty()) return;
  for (size_t first = 0; first < width; first += kColumnsAtOnce) {
    const size_t end = std::min(width, first + kColumnsAtOnce);
    for (size_t band = 0; band < end; band += kBand) {
      const size_t from = std::max(band, first);
      addProduct(&sums[(band * width) + from], {&rows[band], 1, width}, &rows[from], width,
                 {std::min(kBand, end - band), rows.size() / width, end - from});
    }
  }
}

std::vector<float> factorFromTheEnd(std::span<float> matrix, size_t width) {
  for (size_t row = 0; row < width; ++row) {
    for (size_t column = 0; column < row; ++column) matrix[(row * width) + column] = matrix[(column * width) + row];
  }
  std::vector<float> pivots(width);
  std::vector<float> multipliers;
  // Takes the finished rows from `from` up to `to` out of the rows from `first` up to `from`.
  const auto eliminate = [&](size_t first, size_t from, size_t to) {
    if (from == to) return;
    multipliers.clear();
    for (size_t row = first; row < from; ++row) {
      for (size_t done = from; done < to; ++done) multipliers.push_back(-matrix[(done * width) + row] * pivots[done]);
    }
    addProduct(&matrix[first * width], {multipliers.data(), to - from, 1}, &matrix[from * width], width,
               {from - first, to - from, from});
  };
  for (size_t end = width; end > 0;) {
    const size_t first = end - std::min(end, kBand);
    eliminate(first, end, width);
    for (size_t row = end; row-- > first;) {
      eliminate(row, row + 1, end);
      const float pivot = pivots[row] = matrix[(row * width) + row];
      if (!(pivot > 0)) return {};
      for (float& element : matrix.subspan(row * width, row)) element /= pivot;
    }
    end = first;
  }
  return pivots;
}

}  // namespace netlathe
