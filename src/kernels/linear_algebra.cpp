#include "kernels/linear_algebra.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <optional>
#include <utility>

#include "base/error.h"
#include "kernels/cast.h"
#include "kernels/strides.h"

namespace netlathe {
namespace {

struct MatrixProductPlan {
  Ints batch;
  std::vector<Ints> batchStrides;
  size_t rows;
  size_t depth;
  size_t columns;
  Ints resultDims;
};

std::span<const int64_t> matrixBatchOf(const Ints& dims) {
  return std::span(dims).first(std::max<size_t>(dims.size(), 2) - 2);
}

MatrixProductPlan planMatrixProduct(const Ints& a, const Ints& b) {
  const std::optional<Ints> batch = broadcastDims(matrixBatchOf(a), matrixBatchOf(b));
  if (a.empty() || b.empty() || !batch || a.back() != b[matrixBatchOf(b).size()]) {
    fail("sizes [", join(a), "] and [", join(b), "] cannot be multiplied");
  }
  Ints dims = *batch;
  const int64_t rows = a.size() > 1 ? dims.emplace_back(a[a.size() - 2]) : 1;
  const int64_t columns = b.size() > 1 ? dims.emplace_back(b.back()) : 1;
  return {*batch,
          {broadcastStrides(matrixBatchOf(a), batch->size()), broadcastStrides(matrixBatchOf(b), batch->size())},
          static_cast<size_t>(rows),
          static_cast<size_t>(a.back()),
          static_cast<size_t>(columns),
          std::move(dims)};
}

template <typename T>
void multiplyMatrices(const MatrixProductPlan& plan, std::span<const T> a, std::span<const T> b, std::span<T> y) {
  if (y.empty()) return;
  for (StrideWalker walk(plan.batch, plan.batchStrides); !walk.done(); walk.next()) {
    for (size_t row = 0; row < plan.rows; ++row) {
      const auto factors = a.subspan(((walk.offset(0) * plan.rows) + row) * plan.depth, plan.depth);
      const auto sums = y.subspan(((walk.index() * plan.rows) + row) * plan.columns, plan.columns);
      for (size_t step = 0; step < plan.depth; ++step) {
        const T factor = factors[step];
        const auto terms = b.subspan(((walk.offset(1) * plan.depth) + step) * plan.columns, plan.columns);
        for (size_t column = 0; column < sums.size(); ++column) sums[column] += factor * terms[column];
      }
    }
  }
}

/// The walk's last offset is the place in `sums`.
template <typename T>
void accumulateProducts(const std::vector<Array>& operands, StrideWalker& walk, std::span<T> sums) {
  for (; !walk.done(); walk.next()) {
    T term = 1;
    for (size_t which = 0; which < operands.size(); ++which) term *= operands[which].as<T>()[walk.offset(which)];
    sums[walk.offset(operands.size())] += term;
  }
}

/// Gaussian elimination with partial pivoting, in place.
double eliminatedDeterminant(std::span<double> matrix, size_t size) {
  const auto row = [&](size_t index) { return matrix.subspan(index * size, size); };
  double determinant = 1;
  for (size_t step = 0; step < size; ++step) {
    size_t pivot = step;
    for (size_t other = step + 1; other < size; ++other) {
      if (std::abs(row(other)[step]) > std::abs(row(pivot)[step])) pivot = other;
    }
    if (row(pivot)[step] == 0) return 0;
    if (pivot != step) {
      std::ranges::swap_ranges(row(pivot), row(step));
      determinant = -determinant;
    }
    determinant *= row(step)[step];
    for (size_t other = step + 1; other < size; ++other) {
      const double factor = row(other)[step] / row(step)[step];
      for (size_t column = step; column < size; ++column) row(other)[column] -= factor * row(step)[column];
    }
  }
  return determinant;
}

}  // namespace

Reals matrixProduct(const Reals& a, const Reals& b) {
  const MatrixProductPlan plan = planMatrixProduct(a.dims, b.dims);
  Reals y(plan.resultDims);
  multiplyMatrices<double>(plan, a.values, b.values, y.values);
  return y;
}

Array integerMatrixProduct(const Array& a, const Array& b) {
  const MatrixProductPlan plan = planMatrixProduct(a.dims(), b.dims());
  Array y(ElementType::Int64, plan.resultDims);
  multiplyMatrices<uint64_t>(plan, castArray(a, y.type()).as<uint64_t>(), castArray(b, y.type()).as<uint64_t>(),
                             y.as<uint64_t>());
  return y;
}

Array sumOfProducts(std::span<const Array* const> operands, std::vector<Ints> strides, const Ints& space,
                    size_t resultRank) {
  const ElementType type = operands.front()->type();
  const auto resultDims = std::span(space).first(resultRank);
  Array sums(isFloat(type) ? ElementType::Float64 : ElementType::Int64, {resultDims.begin(), resultDims.end()});
  std::vector<Array> wide;
  for (const Array* operand : operands) wide.push_back(castArray(*operand, sums.type()));
  strides.emplace_back(rowMajorStrides(resultDims)).resize(space.size(), 0);
  StrideWalker walk(space, std::move(strides));
  if (isFloat(type)) {
    accumulateProducts(wide, walk, sums.as<double>());
  } else {
    accumulateProducts(wide, walk, sums.as<uint64_t>());
  }
  return castArray(sums, type);
}

Reals determinants(Reals x) {
  const auto size = static_cast<size_t>(x.dims.back());
  Reals y(Ints(x.dims.begin(), x.dims.end() - 2));
  for (size_t index = 0; index < y.values.size(); ++index) {
    y[index] = eliminatedDeterminant(std::span(x.values).subspan(index * size * size, size * size), size);
  }
  return y;
}

}  // namespace netlathe
