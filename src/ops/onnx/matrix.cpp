#include "ops/onnx/matrix.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <utility>

#include "kernels/cast.h"
#include "kernels/linear_algebra.h"
#include "kernels/strides.h"
#include "ops/onnx/clashes.h"
#include "ops/onnx/einsum.h"
#include "ops/onnx/families.h"
#include "ops/onnx/layer_support.h"
#include "ops/onnx/shape_rules.h"

namespace netlathe::onnx {
namespace {

Dims matrixBatch(const Dims& dims) {
  return {dims.begin(), dims.end() - std::min<std::ptrdiff_t>(std::ssize(dims), 2)};
}

void requireEqualInnerSizes(InferContext& context, size_t second) {
  const Value* right = context.input(second);
  context.requireEqual(sizeAlong(context.input(0), -1), sizeAlong(right, knownRank(right) == size_t{1} ? -1 : -2));
}

void inferMatMulInteger(InferContext& context) {
  requireEqualInnerSizes(context, 1);
  context.setTensor(0, ElementType::Int32, matMulShape(shapeOfInput(context, 0), shapeOfInput(context, 1)));
}

void inferQLinearMatMul(InferContext& context) {
  requireEqualInnerSizes(context, 3);
  context.setTensor(0, context.element(7), matMulShape(shapeOfInput(context, 0), shapeOfInput(context, 3)));
}

void payForProduct(EvalContext& context, const Ints& a, const Ints& b) {
  const Ints dims = resultSizes(matMulShape(toDims(a), toDims(b)));
  reserveResult(context, dims);
  spendOnLoops(context, {checkedCount(dims).value_or(0), a.back()});
}

Reals paidProduct(EvalContext& context, const Reals& a, const Reals& b) {
  payForProduct(context, a.dims, b.dims);
  return matrixProduct(a, b);
}

void evaluateMatMul(EvalContext& context) {
  const Array& a = context.input(0);
  const Array& b = context.input(1);
  payForProduct(context, a.dims(), b.dims());
  context.setOutput(0, isInteger(a.type()) ? castArray(integerMatrixProduct(a, b), a.type())
                                           : matrixProduct(Reals(a), Reals(b)).toArray(a.type()));
}

Array gemmOperand(const EvalContext& context, size_t index) {
  const Array& matrix = context.input(index);
  const size_t rank = matrix.rank();
  const bool takesAnyRank = index == 0 && context.node().version() >= 29;
  if (rank != 2 && !takesAnyRank) decline("operand ", index, " is not a matrix");
  if (rank < 2 || context.node().intAttribute(index == 0 ? "transA" : "transB", 0) == 0) return matrix;
  Ints dims = matrix.dims();
  Ints strides = rowMajorStrides(dims);
  std::swap(dims[rank - 2], dims[rank - 1]);
  std::swap(strides[rank - 2], strides[rank - 1]);
  return stridedCopy(matrix, std::move(dims), std::move(strides));
}

uint64_t wholeFactor(float factor) {
  if (factor != std::trunc(factor) || !fitsInteger(ElementType::Int32, factor)) {
    decline("runtimes disagree on scaling integers by ", factor);
  }
  return static_cast<uint64_t>(static_cast<int64_t>(factor));
}

Array integerGemm(const Array& a, const Array& b, const Array* c, float alpha, float beta) {
  Array y = integerMatrixProduct(a, b);
  const auto sums = y.as<uint64_t>();
  const uint64_t productFactor = wholeFactor(alpha);
  for (uint64_t& sum : sums) sum *= productFactor;
  if (c) {
    if (broadcastDims(y.dims(), c->dims()) != y.dims()) decline("the bias does not broadcast to the product");
    const Array bias = broadcastArray(castArray(*c, y.type()), y.dims());
    const uint64_t biasFactor = wholeFactor(beta);
    for (size_t index = 0; index < sums.size(); ++index) sums[index] += biasFactor * bias.as<uint64_t>()[index];
  }
  return castArray(y, a.type());
}

void evaluateGemm(EvalContext& context) {
  const Array a = gemmOperand(context, 0);
  const Array b = gemmOperand(context, 1);
  const float alpha = context.node().floatAttribute("alpha", 1);
  const float beta = context.node().floatAttribute("beta", 1);
  const Array* c = beta == 0 ? nullptr : context.optionalInput(2);
  payForProduct(context, a.dims(), b.dims());
  if (isInteger(a.type())) {
    context.setOutput(0, integerGemm(a, b, c, alpha, beta));
    return;
  }
  Reals y = matrixProduct(Reals(a), Reals(b));
  y *= alpha;
  if (c) {
    Reals bias(*c);
    y += bias *= beta;
  }
  setRealOutput(context, 0, y);
}

/// A scale or zero point of the first matrix, where a vector has an entry for each row.
Reals perRow(Reals parameter) {
  if (parameter.count() == 1) parameter.dims.clear();
  if (parameter.rank() == 1) parameter.dims.push_back(1);
  return parameter;
}

/// One of the second matrix.
Reals perColumn(Reals parameter) {
  if (parameter.count() == 1) parameter.dims.clear();
  return parameter;
}

Reals quantizedProduct(EvalContext& context, size_t secondAt, size_t firstZeroAt, size_t secondZeroAt) {
  Reals a = realOperand(context, 0);
  Reals b = realOperand(context, secondAt);
  if (context.datum(firstZeroAt)) a -= perRow(realOperand(context, firstZeroAt));
  if (context.datum(secondZeroAt)) b -= perColumn(realOperand(context, secondZeroAt));
  return paidProduct(context, a, b);
}

void evaluateMatMulInteger(EvalContext& context) {
  context.setOutput(0, wrappedSums(quantizedProduct(context, 1, 2, 3)));
}

void evaluateQLinearMatMul(EvalContext& context) {
  Reals sums = quantizedProduct(context, 3, 2, 5);
  sums *= perRow(realOperand(context, 1));
  sums *= perColumn(realOperand(context, 4));
  context.setOutput(0, requantizedSums(context, std::move(sums)));
}

void inferDet(InferContext& context) {
  const Dims* dims = context.shape(0);
  context.setTensor(0, context.element(0), dims ? std::optional(matrixBatch(*dims)) : std::nullopt);
}

void evaluateDet(EvalContext& context) {
  Reals x = realOperand(context, 0);
  if (x.rank() < 2 || x.dims.back() != x.dims[x.rank() - 2]) decline("the matrices are not square");
  declineUnlessFinite(x);
  spendOnLoops(context, {x.count(), x.dims.back()});
  setRealOutput(context, 0, determinants(std::move(x)));
}

void inferGroupedMatMul(InferContext& context) {
  const Dim rows = moreTelling(sizeAlong(context.input(0), 0), sizeAlong(context.input(2), 0));
  const Dim columns = sizeAlong(context.input(1), context.node().intAttribute("transB", 0) != 0 ? 1 : 2);
  context.setTensor(0, context.element(0), Dims{rows, sizeAlong(context.input(2), 1), columns});
}

void evaluateGroupedMatMul(EvalContext& context) {
  const Reals x = realOperandOfRank(context, 0, 2);
  Reals weights = realOperandOfRank(context, 1, 3);
  if (context.node().intAttribute("transB", 0) != 0) weights = transposedMatrices(weights);
  const Array& choices = context.input(2);
  if (choices.rank() != 2 || choices.dims()[0] != x.dims[0]) decline("the indices do not fit the operand");
  const int64_t columns = weights.dims[2];
  const Reals bias = realOperandOfShape(context, 3, {weights.dims[0], columns});
  Reals y = realResult(context, {x.dims[0], choices.dims()[1], columns});
  int64_t choice = 0;
  for (const int64_t group : choices.toInts()) {
    if (group < 0 || group >= weights.dims[0]) decline("group ", group, " is out of range");
    Reals row = paidProduct(context, section(x, 0, choice / y.dims[1], 1), section(weights, 0, group, 1));
    row += section(bias, 0, group, 1);
    for (int64_t column = 0; column < columns; ++column) y[(choice * columns) + column] = row[column];
    ++choice;
  }
  setRealOutput(context, 0, y);
}

}  // namespace

std::optional<Dims> matMulShape(const std::optional<Dims>& a, const std::optional<Dims>& b) {
  if (!a || !b || a->empty() || b->empty()) return std::nullopt;
  Dims dims = broadcastShapes(matrixBatch(*a), matrixBatch(*b));
  if (a->size() > 1) dims.push_back((*a)[a->size() - 2]);
  if (b->size() > 1) dims.push_back(b->back());
  return dims;
}

std::optional<Dims> gemmShape(const InferContext& context, size_t second) {
  const Node& node = context.node();
  std::optional<Dims> dims = shapeOfInput(context, 0);
  // Until version 29, the first operand is always a matrix.
  if (!dims && node.version() < 29) dims = Dims(2, Dim::unknown());
  if (dims && dims->size() > 1 && node.intAttribute("transA", 0) != 0) (*dims)[dims->size() - 2] = dims->back();
  return withSize(std::move(dims), -1, sizeAlong(node.input(second), node.intAttribute("transB", 0) != 0 ? 0 : 1));
}

void inferMatMul(InferContext& context) {
  requireEqualInnerSizes(context, 1);
  context.setTensor(0, context.element(0), matMulShape(shapeOfInput(context, 0), shapeOfInput(context, 1)));
}

void inferGemm(InferContext& context) {
  const Node& node = context.node();
  context.requireEqual(sizeAlong(node.input(0), node.intAttribute("transA", 0) != 0 ? -2 : -1),
                       sizeAlong(node.input(1), node.intAttribute("transB", 0) != 0 ? -1 : -2));
  context.setTensor(0, context.element(0), gemmShape(context, 1));
}

Dim matMulMultiplyAdds(const Node& node) {
  const bool isTransposed = node.intAttribute("transA", 0) != 0 && knownRank(node.input(0)) != size_t{1};
  const int64_t transposedAxis = node.intAttribute("transBatchA", 0) != 0 ? 0 : -2;
  return sizeFrom(node.output()) * sizeAlong(node.input(0), isTransposed ? transposedAxis : -1);
}

OpDefs matrixOps() {
  static constexpr auto kOps = std::to_array<OpDef>({
      {"Det", kLayerTraits, inferDet, evaluateDet},
      clash::checkedBy(clash::inEinsum,
                       {"Einsum", kLayerTraits, inferEinsum, evaluateEinsum, nullptr, einsumMultiplyAdds}),
      clash::checkedBy(clash::inGemm, {"Gemm", kLayerTraits, inferGemm, evaluateGemm, nullptr, matMulMultiplyAdds}),
      {"GroupedMatMul", kLayerTraits, inferGroupedMatMul, evaluateGroupedMatMul, nullptr, matMulMultiplyAdds},
      clash::checkedBy(clash::inMatMul,
                       {"MatMul", kLayerTraits, inferMatMul, evaluateMatMul, nullptr, matMulMultiplyAdds}),
      clash::checkedBy(clash::inMatMul, {"MatMulInteger", kPure, inferMatMulInteger, evaluateMatMulInteger, nullptr,
                                         matMulMultiplyAdds}),
      clash::checkedBy(clash::inQLinearMatMul, {"QLinearMatMul", kQuantizedLayerTraits, inferQLinearMatMul,
                                                evaluateQLinearMatMul, nullptr, matMulMultiplyAdds}),
  });
  return kOps;
}

}  // namespace netlathe::onnx
