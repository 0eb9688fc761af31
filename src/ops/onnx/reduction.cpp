#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <numeric>
#include <span>
#include <utility>
#include <vector>

#include "base/sort.h"
#include "kernels/cast.h"
#include "kernels/elementwise.h"
#include "kernels/math.h"
#include "kernels/movement.h"
#include "kernels/strides.h"
#include "ops/onnx/accessors.h"
#include "ops/onnx/arithmetic.h"
#include "ops/onnx/cumulative.h"
#include "ops/onnx/elementwise_rules.h"
#include "ops/onnx/families.h"
#include "ops/onnx/shape_rules.h"

namespace netlathe::onnx {
namespace {

/// Ascending and counted from the front; nothing if one is repeated or out of range.
std::optional<Ints> resolveReducedAxes(const Node& node, Ints axes, size_t rank) {
  if (axes.empty() && node.intAttribute("noop_with_empty_axes", 0) != 1) {
    axes.resize(rank);
    std::iota(axes.begin(), axes.end(), 0);
  }
  for (int64_t& axis : axes) {
    const std::optional<size_t> index = checkedAxis(axis, rank);
    if (!index) return std::nullopt;
    axis = static_cast<int64_t>(*index);
  }
  sortStably(axes);
  return std::ranges::adjacent_find(axes) == axes.end() ? std::optional(std::move(axes)) : std::nullopt;
}

/// Runtimes read any number but 1 as false, here and in `noop_with_empty_axes`.
bool keepsReducedAxes(const Node& node) { return node.intAttribute("keepdims", 1) == 1; }

template <typename Sizes>
Sizes sizesAfterReducing(const Sizes& sizes, const Ints& axes, bool keepsAxes) {
  Sizes result;
  for (size_t axis = 0; axis < sizes.size(); ++axis) {
    const bool isReduced = std::ranges::binary_search(axes, static_cast<int64_t>(axis));
    if (!isReduced || keepsAxes) result.push_back(isReduced ? 1 : sizes[axis]);
  }
  return result;
}

std::optional<Dims> shapeAfterUnknownAxes(const InferContext& context) {
  const Dims& shape = *context.shape(0);
  if (!keepsReducedAxes(context.node())) {
    const bool dropsOne = context.shape(1) && *context.shape(1) == Dims{1} && !shape.empty();
    return dropsOne ? std::optional(Dims(shape.size() - 1, Dim::unknown())) : std::nullopt;
  }
  Dims sizes = shape;
  std::ranges::replace_if(sizes, [](Dim size) { return size != 1; }, Dim::unknown());
  return sizes;
}

void inferReduce(InferContext& context) {
  const Node& node = context.node();
  std::optional<Dims> shape;
  if (const std::optional<Ints> axes = reducedAxes(node)) {
    shape = sizesAfterReducing(*context.shape(0), *axes, keepsReducedAxes(node));
  } else if (context.shape(0)) {
    shape = shapeAfterUnknownAxes(context);
  } else if (intsArgument(node, "axes", 1) == Ints{} && !keepsReducedAxes(node) &&
             node.intAttribute("noop_with_empty_axes", 0) != 1) {
    shape = Dims{};
  }
  context.setTensor(0, context.element(0), std::move(shape));
}

/// `ofNothing` is the result over an empty axis.
void inferReducedContents(InferContext& context, const Arithmetic& arithmetic, Dim ofNothing) {
  inferReduce(context);
  const Dims* contents = context.contents(0);
  const std::optional<Ints> dims = contents ? context.input(0)->type.staticShape() : std::nullopt;
  const std::optional<Ints> axes = dims ? reducedAxes(context.node()) : std::nullopt;
  if (!axes) return;
  const Ints kept = sizesAfterReducing(*dims, *axes, true);
  const int64_t count = checkedCount(kept).value_or(kMaxContents + 1);
  if (count > kMaxContents) return;
  Dims results(static_cast<size_t>(count), ofNothing);
  std::vector<bool> started(results.size());
  for (StrideWalker walk(*dims, {broadcastStrides(kept, kept.size())}); !walk.done(); walk.next()) {
    const Dim element = unlessBeyondDoubles((*contents)[walk.index()]);
    Dim& result = results[walk.offset()];
    result = started[walk.offset()] ? arithmetic.onDims(result, element) : element;
    result = unlessBeyondDoubles(result);
    started[walk.offset()] = true;
  }
  context.setContents(0, std::move(results));
}

void inferReduceSum(InferContext& context) { inferReducedContents(context, kAddition, 0); }
void inferReduceProd(InferContext& context) { inferReducedContents(context, kMultiplication, 1); }
void inferReduceMin(InferContext& context) { inferReducedContents(context, kMinimum, Dim::unknown()); }
void inferReduceMax(InferContext& context) { inferReducedContents(context, kMaximum, Dim::unknown()); }

std::optional<Ints> searchedAxis(const Node& node, size_t rank) {
  return resolveReducedAxes(node, {node.intAttribute("axis", 0)}, rank);
}

void inferArgExtreme(InferContext& context) {
  const Dims* shape = context.shape(0);
  const std::optional<Ints> axes = shape ? searchedAxis(context.node(), shape->size()) : std::nullopt;
  context.setTensor(
      0, ElementType::Int64,
      axes ? std::optional(sizesAfterReducing(*shape, *axes, keepsReducedAxes(context.node()))) : std::nullopt);
}

/// Operand 0, arranged so that the elements that each result depends on are a row.
struct ReducedRows {
  Array elements;
  Ints resultDims;
  size_t count = 0;
  size_t length = 0;
};

ReducedRows gatherReducedRows(EvalContext& context, const std::optional<Ints>& axes) {
  if (!axes) decline("an axis is repeated or out of range");
  const Array& input = context.input(0);
  ReducedRows rows{.resultDims = sizesAfterReducing(input.dims(), *axes, keepsReducedAxes(context.node()))};
  context.reserve(rows.resultDims);
  Ints dims = sizesAfterReducing(input.dims(), *axes, false);
  const Ints inputStrides = rowMajorStrides(input.dims());
  Ints strides = sizesAfterReducing(inputStrides, *axes, false);
  rows.count = static_cast<size_t>(checkedCount(dims).value_or(0));
  rows.length = rows.count == 0 ? 0 : input.count() / rows.count;
  for (const int64_t axis : *axes) {
    dims.push_back(input.dims()[static_cast<size_t>(axis)]);
    strides.push_back(inputStrides[static_cast<size_t>(axis)]);
  }
  rows.elements = stridedCopy(input, std::move(dims), std::move(strides));
  return rows;
}

ReducedRows gatherReducedRows(EvalContext& context) {
  const Node& node = context.node();
  Ints axes = context.datum(1) ? context.input(1).toInts() : node.intsAttribute("axes");
  return gatherReducedRows(context, resolveReducedAxes(node, std::move(axes), context.input(0).rank()));
}

using ReducedRow = std::span<const double>;

/// Adds up a term for each element. It declines where a runtime's narrower running total would go wrong.
double totalOfRow(ReducedRow row, ElementType type, double (*term)(double)) {
  double total = row.empty() ? 0 : -0.0;
  double magnitude = 0;
  for (const double x : row) {
    const double value = term(x);
    total += value;
    magnitude += std::abs(value);
  }
  if (!isFloat(type)) {
    requireExactInteger(type, magnitude);
  } else if (type != ElementType::Float64 && std::isfinite(magnitude) &&
             magnitude > std::numeric_limits<float>::max()) {
    decline("the result depends on the precision of the running total");
  }
  return total;
}

double sumOfRow(ReducedRow row, ElementType type) {
  return totalOfRow(row, type, [](double x) { return x; });
}

double l1NormOfRow(ReducedRow row, ElementType type) {
  return totalOfRow(row, type, [](double x) { return std::abs(x); });
}

double squaresOfRow(ReducedRow row, ElementType type) {
  return totalOfRow(row, type, [](double x) { return x * x; });
}

double l2NormOfRow(ReducedRow row, ElementType type) { return std::sqrt(squaresOfRow(row, type)); }

double meanOfRow(ReducedRow row, ElementType type) {
  if (row.empty()) decline("runtimes differ on the mean of nothing");
  return sumOfRow(row, type) / static_cast<double>(row.size());
}

double productOfRow(ReducedRow row, ElementType type) {
  const ElementType running = type == ElementType::Float64 ? type : ElementType::Float32;
  double total = 1;
  for (const double x : row) total = isFloat(type) ? roundTo(running, total * x) : requireExactInteger(type, total * x);
  return total;
}

double logSumOfRow(ReducedRow row, ElementType type) {
  if (!isFloat(type)) decline("it is not defined on integers");
  return math::log(sumOfRow(row, type));
}

double logSumExpOfRow(ReducedRow row, ElementType type) {
  if (!isFloat(type)) decline("it is not defined on integers");
  const double largest = std::accumulate(row.begin(), row.end(), -math::kInfinity, kMaximum.onFloats);
  if (!std::isfinite(largest)) return largest;
  double total = 0;
  for (const double x : row) total += math::exp(x - largest);
  return largest + math::log(total);
}

void reduceEachRow(EvalContext& context, double (*reduce)(ReducedRow, ElementType)) {
  ReducedRows rows = gatherReducedRows(context);
  const ElementType type = rows.elements.type();
  const std::vector<double> elements = rows.elements.toDoubles();
  std::vector<double> results(rows.count);
  for (size_t row = 0; row < rows.count; ++row) {
    results[row] = reduce(std::span(elements).subspan(row * rows.length, rows.length), type);
  }
  context.setOutput(0, Array::fromDoubles(type, std::move(rows.resultDims), results));
}

template <double (*kReduce)(ReducedRow, ElementType)>
void evaluateReduce(EvalContext& context) {
  reduceEachRow(context, kReduce);
}

/// Where in each row its largest or smallest element is. Rows are not empty.
Ints extremePositions(const ReducedRows& rows, bool largest, bool last) {
  const ElementType type = rows.elements.type();
  const std::vector<double> floats = isFloat(type) ? rows.elements.toDoubles() : std::vector<double>();
  const Ints integers = isFloat(type) ? Ints() : rows.elements.toInts();
  if (std::ranges::any_of(floats, [](double x) { return std::isnan(x); })) decline("runtimes differ on NaN");
  const auto isWorse = [&](size_t a, size_t b) {
    if (!largest) std::swap(a, b);
    return floats.empty() ? isLessAs(type, integers[a], integers[b]) : floats[a] < floats[b];
  };
  Ints positions(rows.count);
  for (size_t row = 0; row < rows.count; ++row) {
    const size_t start = row * rows.length;
    size_t best = start;
    for (size_t index = start + 1; index < start + rows.length; ++index) {
      if (last ? !isWorse(index, best) : isWorse(best, index)) best = index;
    }
    positions[row] = static_cast<int64_t>(best - start);
  }
  return positions;
}

void reduceToExtreme(EvalContext& context, bool largest) {
  const ReducedRows rows = gatherReducedRows(context);
  const ElementType type = rows.elements.type();
  if (rows.length == 0) {
    // Infinity becomes the end of an integer's range, and for booleans the identities are 0 and 1.
    const double lowest = type == ElementType::Bool ? 0 : -math::kInfinity;
    const std::vector<double> identities(rows.count, largest ? lowest : math::kInfinity);
    return context.setOutput(0, Array::fromDoubles(type, rows.resultDims, identities));
  }
  const Ints positions = extremePositions(rows, largest, false);
  Array result(type, rows.resultDims);
  for (size_t row = 0; row < rows.count; ++row) {
    copyElements(result, row, rows.elements, (row * rows.length) + static_cast<size_t>(positions[row]));
  }
  context.setOutput(0, std::move(result));
}

void locateExtreme(EvalContext& context, bool largest) {
  const ReducedRows rows = gatherReducedRows(context, searchedAxis(context.node(), context.input(0).rank()));
  if (rows.length == 0 && rows.count > 0) decline("the axis is empty");
  const bool last = context.node().intAttribute("select_last_index", 0) != 0;
  context.setOutput(0, Array::fromInts(ElementType::Int64, rows.resultDims, extremePositions(rows, largest, last)));
}

constexpr Traits kExactReduction = kPure | kReduces;
constexpr Traits kInexactReduction = kExactReduction | kRoundsFreely;

constexpr auto kReductionOps = std::to_array<OpDef>({
    {"ArgMax", kPure, inferArgExtreme, [](EvalContext& context) { locateExtreme(context, true); }},
    {"ArgMin", kPure, inferArgExtreme, [](EvalContext& context) { locateExtreme(context, false); }},
    {"CumProd", kPure | kRoundsFreely, inferCumProd, evaluateCumProd},
    {"CumSum", kPure | kRoundsFreely, inferCumSum, evaluateCumSum},
    {"LogCumSumExp", kPure | kRoundsFreely, inferSameAsInput, evaluateLogCumSumExp},
    {"ReduceL1", kInexactReduction, inferReduce, evaluateReduce<l1NormOfRow>},
    {"ReduceL2", kInexactReduction, inferReduce, evaluateReduce<l2NormOfRow>},
    {"ReduceLogSum", kInexactReduction, inferReduce, evaluateReduce<logSumOfRow>},
    {"ReduceLogSumExp", kInexactReduction, inferReduce, evaluateReduce<logSumExpOfRow>},
    {"ReduceMax", kExactReduction, inferReduceMax, [](EvalContext& context) { reduceToExtreme(context, true); }},
    {"ReduceMean", kInexactReduction, inferReduce, evaluateReduce<meanOfRow>},
    {"ReduceMin", kExactReduction, inferReduceMin, [](EvalContext& context) { reduceToExtreme(context, false); }},
    {"ReduceProd", kInexactReduction, inferReduceProd, evaluateReduce<productOfRow>},
    {"ReduceSum", kInexactReduction, inferReduceSum, evaluateReduce<sumOfRow>},
    {"ReduceSumSquare", kInexactReduction, inferReduce, evaluateReduce<squaresOfRow>},
});

}  // namespace

std::optional<Ints> intsArgument(const Node& node, std::string_view name, size_t index) {
  const Value* operand = node.input(index);
  if (!operand) return node.intsAttribute(name);
  return operand->type.staticShape() == Ints{0} ? Ints{} : operand->ints();
}

std::optional<Ints> reducedAxes(const Node& node) {
  const std::optional<size_t> rank = node.input(0)->rank();
  std::optional<Ints> axes = intsArgument(node, "axes", 1);
  return rank && axes ? resolveReducedAxes(node, std::move(*axes), *rank) : std::nullopt;
}

OpDefs reductionOps() { return kReductionOps; }

}  // namespace netlathe::onnx
