#include <algorithm>
#include <array>
#include <iterator>
#include <limits>

#include "kernels/cast.h"
#include "passes/onnx/build.h"
#include "passes/onnx/match.h"
#include "passes/passes.h"
#include "passes/unfolded_forms.h"
#include "rewrite/effects.h"

namespace netlathe {
namespace onnx {
namespace {

bool isEmptyTensor(const Value* value) {
  return value && value->shape() && std::ranges::find(*value->shape(), Dim(0)) != value->shape()->end();
}

/// Replaces result 0 of `node` by `scalar` in every place.
bool fillResult(const Node& node, Patch& patch, const Array& scalar) {
  const Dims* shape = node.output()->shape();
  return shape && patch.replace(node.output(), filled(patch, scalar, sizesOf(patch, *shape, node.inputs())));
}

bool fillResult(const Node& node, Patch& patch, double number) {
  const ElementType type = node.output()->element();
  return isReal(type) && fillResult(node, patch, Array::fromDoubles(type, {}, {&number, 1}));
}

bool replaceEmptyResults(const Node& node, Patch& patch) {
  if (mustStayUnfolded(node)) return false;
  for (Value* result : node.outputs()) {
    if (!isEmptyTensor(result) || result->element() == ElementType::Undefined || !isPure(node)) continue;
    if (const auto dims = result->type.staticShape())
      patch.replace(result, patch.constant(Array(result->element(), *dims)));
  }
  return !patch.isEmpty();
}

bool reduceEmpty(const Node& node, Patch& patch) {
  if (!isEmptyTensor(node.input(0))) return false;
  if (!node.is("ReduceMin") && !node.is("ReduceMax")) return fillResult(node, patch, node.is("ReduceProd") ? 1 : 0);
  constexpr double kInfinity = std::numeric_limits<double>::infinity();
  return isCommonFloat(node.output()->element()) &&
         fillResult(node, patch, node.is("ReduceMin") ? kInfinity : -kInfinity);
}

bool multiplyEmpty(const Node& node, Patch& patch) {
  Value* result = node.output();
  if (!(isEmptyTensor(node.input(0)) || isEmptyTensor(node.input(1))) || !result->shape()) return false;
  Value* bias = node.input(2);
  if (!bias) return fillResult(node, patch, 0);
  if (node.floatAttribute("beta", 1) != 1 || result->shape()->size() < 2) return false;
  if (!node.is("Gemm")) {
    if (!bias->constant()) return false;
    Ints dims(result->shape()->size() - 1, 1);
    dims[0] = bias->constant()->count();
    bias = patch.constant(reshapedTensor(*bias->constant(), dims));
  }
  Value* sizes = sizesOf(patch, *result->shape(), node.inputs());
  return sizes && patch.replace(result, patch.op("Expand", {bias, sizes}));
}

bool padEmpty(const Node& node, Patch& patch) {
  if (!isEmptyTensor(node.input(0)) || node.stringAttribute("mode", "constant") != "constant") return false;
  if (!node.input(2)) return fillResult(node, patch, node.floatAttribute("value", 0));
  const auto fill = fillOf(node.input(2));
  return fill && fillResult(node, patch, *fill);
}

bool dropEmptyOperands(const Node& node, Patch& patch) {
  const auto addsNothing = [along = node.intAttribute("axis", 0)](const Value* part) {
    const auto axis = part->rank() ? checkedAxis(along, *part->rank()) : std::nullopt;
    return axis && (*part->shape())[*axis] == 0;
  };
  if (std::ranges::none_of(node.inputs(), addsNothing)) return false;
  Values parts;
  std::ranges::remove_copy_if(node.inputs(), std::back_inserter(parts), addsNothing);
  return patch.replace(node.output(),
                       parts.empty() ? node.input(0) : concat(patch, parts, node.intAttribute("axis", 0)));
}

bool scatterNothing(const Node& node, Patch& patch) {
  return isEmptyTensor(node.input(2)) && patch.replace(node.output(), node.input(0));
}

constexpr std::array kEmptyTensorRules{
    Rule{"empty-result", Exactness::Exact, "A result of static shape without elements is a constant", "",
         replaceEmptyResults, kPure},
    Rule{"empty-reduce", Exactness::Exact, "Over nothing, a sum is 0, a product 1, a minimum +inf and a maximum -inf",
         "ReduceSum ReduceSumSquare ReduceL1 ReduceL2 ReduceProd ReduceMin ReduceMax", reduceEmpty},
    Rule{"empty-product", Exactness::Exact, "A matrix product or convolution over nothing is 0, plus its bias",
         "MatMul Gemm Conv ConvTranspose", multiplyEmpty},
    Rule{"empty-pad", Exactness::Exact, "A Pad of nothing is its fill", "Pad", padEmpty},
    Rule{"empty-concat", Exactness::Exact, "An operand of size 0 along the axis adds nothing", "Concat",
         dropEmptyOperands},
    Rule{"empty-scatter", Exactness::Exact, "A Scatter of no updates is its data", "Scatter ScatterElements ScatterND",
         scatterNothing},
};

}  // namespace
}  // namespace onnx

constinit const Pass kEmptyTensorsPass{.name = "empty-tensors",
                                       .summary = "Simplifies around tensors that are proved to have no elements",
                                       .rules = onnx::kEmptyTensorRules,
                                       .dialect = "onnx"};

}  // namespace netlathe
