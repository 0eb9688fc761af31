#include "ops/onnx/cumulative.h"

#include <cmath>
#include <utility>
#include <vector>

#include "kernels/float_format.h"
#include "kernels/math.h"
#include "kernels/strides.h"
#include "ops/onnx/arithmetic.h"
#include "ops/onnx/shape_rules.h"

namespace netlathe::onnx {
namespace {

/// Replaces each element by the running result along `axis`, as the node's attributes direct.
template <typename Element, typename Combine>
void accumulateAlong(const Node& node, Ints dims, size_t axis, std::vector<Element>& elements, Element identity,
                     Combine combine) {
  if (elements.empty()) return;
  const bool exclusive = node.intAttribute("exclusive", 0) != 0;
  const bool reverse = node.intAttribute("reverse", 0) != 0;
  const Ints strides = rowMajorStrides(dims);
  const int64_t length = std::exchange(dims[axis], 1);
  for (StrideWalker walk(std::move(dims), {strides}); !walk.done(); walk.next()) {
    Element total = identity;
    for (int64_t step = 0; step < length; ++step) {
      const int64_t position = reverse ? length - 1 - step : step;
      Element& element = elements[walk.offset() + static_cast<size_t>(position * strides[axis])];
      const Element before = std::exchange(total, step == 0 ? element : combine(total, element));
      element = exclusive ? before : total;
    }
  }
}

std::optional<size_t> accumulatedAxis(const std::optional<Ints>& axis, size_t rank) {
  return axis && axis->size() == 1 ? checkedAxis(axis->front(), rank) : std::nullopt;
}

size_t requireAccumulatedAxis(const Ints& axis, const Array& input) {
  const std::optional<size_t> index = accumulatedAxis(axis, input.rank());
  if (!index) decline("the axis is not one number within the rank");
  return *index;
}

void inferCumulative(InferContext& context, const Arithmetic& arithmetic, Dim identity) {
  inferSameAsInput(context);
  const std::optional<Ints> dims = context.contents(0) ? context.input(0)->type.staticShape() : std::nullopt;
  const std::optional<size_t> axis = dims ? accumulatedAxis(context.input(1)->ints(), dims->size()) : std::nullopt;
  if (!axis) return;
  Dims contents = *context.contents(0);
  accumulateAlong(context.node(), *dims, *axis, contents, identity, arithmetic.onDims);
  context.setContents(0, std::move(contents));
}

void evaluateCumulative(EvalContext& context, const Arithmetic& arithmetic, int64_t identity) {
  const Array& input = context.input(0);
  const ElementType type = input.type();
  const size_t axis = requireAccumulatedAxis(context.input(1).toInts(), input);
  if (isFloat(type)) {
    std::vector<double> elements = input.toDoubles();
    accumulateAlong(context.node(), input.dims(), axis, elements, static_cast<double>(identity),
                    [&](double a, double b) { return roundTo(type, arithmetic.onFloats(a, b)); });
    return context.setOutput(0, Array::fromDoubles(type, input.dims(), elements));
  }
  Ints elements = input.toInts();
  accumulateAlong(context.node(), input.dims(), axis, elements, identity,
                  [&](int64_t a, int64_t b) { return arithmetic.onIntegers(a, b, type); });
  context.setOutput(0, Array::fromInts(type, input.dims(), elements));
}

double logAddExp(double a, double b) {
  const double larger = kMaximum.onFloats(a, b);
  return std::isfinite(larger) ? larger + math::softplus(-std::abs(a - b)) : larger;
}

}  // namespace

void inferCumSum(InferContext& context) { inferCumulative(context, kAddition, 0); }
void inferCumProd(InferContext& context) { inferCumulative(context, kMultiplication, 1); }
void evaluateCumSum(EvalContext& context) { evaluateCumulative(context, kAddition, 0); }
void evaluateCumProd(EvalContext& context) { evaluateCumulative(context, kMultiplication, 1); }

void evaluateLogCumSumExp(EvalContext& context) {
  const Array& input = context.input(0);
  const size_t axis = requireAccumulatedAxis({context.node().intAttribute("axis", 0)}, input);
  std::vector<double> elements = input.toDoubles();
  accumulateAlong(context.node(), input.dims(), axis, elements, -math::kInfinity, logAddExp);
  context.setOutput(0, Array::fromDoubles(input.type(), input.dims(), elements));
}

}  // namespace netlathe::onnx
