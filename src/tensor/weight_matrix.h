#pragma once

#include <cstddef>
#include <functional>
#include <span>
#include <vector>

#include "tensor/tensor.h"

namespace netlathe {

/// A layer's float weight, with a row for each of the layer's outputs and a column for each of its inputs.
struct WeightMatrix {
  /// Of rank 2.
  TensorRef tensor;
  /// The tensor holds it column by column, as for MatMul.
  bool isTransposed = false;

  size_t rows() const { return static_cast<size_t>(tensor->dims[isTransposed ? 1 : 0]); }
  size_t columns() const { return static_cast<size_t>(tensor->dims[isTransposed ? 0 : 1]); }
};

/// The part of a matrix that is in memory at one time.
struct Stripe {
  size_t firstRow = 0;
  size_t rows = 0;
  size_t firstColumn = 0;
  size_t columns = 0;
};

/// Cuts a matrix into stripes of a few megabytes: between rows, or else between columns at multiples of `granule`.
std::vector<Stripe> stripesOf(const WeightMatrix& matrix, bool betweenRows, size_t granule);

/// Takes a panel, as kernels/rounding_loops.h has them, its first row within the stripe, and its number of rows.
using PanelVisitor = std::function<void(std::span<float> panel, size_t firstRow, size_t rows)>;

/// Reads a stripe, with each column times its factor if there are any. Zeros fill the panels up to `width` columns.
void visitPanels(const WeightMatrix& matrix, const Stripe& stripe, std::span<const float> columnFactors, size_t width,
                 const PanelVisitor& visit);

struct MatrixSurvey {
  /// The largest magnitude in each row, of a weight or of the sum of a pair. It is not finite if a weight is not.
  std::vector<float> rowPeaks;
  /// The sum of the squares in each column.
  std::vector<float> columnSquares;
};

/// Reads all of the matrix once. See `Grid::pairDistance`.
MatrixSurvey surveyMatrix(const WeightMatrix& matrix, std::span<const float> columnFactors = {},
                          size_t pairDistance = 0);

}  // namespace netlathe
