#pragma once

// Products of f32 matrices in vector code. The order of every sum is fixed, so all platforms give the same bits.

#include <cstddef>
#include <span>
#include <vector>

namespace netlathe {

/// The element in row r and column c is `data[r * rowStep + c * columnStep]`.
struct Multipliers {
  const float* data;
  size_t rowStep;
  size_t columnStep;
};

struct ProductSizes {
  size_t rows;
  size_t depth;
  size_t columns;
};

/// `sums += left * right`. The rows of `right` and of `sums` are `step` elements apart, and do not overlap.
void addProduct(float* sums, Multipliers left, const float* right, size_t step, ProductSizes sizes);

/// Adds the products of all pairs of columns of `rows`, which has `width` of them, to the upper triangle of `sums`.
void addOuterProducts(std::span<float> sums, std::span<const float> rows, size_t width);

/// Factors a symmetric matrix, given by its upper triangle, in place as U D Uᵀ. Afterwards row k holds column k of
/// the unit upper triangular U before the diagonal. Returns D, or nothing unless the matrix is positive definite.
std::vector<float> factorFromTheEnd(std::span<float> matrix, size_t width);

}  // namespace netlathe
