// The changelog of the standard operators from opset 8 on, without the steps that only allow other types.

#include <algorithm>
#include <array>
#include <numeric>
#include <utility>

#include "passes/onnx/build.h"
#include "passes/onnx/decompose/formula.h"
#include "passes/opset/adapters.h"

namespace netlathe::onnx {
namespace {

/// Before version 13 it works on all axes from `axis` on, as one.
void raiseSoftmax(NodeForm& form) {
  const auto axis = form.get<int64_t>("axis", 1);
  Value* x = form.input(0);
  if (const auto first = x->shape() ? checkedAxis(axis, x->shape()->size()) : std::nullopt; first || axis == -1) {
    const auto isOne = [](Dim size) { return size == 1; };
    if (!first || std::ranges::all_of(std::span(*x->shape()).subspan(*first + 1), isOne)) return form.set("axis", axis);
  }
  form.inputs = {form.patch.op("Flatten", {x}, {{"axis", axis}})};
  form.set("axis", int64_t{1});
  form.restoreResult = [x, &patch = form.patch](Value* rows) {
    const Attributes exactly = patch.versionOf("Reshape") >= 14 ? Attributes{{"allowzero", int64_t{1}}} : Attributes{};
    return patch.op("Reshape", {rows, patch.op("Shape", {x})}, exactly);
  };
}

void lowerSoftmax(NodeForm& form) {
  const auto given = form.get<int64_t>("axis", -1);
  form.set("axis", given);
  if (given == -1) return;
  const std::span<const Dim> sizes = operandSizes(form);
  const auto axis = checkedAxis(given, sizes.size());
  if (!axis) refuseNode("its axis is out of range");
  if (std::ranges::all_of(sizes.subspan(*axis + 1), [](Dim size) { return size == 1; })) return;
  Ints swap(sizes.size());
  std::iota(swap.begin(), swap.end(), 0);
  std::swap(swap[*axis], swap.back());
  form.inputs = {transpose(form.patch, form.input(0), swap)};
  form.set("axis", int64_t{-1});
  form.restoreResult = [swap, &patch = form.patch](Value* y) { return transpose(patch, y, swap); };
}

/// A computed entry means that size, as everywhere. A written 0 must be one that copying gives too.
void lowerAllowZero(NodeForm& form) {
  const auto& target = form.input(1)->contents;
  if (form.get<int64_t>("allowzero", 0) == 0 || !target) return;
  const Dims* sizes = form.input(0)->shape();
  for (size_t axis = 0; axis < target->size(); ++axis) {
    if ((*target)[axis] == 0 && !(sizes && axis < sizes->size() && (*sizes)[axis] == 0)) {
      refuseNode("it asks for a size of 0");
    }
  }
}

/// Version 18 has a scale and a bias for each group, and version 21 for each channel.
void raiseGroupNorm(NodeForm& form) {
  if (form.inputs.size() != 3 || std::ranges::count(form.inputs, nullptr) > 0) refuseNode("it lacks an operand");
  Patch& patch = form.patch;
  const auto groups = form.get<int64_t>("num_groups", 1);
  Value* width = patch.op("Div", {sizeAlong(patch, form.input(0), 1), patch.ints({groups})});
  Value* sizes = concat(patch, {patch.ints({groups}), width}, 0);
  for (Value*& parameter : std::span(form.inputs).subspan(1)) {
    parameter = patch.op("Reshape", {patch.op("Expand", {unsqueeze(patch, parameter, {1}), sizes}), patch.ints({-1})});
  }
}

void requireInference(NodeForm& form) {
  if (form.original.outputs().size() > 1) refuseNode("it is in training mode");
}

bool maskSpansKeys(const NodeForm& form) {
  const auto length = [&form](size_t index, size_t fromEnd) {
    const Dims* sizes = form.input(index)->shape();
    return sizes && sizes->size() >= fromEnd ? (*sizes)[sizes->size() - fromEnd] : Dim::unknown();
  };
  if (!form.input(3)) return true;
  return length(3, 1) != Dim::unknown() && length(3, 1) == length(1, 2) + (form.input(4) ? length(4, 2) : Dim(0));
}

/// A mask that is shorter than the keys is broadcast in version 23, and padded in version 24.
void raiseAttentionMask(NodeForm& form) {
  if (maskSpansKeys(form)) return;
  Patch& patch = form.patch;
  Value* length = sizeAlong(patch, form.input(1), -2);
  if (form.input(4)) length = patch.op("Add", {length, sizeAlong(patch, form.input(4), -2)});
  form.inputs[3] = patch.op("Expand", {form.input(3), length});
}

void lowerAttentionMask(NodeForm& form) {
  if (!maskSpansKeys(form)) refuseNode("its mask may be shorter than its keys");
}

void requireSameSaturation(NodeForm& form) {
  const ElementType type = form.original.output()->element();
  if ((type == ElementType::Float8E4M3FNUZ || type == ElementType::Float8E5M2FNUZ) &&
      form.get<int64_t>("saturate", 1) != 0) {
    refuseNode("version 24 changes what infinity becomes in ", elementName(type));
  }
}

void requireOneScale(NodeForm& form) {
  const auto sizes = form.input(1)->type.staticShape();
  if (!sizes || checkedCount(*sizes) != 1) refuseNode("it may have a scale for each position of an axis");
}

void requireMatrix(NodeForm& form) {
  if (operandSizes(form).size() != 2) refuseNode("its first operand is not a matrix");
}

void addGemmBias(NodeForm& form) {
  if (form.input(2)) return;
  if (form.input(0)->element() == ElementType::Undefined) refuseNode("the type of its operand is not known");
  form.setInput(2, form.patch.constant(Array(form.input(0)->element(), {1})));
}

/// Version 10 finds only the largest, and always sorts them.
void lowerTopKOrder(NodeForm& form) {
  lowerNegativeAxes(form);
  if (form.get<int64_t>("largest", 1) != 0) return;
  form.inputs[0] = form.patch.op("Neg", {form.input(0)});
  form.restoreResult = [&patch = form.patch](Value* values) { return patch.op("Neg", {values}); };
}

void requireCarriedValue(NodeForm& form) {
  if (form.inputs.size() < 3) refuseNode("it carries no value");
}

void requireLikeBranches(NodeForm& form) {
  const auto first = form.original.graphAttribute("then_branch")->outputs();
  const auto second = form.original.graphAttribute("else_branch")->outputs();
  for (size_t index = 0; index < std::min(first.size(), second.size()); ++index) {
    if (contradict(first[index]->type, second[index]->type)) refuseNode("its branches give different shapes");
  }
}

void requireIntegerRemainder(NodeForm& form) {
  if (form.get<int64_t>("fmod", 0) == 0 && !isInteger(form.input(0)->element())) {
    refuseNode("it rounds a quotient of floats down");
  }
}

void requireOptional(NodeForm& form) {
  if (!form.input(0) || form.input(0)->type.kind != TypeKind::Optional) refuseNode("its operand is not an optional");
}

void forbidOptionals(NodeForm& form) {
  for (const auto values : {form.original.inputs(), form.original.outputs()}) {
    for (const Value* value : values) {
      if (value && value->type.kind == TypeKind::Optional) refuseNode("it passes an optional on");
    }
  }
}

void forbidExtremes(NodeForm& form) {
  forbidValue(form, "reduction", "max");
  forbidValue(form, "reduction", "min");
}

void requireOlderScatter(NodeForm& form) {
  if (std::ranges::count(splitWords("none add mul max min"), form.get<std::string>("reduction", "none")) == 0) {
    refuseNode("its reduction is a newer one");
  }
  const Dims* indices = form.input(1)->shape();
  if (form.type == "ScatterND" && indices && !indices->empty() && indices->back() == 0) {
    refuseNode("its indices are empty tuples");
  }
}

/// Before version 29 its coefficients are fixed, at other values than the defaults since.
constexpr float kOldHammingAlpha = 25.0F / 46;
constexpr float kOldHammingBeta = 21.0F / 46;

void raiseHammingWindow(NodeForm& form) {
  form.set("alpha", kOldHammingAlpha);
  form.set("beta", kOldHammingBeta);
}

void lowerHammingWindow(NodeForm& form) {
  if (form.get<float>("alpha", 0) != kOldHammingAlpha || form.get<float>("beta", 0) != kOldHammingBeta) {
    refuseNode("its coefficients are not 25/46 and 21/46");
  }
}

/// The standard allows the step, but the model would no longer load.
template <int Version>
void refuseWithoutKernel(NodeForm& /*form*/) {
  refuseNode("ONNX Runtime 1.32 runs this operator only up to opset ", Version - 1);
}

constexpr std::string_view kReductionsOf18 =
    "ReduceL1 ReduceL2 ReduceLogSum ReduceLogSumExp ReduceMax ReduceMean ReduceMin ReduceProd ReduceSumSquare";

// No step before version 10 is ever taken downwards.
constexpr auto kVersionSteps = std::to_array<VersionStep>({
    {"ArgMax ArgMin Compress Concat Flatten Hardmax LogSoftmax ReduceSum Softmax Split Squeeze Unsqueeze", 11, "",
     nullptr, lowerNegativeAxes},
    {"ArgMax ArgMin", 12, "select_last_index=0"},
    {"Attention", 24, "", raiseAttentionMask, lowerAttentionMask},
    {"Attention", 25, "left_window_size=-1 right_window_size=-1"},
    {"AveragePool MaxPool", 10, "dilations=1", nullptr, lowerCeilMode},
    {"AveragePool", 19, "dilations=1"},
    {"AveragePool MaxPool", 22, "", requireSameWindows, lowerLastWindow},
    {"BatchNormalization", 9, "spatial=1"},
    {"BatchNormalization", 14, "training_mode=0", requireInference, requireInference},
    {"Cast CastLike QuantizeLinear", 19, "saturate=*"},
    {"Cast CastLike", 24, "round_mode=*", requireSameSaturation, requireSameSaturation},
    {"CausalConvWithState", 29, "dilation=1"},
    {"Clip", 11, "", raiseClip, lowerClip},
    {"Constant", 11, ""},
    {"Constant", 12, ""},
    {"DFT", 20, "", raiseFourierAxis, lowerFourierAxis},
    {"DepthToSpace", 11, "", nullptr, lowerBlockOrder},
    {"DequantizeLinear QuantizeLinear", 13, "axis=*", nullptr, requireOneScale},
    {"DequantizeLinear QuantizeLinear", 21, "block_size=0 output_dtype=*"},
    {"DequantizeLinear", 23, "output_dtype=*"},
    {"DequantizeLinear QuantizeLinear", 28, "", refuseWithoutKernel<28>},
    {"Dropout", 12, "seed=*", raiseDropoutRatio, lowerDropoutRatio},
    {"GRU LSTM RNN", 14, "layout=0"},
    {"Gather", 11, "", nullptr, lowerNegativeIndices},
    {"GatherND", 12, "batch_dims=0"},
    {"Gemm", 11, "", nullptr, addGemmBias},
    {"Gemm", 29, "", nullptr, requireMatrix},
    {"GlobalLpPool MaxRoiPool Multinomial RoiAlign", 22, "", refuseWithoutKernel<22>},
    {"GridSample", 20, "", raiseGridSample, lowerGridSample},
    {"GroupNormalization", 21, "", raiseGroupNorm},
    {"HammingWindow", 29, "alpha=* beta=*", raiseHammingWindow, lowerHammingWindow},
    {"Hardmax LogSoftmax Softmax", 13, "", raiseSoftmax, lowerSoftmax},
    {"Identity If Loop", 16, "", nullptr, forbidOptionals},
    {"If", 11, "", nullptr, requireLikeBranches},
    {"LinearAttention", 29, "v_num_heads=0"},
    {"Loop", 11, "", nullptr, requireCarriedValue},
    {"LpPool", 18, "dilations=1", nullptr, lowerCeilMode},
    {"MaxPool", 8, ""},
    {"MeanVarianceNormalization", 29, "epsilon=1e-09"},
    {"Mod", 28, "", nullptr, requireIntegerRemainder},
    {"OneHot", 11, "", nullptr, lowerNegativeClasses},
    {"Optional OptionalGetElement OptionalHasElement", 28, "", refuseWithoutKernel<28>},
    {"OptionalGetElement OptionalHasElement", 18, "", nullptr, requireOptional},
    {"Pad", 11, "", raisePad, lowerPad},
    {"Pad", 18, "", nullptr, lowerPadAxes},
    {"Pad", 19, "", nullptr, [](NodeForm& form) { forbidValue(form, "mode", "wrap"); }},
    {"QuantizeLinear", 23, "precision=0"},
    {"RandomNormal RandomNormalLike RandomUniform RandomUniformLike", 22, "", refuseWithoutKernel<22>},
    {"Range", 27, "stash_type=*"},
    {"ReduceSum", 13, "noop_with_empty_axes=*", raiseAxes, lowerReduction},
    {kReductionsOf18, 11, "", nullptr, lowerNegativeAxes},
    {kReductionsOf18, 18, "noop_with_empty_axes=*", raiseAxes, lowerReduction},
    {"Reshape", 14, "allowzero=*", nullptr, lowerAllowZero},
    {"Resize", 11, "", raiseResizeCoordinates, lowerResizeCoordinates},
    {"Resize", 13, "", raiseResizeOperands, lowerResizeOperands},
    {"Resize", 18, "antialias=0 axes=* keep_aspect_ratio_policy=stretch", nullptr, lowerResizeAxes},
    {"Resize", 19, "", nullptr,
     [](NodeForm& form) { forbidValue(form, "coordinate_transformation_mode", "half_pixel_symmetric"); }},
    {"RoiAlign", 16, "coordinate_transformation_mode=*", raiseRoiAlign, lowerRoiAlign},
    {"Scan", 11, "", nullptr, forbidNegativeScanAxes},
    {"Scatter", 11, "", nullptr, lowerNegativeIndices},
    {"ScatterElements ScatterND", 16, "reduction=none"},
    {"ScatterElements ScatterND", 18, "", nullptr, forbidExtremes},
    {"ScatterElements ScatterND", 29, "", nullptr, requireOlderScatter},
    {"Shape", 15, "start=* end=*", nullptr, lowerShapeRange},
    {"Slice", 10, "", raiseSlice, lowerSlice},
    {"Slice", 11, "", nullptr, lowerNegativeSliceAxes},
    {"SpaceToDepth", 28, "", nullptr, lowerBlockOrder},
    {"Split", 13, "", raiseSplitSizes, lowerSplitSizes},
    {"Split", 18, "num_outputs=*", raiseSplitCount, lowerSplitCount},
    {"Squeeze Unsqueeze", 13, "", raiseAxes, lowerAxes},
    {"TopK", 10, "", raiseTopK, lowerTopK},
    {"TopK", 11, "largest=* sorted=*", nullptr, lowerTopKOrder},
    {"Upsample", 9, "", raiseUpsampleScales},
    {"Upsample", 10, "", nullptr, lowerResizeCoordinates},
});

constexpr std::array kRenamings{Renaming{"Upsample", "Resize", 10}, Renaming{"Scatter", "ScatterElements", 11}};

}  // namespace

std::span<const VersionStep> versionSteps() { return kVersionSteps; }
std::span<const Renaming> renamings() { return kRenamings; }

}  // namespace netlathe::onnx
