// The operators that normalize along some axes.

#include "passes/onnx/build.h"
#include "passes/onnx/decompose/decompose.h"
#include "passes/onnx/decompose/formula.h"

namespace netlathe::onnx {
namespace {

/// From the axis in the node's attribute to the last; empty if that takes a rank that is unknown.
Ints trailingAxes(const Node& node, int64_t fallback) {
  const int64_t axis = node.intAttribute("axis", fallback);
  const auto rank = node.input(0)->rank();
  if (!rank) return axis == -1 ? Ints{-1} : Ints{};
  const auto first = checkedAxis(axis, *rank);
  return first ? countingInts(*rank - *first, static_cast<int64_t>(*first)) : Ints{};
}

/// With the names `mean`, `deviation` and `y`. Squares would overflow in half precision, so it is wider than that.
Formula standardization(Patch& patch, const Node& node, const Ints& axes) {
  const ElementType type = computingType(node.input(0)->element());
  Formula formula(patch, type);
  formula.let("x", converted(patch, node.input(0), type)).number("e", node.floatAttribute("epsilon", 1e-5F));
  formula.let("mean", reduce(patch, "ReduceMean", formula("x"), axes, true));
  formula(node.is("RMSNormalization") ? "d = x" : "d = Sub(x, mean)");
  formula.let("variance", reduce(patch, "ReduceMean", formula("Pow(d, 2)"), axes, true));
  formula("deviation = Sqrt(Add(variance, #e)); y = Div(d, deviation)");
  return formula;
}

/// `y` times the node's scale plus its bias, which get `unitAxes` more axes at their end.
Value* scaledAndShifted(const Node& node, Patch& patch, Value* y, size_t unitAxes) {
  const Ints axes = countingInts(unitAxes, 1);
  const ElementType type = node.input(1)->element();
  Formula formula(patch, type);
  formula.let("y", converted(patch, y, type));
  formula.let("g", unsqueeze(patch, node.input(1), axes)).let("b", unsqueeze(patch, node.input(2), axes));
  return formula(node.input(2) ? "Add(Mul(y, g), b)" : "Mul(y, g)");
}

}  // namespace

bool decomposeLayerNorm(const Node& node, Patch& patch) {
  Formula formula = standardization(patch, node, trailingAxes(node, -1));
  const auto statistic = [&](size_t index, std::string_view expression) {
    return node.output(index) ? converted(patch, formula(expression), node.output(index)->element()) : nullptr;
  };
  return spellOutAll(
      node, patch,
      {scaledAndShifted(node, patch, formula("y"), 0), statistic(1, "mean"), statistic(2, "Div(1, deviation)")});
}

bool decomposeInstanceNorm(const Node& node, Patch& patch) {
  const Ints axes = trailingAxes(node, 2);
  return spellOut(node, patch, scaledAndShifted(node, patch, standardization(patch, node, axes)("y"), axes.size()));
}

/// Version 18, which has no signature, has a scale and a bias for each group.
bool decomposeGroupNorm(const Node& node, Patch& patch) {
  constexpr int64_t kMaxGroups = 1 << 16;
  Value* x = node.input(0);
  const int64_t groups = node.intAttribute("num_groups", 0);
  if (!x || !node.input(1) || !node.input(2) || x->rank() < 2 || groups < 1 || groups > kMaxGroups) return false;
  const bool isPerGroup = node.version() < 21;
  const auto parameter = [&](size_t index, double neutral) {
    if (isPerGroup) return node.input(index);
    return patch.constant(uniformTensor(Array::fromDoubles(x->element(), {}, {&neutral, 1}), {groups}));
  };
  const std::span<const Dim> sizes = *x->shape();
  const Dim members = floorDivide(sizes[1], groups) * product(sizes.subspan(2));
  if (!isFloat(x->element())) return false;
  Value* parts = patch.op("Reshape", {x, patch.ints({0, groups, members.asNumber().value_or(-1)})});
  Value* normal = patch.op("InstanceNormalization", {parts, parameter(1, 1), parameter(2, 0)},
                           {{"epsilon", node.floatAttribute("epsilon", 1e-5F)}});
  Value* y = patch.op("Reshape", {normal, patch.op("Shape", {x})});
  patch.allowMoreData();
  return spellOut(node, patch, isPerGroup ? y : scaledAndShifted(node, patch, y, sizes.size() - 2));
}

bool decomposeSoftmax(const Node& node, Patch& patch) {
  const Ints axes = node.version() < 13 ? trailingAxes(node, 1) : Ints{node.intAttribute("axis", -1)};
  Formula formula(patch, node);
  formula.let("max", reduce(patch, "ReduceMax", node.input(0), axes, true));
  formula.let("sum", reduce(patch, "ReduceSum", formula("d = Sub(x, max); e = Exp(d)"), axes, true));
  return spellOut(node, patch, formula(node.is("Softmax") ? "Div(e, sum)" : "Sub(d, Log(sum))"));
}

}  // namespace netlathe::onnx
