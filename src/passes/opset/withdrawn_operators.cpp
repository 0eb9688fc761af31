// No signature vouches for these nodes, so any operand or attribute may be missing.

#include <algorithm>
#include <array>

#include "analysis/inference.h"
#include "ir/traversal.h"
#include "ops/onnx/elementwise_rules.h"
#include "passes/onnx/build.h"
#include "passes/onnx/decompose/decompose.h"
#include "passes/onnx/decompose/formula.h"
#include "passes/opset/missing_operators.h"
#include "passes/opset/older_forms.h"

namespace netlathe::onnx {
namespace {

constexpr std::string_view kExperimentalOperators =
    "Affine ConstantFill Crop DynamicSlice ImageScaler MeanVarianceNormalization ParametricSoftplus Scale ScaledTanh "
    "ThresholdedRelu";

Value* scaledImage(const Node& node, Patch& patch, Formula& formula) {
  const auto* given = node.attributeAs<Floats>("bias");
  if (!given || given->empty()) return formula("Mul(x, #scale)");
  const std::vector<double> bias(given->begin(), given->end());
  formula.let("bias", patch.constant(Array::fromDoubles(node.input(0)->element(), {std::ssize(bias), 1, 1}, bias)));
  return formula("Add(Mul(x, #scale), bias)");
}

Value* croppedImage(const Node& node, Patch& patch) {
  // Left, top, right and bottom; and a height and width that take the place of the last two.
  const Ints border = node.intsAttribute("border");
  const Ints extent = node.intsAttribute("scale");
  const auto isOdd = [](int64_t number) { return number < 0 || number > INT32_MAX; };
  if (border.size() != 4 || std::ranges::any_of(border, isOdd) || std::ranges::any_of(extent, isOdd)) return nullptr;
  const auto along = [&](int64_t axis, size_t side) {
    const int64_t end = border[side + 2] == 0 ? kToTheEnd : -border[side + 2];
    return ConstantSlice{axis, border[side], extent.size() == 2 ? border[side] + extent[1 - side] : end};
  };
  return slice(patch, node.input(0), std::array{along(2, 1), along(3, 0)});
}

Value* standardizedImage(const Node& node, Patch& patch, Formula& formula) {
  const Ints axes = node.intAttribute("across_channels", 0) != 0 ? Ints{0, 1, 2, 3} : Ints{0, 2, 3};
  Value* centred = formula.let("mean", reduce(patch, "ReduceMean", node.input(0), axes, true))("d = Sub(x, mean)");
  if (node.intAttribute("normalize_variance", 1) == 0) return centred;
  return formula.let("variance",
                     reduce(patch, "ReduceMean", formula("Mul(d, d)"), axes, true))("Div(d, Sqrt(variance))");
}

Value* dynamicSlice(const Node& node, Patch& patch) {
  return patch.versionOf("Slice") >= 10 ? patch.op("Slice", node.inputList()) : nullptr;
}

Value* constantFill(const Node& node, Patch& patch) {
  Value* sizes = node.input(0) ? node.input(0) : patch.ints(node.intsAttribute("shape"));
  if (node.input(0) && node.intAttribute("input_as_shape", 0) == 0) sizes = patch.op("Shape", {sizes});
  sizes = converted(patch, sizes, ElementType::Int64);
  if (node.attribute("extra_shape")) sizes = concat(patch, {sizes, patch.ints(node.intsAttribute("extra_shape"))}, 0);
  const ElementType type = elementAttribute(node, "dtype", ElementType::Float32);
  const double value = node.floatAttribute("value", 0);
  return isFloat(type) || isInteger(type) ? filled(patch, Array::fromDoubles(type, {}, {&value, 1}), sizes) : nullptr;
}

Value* standardForm(const Node& node, Patch& patch) {
  const std::string& type = node.op().type;
  if (type == "ConstantFill") return constantFill(node, patch);
  if (!node.input(0)) return nullptr;
  if (type == "DynamicSlice") return dynamicSlice(node, patch);
  if (type == "Crop") return croppedImage(node, patch);
  if (!isFloat(node.input(0)->element())) return nullptr;
  Formula formula(patch, node);
  formula.number("scale", node.floatAttribute("scale", 1)).number("alpha", node.floatAttribute("alpha", 1));
  formula.number("beta", node.floatAttribute("beta", type == "Affine" ? 0 : 1));
  if (type == "ImageScaler" || type == "Scale") return scaledImage(node, patch, formula);
  if (type == "MeanVarianceNormalization") return standardizedImage(node, patch, formula);
  if (type == "Affine") return formula("Add(Mul(x, #alpha), #beta)");
  return formula(type == "ScaledTanh" ? "Mul(Tanh(Mul(x, #beta)), #alpha)" : "Mul(Softplus(Mul(x, #beta)), #alpha)");
}

bool replaceWithdrawn(const Node& node, Patch& patch) {
  patch.adopt({}, node);
  if (node.op().type == "GroupNormalization") return decomposeGroupNorm(node, patch);
  if (node.op().type == "ThresholdedRelu") return node.input(0) && selectAboveThreshold(node, patch);
  return spellOut(node, patch, standardForm(node, patch));
}

constexpr Rule kWithdrawnRule{"withdrawn-operator", Exactness::Rounding,
                              "An operator that ONNX has withdrawn becomes standard ones", "", replaceWithdrawn};

bool lacksSignature(const Node& node) {
  return node.op().isStandard && !node.op().signature && !node.op().function && !node.kept;
}

}  // namespace

bool isExperimental(const Node& node) {
  return lacksSignature(node) && hasWord(kExperimentalOperators, node.op().type);
}

void replaceWithdrawnOperators(Rewriter& rewriter, int64_t opset) {
  Model& model = rewriter.model();
  const auto isDue = [&](const Node* node) {
    return isExperimental(*node) || (lacksSignature(*node) && node->op().type == "GroupNormalization" && opset < 18);
  };
  if (std::ranges::none_of(nodesWithin(model.mainGraph()), isDue)) return;
  inferModel(model);
  // Each replacement gives types to the nodes after it.
  for (Node* node : nodesWithin(model.mainGraph())) {
    if (!node->isAlive() || (isDue(node) && trySpellingOut(rewriter, *node, kWithdrawnRule))) continue;
    inferNode(model, node);
  }
  inferModel(model);
}

}  // namespace netlathe::onnx
