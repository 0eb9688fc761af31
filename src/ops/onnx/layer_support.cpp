#include "ops/onnx/layer_support.h"

#include <algorithm>
#include <cmath>
#include <span>
#include <utility>

#include "kernels/cast.h"
#include "kernels/math.h"

namespace netlathe::onnx {
namespace {

void spendOnSizes(EvalContext& context, std::span<const int64_t> sizes) {
  std::optional<int64_t> steps = 1;
  for (const int64_t size : sizes) {
    steps = checkedMultiply(*steps, std::max<int64_t>(size, 1));
    if (!steps || size < 0) decline("sizes [", join(sizes), "] are out of range");
  }
  context.spend(static_cast<uint64_t>(*steps));
}

}  // namespace

Dim sizeAlong(const Value* value, int64_t axis) {
  const std::optional<size_t> index = checkedAxis(axis, knownRank(value).value_or(0));
  return index ? (*value->shape())[*index] : Dim::unknown();
}

Dim sizeFrom(const Value* value, size_t axis) {
  const std::optional<size_t> rank = knownRank(value);
  return rank && *rank >= axis ? product(std::span(*value->shape()).subspan(axis)) : Dim::unknown();
}

std::optional<size_t> knownRank(const Value* value) { return value ? value->rank() : std::nullopt; }

Dim countAttribute(const Node& node, std::string_view name) {
  const int64_t count = node.intAttribute(name, 0);
  return count > 0 ? Dim(count) : Dim::unknown();
}

std::optional<Dims> withSize(std::optional<Dims> dims, int64_t axis, Dim size) {
  const std::optional<size_t> index = checkedAxis(axis, dims ? dims->size() : 0);
  if (!dims || !index) return std::nullopt;
  (*dims)[*index] = size;
  return dims;
}

void spendOnLoops(EvalContext& context, std::initializer_list<int64_t> sizes) { spendOnSizes(context, sizes); }

Reals realOperand(EvalContext& context, size_t index) {
  const Array& array = context.input(index);
  if (!isReal(array.type())) decline("operand ", index, " does not hold real numbers");
  spendOnSizes(context, array.dims());
  return Reals(array);
}

Reals realOperandOfRank(EvalContext& context, size_t index, size_t rank) {
  if (context.input(index).rank() != rank) decline("operand ", index, " does not have ", rank, " axes");
  return realOperand(context, index);
}

Reals realOperandOfShape(EvalContext& context, size_t index, const Ints& dims, double fallback) {
  if (!context.datum(index)) {
    spendOnSizes(context, dims);
    return Reals(dims, fallback);
  }
  if (context.input(index).dims() != dims) decline("operand ", index, " does not have sizes [", join(dims), "]");
  return realOperand(context, index);
}

void reserveResult(EvalContext& context, const Ints& dims) {
  spendOnSizes(context, dims);
  context.reserve(dims);
}

Reals realResult(EvalContext& context, Ints dims) {
  reserveResult(context, dims);
  return Reals(std::move(dims));
}

Ints resultSizes(const std::optional<Dims>& dims) {
  std::optional<Ints> sizes = dims ? toNumbers(*dims) : std::nullopt;
  if (!sizes) decline("the operands and attributes do not settle the result's sizes");
  return std::move(*sizes);
}

void setRealOutput(EvalContext& context, size_t output, const Reals& result) {
  if (context.node().output(output)) context.setOutput(output, result.toArray(context.input(0).type()));
}

void declineUnlessFinite(const Reals& x) {
  if (!std::ranges::all_of(x.values, [](double value) { return std::isfinite(value); })) {
    decline("runtimes disagree on infinities and NaNs here");
  }
}

Array requantizedSums(EvalContext& context, Reals sums) {
  const ElementType type = context.input(7).type();
  const Reals scale = reshaped(realOperand(context, 6), {});
  const Reals zero = reshaped(realOperand(context, 7), {});
  sums /= scale;
  declineUnlessFinite(sums);
  for (double& sum : sums.values) sum = (isInteger(type) ? math::roundEven(sum) : sum) + zero[0];
  return sums.toArray(type);
}

Array wrappedSums(const Reals& sums) { return castArray(sums.toArray(ElementType::Int64), ElementType::Int32); }

}  // namespace netlathe::onnx
