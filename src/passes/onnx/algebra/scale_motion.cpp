// Moves a scale to a weight that is not directly before it: the next layer's, or one further back.

#include <algorithm>
#include <array>
#include <utility>

#include "passes/onnx/affine.h"
#include "passes/onnx/match.h"
#include "passes/passes.h"

namespace netlathe {
namespace onnx {
namespace {

/// A layer's weight under the sizes [groups, outputs of a group, inputs of a group, rest], or with the middle two
/// swapped.
struct InputChannels {
  /// Counted from the end of operand 0.
  int64_t axis;
  Ints view;
  bool inputsComeFirst;

  int64_t inputsOfGroup() const { return view[inputsComeFirst ? 1 : 2]; }
  int64_t outputsOfGroup() const { return view[inputsComeFirst ? 2 : 1]; }
  Ints factorDims() const { return inputsComeFirst ? Ints{view[0], view[1], 1, 1} : Ints{view[0], 1, view[2], 1}; }
};

std::optional<InputChannels> inputChannelsOf(const Node& layer) {
  const Tensor* weight = layer.input(1)->constant();
  if (!weight || weight->count() == 0 || weight->dims.size() < 2) return std::nullopt;
  const Ints& dims = weight->dims;
  if (layer.is("MatMul") || layer.is("Gemm")) {
    if (dims.size() != 2 || layer.intAttribute("transA", 0) != 0) return std::nullopt;
    return InputChannels{-1, {1, dims[0], dims[1], 1}, layer.intAttribute("transB", 0) == 0};
  }
  const int64_t groups = layer.intAttribute("group", 1);
  if (groups < 1 || dims[0] % groups != 0) return std::nullopt;
  return InputChannels{1 - static_cast<int64_t>(dims.size()),
                       {groups, dims[0] / groups, dims[1], weight->count() / dims[0] / dims[1]},
                       layer.is("ConvTranspose")};
}

/// Padding is not shifted, so a shift passes only through a layer whose every product reads real data.
bool passesShift(const Node& layer) {
  if (layer.is("Gemm")) return true;
  const Ints pads = layer.intsAttribute("pads");
  const std::string_view autoPad = layer.stringAttribute("auto_pad", "NOTSET");
  return layer.is("Conv") && pads == Ints(pads.size(), 0) && (autoPad == "NOTSET" || autoPad == "VALID");
}

/// The layer's bias plus what it makes of the shift.
Value* shiftedBias(Patch& patch, const Node& layer, const InputChannels& channels, const Affine& affine) {
  const int64_t outputs = channels.view[0] * channels.outputsOfGroup();
  const auto weights = smallFloats(layer.input(1));
  auto bias = weights ? biasOf(layer, outputs) : std::nullopt;
  if (!bias) return nullptr;
  const double alpha = layer.floatAttribute("alpha", 1);
  auto weight = weights->begin();
  for (int64_t group = 0; group < channels.view[0]; ++group) {
    for (int64_t row = 0; row < channels.view[1]; ++row) {
      for (int64_t column = 0; column < channels.view[2]; ++column) {
        const auto [input, output] = channels.inputsComeFirst ? std::pair(row, column) : std::pair(column, row);
        const double shift = alpha * affine.shiftAt(static_cast<size_t>((group * channels.inputsOfGroup()) + input));
        double& sum = (*bias)[static_cast<size_t>((group * channels.outputsOfGroup()) + output)];
        for (int64_t tap = 0; tap < channels.view[3]; ++tap) sum += shift * *weight++;
      }
    }
  }
  return floatConstant(patch, layer.input(1)->element(), {outputs}, *bias, layer.input(2));
}

bool foldIntoNextLayer(const Node& layer, Patch& patch) {
  const auto channels =
      layer.input(0)->producer() && mayBeAffine(*layer.input(0)->producer()) ? inputChannelsOf(layer) : std::nullopt;
  const auto affine = channels ? soleAffineBefore(layer.input(0)) : std::nullopt;
  const int64_t count = channels ? channels->view[0] * channels->inputsOfGroup() : 0;
  if (!affine || !affine->actsOnChannels(channels->axis, count)) return false;
  if (affine->shifts() && (!passesShift(layer) || affine->dwarfsInput())) return false;

  Values operands = layer.inputList();
  operands[0] = affine->input;
  Attributes attributes = layer.attributes;
  if (affine->shifts()) {
    operands.resize(3);
    operands[2] = shiftedBias(patch, layer, *channels, *affine);
    attributes = withoutAttribute(std::move(attributes), "beta");
    if (!operands[2]) return false;
  }
  if (affine->scales()) {
    std::vector<double> factors = affine->scale;
    factors.resize(static_cast<size_t>(count), factors[0]);
    operands[1] = scaledWeight(patch, *layer.input(1), channels->view, factors, channels->factorDims());
  }
  return operands[1] && patch.replace(layer, patch.rebuild(layer, std::move(operands), std::move(attributes)));
}

/// Looks back through linear operators for constants that can take a factor.
class ScaleSink {
 public:
  ScaleSink(Patch& patch, double factor) : patch_(patch), factor_(factor) {}

  /// `value` times the factor, with no more nodes than `value` takes; null if there is no such form.
  Value* scaled(const Value* value, int depth) {
    if (const Tensor* tensor = value->constant()) {
      return tensor->count() > 0 ? scaledWeight(patch_, *value, {tensor->count()}, {factor_}, {1}) : nullptr;
    }
    const Node* node = value->producer();
    if (depth == 0 || --budget_ < 0 || !node || node->graph() != patch_.graph() || !value->hasOneUse() ||
        node->outputs().size() != 1)
      return nullptr;
    if (node->is("MatMul") || node->is("Mul")) {
      const size_t first = node->input(0)->constant() ? 0 : 1;
      Value* result = withScaled(*node, {first}, depth);
      return result ? result : withScaled(*node, {1 - first}, depth);
    }
    if (node->is("Add") || node->is("Sub"))
      return withScaled(*node, {node->input(0)->constant() ? 1U : 0U, node->input(0)->constant() ? 0U : 1U}, depth);
    if (node->is("Conv") || node->is("ConvTranspose") || node->is("Gemm") || node->is("LayerNormalization")) {
      return withScaled(*node, {1, 2}, depth);
    }
    return isLinearInOperand(*node) ? withScaled(*node, {0}, depth) : nullptr;
  }

 private:
  bool isLinearInOperand(const Node& node) const {
    if (node.is("Relu") || node.is("LeakyRelu") || node.is("MaxPool")) return factor_ > 0;
    constexpr std::array<std::string_view, 9> kLinear{
        "Transpose", "Slice", "Gather", "Expand", "Div", "AveragePool", "GlobalAveragePool", "ReduceMean", "ReduceSum"};
    return node.has(kReshapes) || std::ranges::any_of(kLinear, [&node](auto name) { return node.is(name); });
  }

  Value* withScaled(const Node& node, std::initializer_list<size_t> indices, int depth) {
    Values operands = node.inputList();
    for (const size_t index : indices) {
      if (!node.input(index)) continue;
      operands[index] = scaled(operands[index], depth - 1);
      if (!operands[index]) return nullptr;
    }
    return patch_.rebuild(node, std::move(operands))->output();
  }

  Patch& patch_;
  double factor_;
  int budget_ = 32;
};

bool moveScaleBack(const Node& node, Patch& patch) {
  constexpr int kFarthest = 8;
  const Value* operand = node.input(node.input(0)->constant() ? 1 : 0);
  if (!operand->hasOneUse() || !operand->producer()) return false;
  const auto affine = matchAffine(node);
  if (!affine || affine->axis || !isHarmlessFactor(operand->element(), affine->scale[0])) return false;
  return patch.replace(node.output(), ScaleSink(patch, affine->scale[0]).scaled(operand, kFarthest));
}

constexpr std::array kScaleMotionRules{
    Rule{"fold-into-next", Exactness::Rounding,
         "A constant factor for each input channel moves into the next layer's weights; a term too, without padding",
         "Conv ConvTranspose Gemm MatMul", foldIntoNextLayer},
    Rule{"fold-scale-back", Exactness::Rounding, "A constant factor moves back through linear operators into a weight",
         "Mul Div", moveScaleBack},
};

}  // namespace
}  // namespace onnx

constinit const Pass kScaleMotionPass{.name = "scale-motion",
                                      .summary = "Moves scales into weights further away",
                                      .rules = onnx::kScaleMotionRules,
                                      .dialect = "onnx"};

}  // namespace netlathe
