// A normalization first becomes its operator with a scale of ones, which then takes in the scale and bias after it.

#include <algorithm>
#include <array>
#include <optional>
#include <string>
#include <utility>

#include "base/error.h"
#include "passes/onnx/build.h"
#include "passes/onnx/formulas.h"
#include "passes/onnx/match.h"
#include "passes/onnx/pattern.h"
#include "passes/passes.h"

namespace netlathe {
namespace onnx {
namespace {

/// A parameter that changes nothing, with some sizes of `x`. A long one is not stored, so that the data does not grow.
Value* neutralParameter(Patch& patch, Value* x, double number, const Dims& sizes) {
  constexpr int64_t kLongestStored = 512;
  const Array scalar = Array::fromDoubles(x->element(), {}, {&number, 1});
  const auto dims = toNumbers(sizes);
  if (dims && checkedCount(*dims).value_or(INT64_MAX) <= kLongestStored)
    return patch.constant(uniformTensor(scalar, *dims));
  return filled(patch, scalar, sizesOf(patch, sizes, std::array{x}));
}

/// These operators compute in single precision.
bool canNormalize(const Patch& patch, std::string_view type, const Value& x) {
  return (x.element() == ElementType::Float32 || x.element() == ElementType::Float16) && x.shape() &&
         mayMake(patch, type, x.element());
}

/// The operator `type` over the last axes of `x`, with neutral parameters.
Value* normalized(Patch& patch, std::string_view type, Value* x, const Ints& axes, double epsilon) {
  if (!canNormalize(patch, type, *x) || axes.empty() || epsilon < 0) return nullptr;
  const std::span<const Dim> sizes = *x->shape();
  const bool perChannel = type == "InstanceNormalization";
  if (static_cast<size_t>(axes[0]) + axes.size() != sizes.size() || (perChannel && axes[0] != 2)) return nullptr;
  const auto spanned = perChannel ? sizes.subspan(1, 1) : sizes.last(axes.size());
  const Dims dims(spanned.begin(), spanned.end());
  if (!perChannel && checkedCount(toNumbers(dims).value_or(Ints{0})).value_or(0) == 0) return nullptr;
  Value* ones = neutralParameter(patch, x, 1, dims);
  if (!ones) return nullptr;
  const Attributes attributes{{"epsilon", static_cast<float>(epsilon)}};
  if (perChannel) return patch.op(type, {x, ones, neutralParameter(patch, x, 0, dims)}, attributes);
  // ONNX Runtime 1.18 aborts on a LayerNormalization after an Add that has no bias.
  Value* zeros = type == "LayerNormalization" ? neutralParameter(patch, x, 0, dims) : nullptr;
  return patch.op(type, {x, ones, zeros}, withAttribute(attributes, "axis", -static_cast<int64_t>(axes.size())));
}

/// `operand`, which is broadcast against the result of the normalization, as one of its parameters.
Value* asParameter(Patch& patch, const Node& norm, Value* operand) {
  const Value* result = norm.output();
  if (!result->shape() || !norm.input(1)->shape() || !broadcastsInto(operand, result)) return nullptr;
  const Dims& sizes = *norm.input(1)->shape();
  Dims wanted = sizes;
  const bool perChannel = norm.is("InstanceNormalization") || norm.is("GroupNormalization");
  if (perChannel) wanted.resize(std::max<size_t>(*result->rank(), 2) - 1, 1);
  const Dims& given = *operand->shape();
  if (given.size() < wanted.size()) return nullptr;
  wanted.insert(wanted.begin(), given.size() - wanted.size(), 1);
  const auto dims = toNumbers(sizes);
  if (given != wanted || !dims) return nullptr;
  if (given != sizes && operand->constant())
    return patch.constant(reshapedTensor(*operand->constant(), *dims), operand->name);
  const Node* producer = operand->producer();
  return reshape(patch, producer && producer->has(kReshapes) ? producer->input(0) : operand, sizes);
}

bool absorbParameter(const Node& node, Patch& patch, std::string_view type) {
  for (size_t side = 0; side < 2 && (node.is("Mul") || node.is("Add")); ++side) {
    const Node* norm = soleProducer(node.input(side), type);
    if (!norm || norm->outputs().size() != 1 || (norm->input(2) && fillNumber(norm->input(2)) != 0)) continue;
    if (node.is("Mul") ? fillNumber(norm->input(1)) != 1 : norm->is("RMSNormalization")) continue;
    if (Value* parameter = asParameter(patch, *norm, node.input(1 - side))) {
      return patch.replace(node, patch.rebuildWith(*norm, node.is("Mul") ? 1 : 2, parameter));
    }
  }
  return false;
}

bool fuseStandardization(const Node& node, Patch& patch, std::string_view type) {
  if (absorbParameter(node, patch, type)) return true;
  auto formula = matchStandardization(node);
  if (!formula) return false;
  Match& names = formula->names;
  names.bindings.push_back({"y", normalized(patch, type, names["x"], formula->axes, names.number("e"))});
  const std::string_view scaled = names["b"] ? "Add(Mul(y, g), b)" : "Mul(y, g)";
  return patch.replace(node.output(), build(patch, names["g"] ? scaled : "y", names, node.output()->element()));
}

bool fuseLayerNorm(const Node& node, Patch& patch) { return fuseStandardization(node, patch, "LayerNormalization"); }

/// Whether a scale for each position of the last axis follows, as it does in a layer normalization.
bool precedesLayerScale(const Node& node) {
  if (!node.is("Div") || !node.output()->hasOneUse()) return false;
  const auto [user, index] = node.output()->uses()[0];
  return user->is("Mul") && user->input(1 - index)->constant() && user->input(1 - index)->rank() == 1;
}

bool normalizeRows(const Node& node, Patch& patch) {
  return precedesLayerScale(node) && patch.versionOf("LayerNormalization") == 0 &&
         fuseStandardization(node, patch, "InstanceNormalization");
}

bool fuseInstanceNorm(const Node& node, Patch& patch) {
  return !precedesLayerScale(node) && fuseStandardization(node, patch, "InstanceNormalization");
}

/// The operator widens half precision by itself, and rounds before it scales.
bool absorbWidening(const Node& cast, Patch& patch) {
  const Node* norm = soleProducer(cast.input(0), "RMSNormalization");
  const Node* widening = norm && fillNumber(norm->input(1)) == 1 ? norm->input(0)->producedBy("Cast") : nullptr;
  Value* x = widening ? widening->input(0) : nullptr;
  if (!x || x->element() != ElementType::Float16 || cast.output()->element() != ElementType::Float16 ||
      norm->intAttribute("stash_type", 1) != 1 || !norm->input(1)->type.staticShape()) {
    return false;
  }
  return patch.replace(cast, patch.rebuild(*norm, {x, neutralParameter(patch, x, 1, *norm->input(1)->shape())}));
}

bool fuseRmsNorm(const Node& node, Patch& patch) {
  if (node.is("Cast")) return absorbWidening(node, patch);
  if (absorbParameter(node, patch, "RMSNormalization")) return true;
  const auto formula = matchRootMeanSquare(node);
  return formula && patch.replace(node.output(), normalized(patch, "RMSNormalization", formula->names["x"],
                                                            formula->axes, formula->names.number("e")));
}

bool fuseGroupNorm(const Node& node, Patch& patch) {
  constexpr std::string_view kType = "GroupNormalization";
  // Before version 21 it has a scale for each group, not for each channel.
  if (patch.versionOf(kType) < 21) return false;
  if (!node.is("Reshape")) return absorbParameter(node, patch, kType);
  const Node* norm = soleProducer(node.input(0), "InstanceNormalization");
  const Node* grouping = norm ? soleProducer(norm->input(0), "Reshape") : nullptr;
  if (!grouping || fillNumber(norm->input(1)) != 1 || fillNumber(norm->input(2)) != 0) return false;
  Value* x = grouping->input(0);
  const Dims* grouped = grouping->output()->shape();
  if (!canNormalize(patch, kType, *x) || !sameShape(x->type, node.output()->type) || x->rank() < 3 || !grouped ||
      grouped->size() < 3 || (*grouped)[0] != (*x->shape())[0]) {
    return false;
  }
  const int64_t channels = (*x->shape())[1].asNumber().value_or(0);
  const int64_t groups = (*grouped)[1].asNumber().value_or(0);
  if (channels <= 0 || groups <= 0 || channels % groups != 0) return false;
  const Values operands{x, neutralParameter(patch, x, 1, {channels}), neutralParameter(patch, x, 0, {channels})};
  return patch.replace(node.output(), patch.op(kType, operands, withAttribute(norm->attributes, "num_groups", groups)));
}

constexpr std::array kNormalizationRules{
    Rule{"fuse-layer-norm", Exactness::Rounding,
         "(x - mean) / Sqrt(variance + e) * g + b over the last axes is LayerNormalization", "Div Mul Add",
         fuseLayerNorm},
    Rule{"fuse-instance-norm", Exactness::Rounding,
         "The same over the axes after the channels is InstanceNormalization", "Div Mul Add", fuseInstanceNorm},
    // It hides the normalization from tools and runtimes that would fuse it.
    Rule{.name = "layer-norm-by-rows",
         .exactness = Exactness::Rounding,
         .identity =
             "Before opset 17, a layer normalization of rank 3 is an InstanceNormalization with a channel for each row",
         .operators = "Div",
         .apply = normalizeRows,
         .onRequest = true},
    Rule{"fuse-rms-norm", Exactness::Rounding, "x / Sqrt(mean square + e) * g over the last axes is RMSNormalization",
         "Div Mul Cast", fuseRmsNorm},
    // ONNX Runtime has no kernel for it, and runs its definition more slowly.
    Rule{.name = "fuse-group-norm",
         .exactness = Exactness::Rounding,
         .identity = "InstanceNormalization between a Reshape into groups and its reverse is GroupNormalization",
         .operators = "Reshape Mul Add",
         .apply = fuseGroupNorm,
         .onRequest = true},
};

}  // namespace
}  // namespace onnx

constinit const Pass kNormalizationsPass{.name = "normalizations",
                                         .summary = "Replaces the arithmetic of a normalization by its operator",
                                         .rules = onnx::kNormalizationRules,
                                         .dialect = "onnx"};

}  // namespace netlathe
