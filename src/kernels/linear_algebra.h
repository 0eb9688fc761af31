#pragma once

#include <span>
#include <vector>

#include "kernels/array.h"
#include "kernels/reals.h"

namespace netlathe {

/// As numpy.matmul: leading axes broadcast, and a vector counts as one row or column that the result leaves out.
/// Throws Error if the sizes do not fit.
Reals matrixProduct(const Reals& a, const Reals& b);
/// The same for integers of any type. The result is i64, and wraps around.
Array integerMatrixProduct(const Array& a, const Array& b);

/// Visits every position of `space`, whose leading `resultRank` axes are those of the result, and sums the products
/// of the elements that `strides` pick from each operand. The operands have one type, and the result has it too.
Array sumOfProducts(std::span<const Array* const> operands, std::vector<Ints> strides, const Ints& space,
                    size_t resultRank);

/// Of the square matrices in the last two axes.
Reals determinants(Reals x);

}  // namespace netlathe
