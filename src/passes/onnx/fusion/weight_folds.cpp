// Moves a constant scale or shift into the weights of the layer before it.

#include <array>
#include <utility>

#include "passes/onnx/affine.h"
#include "passes/onnx/match.h"
#include "passes/passes.h"

namespace netlathe {
namespace onnx {
namespace {

std::optional<OutputChannels> outputChannelsOf(const Node& layer) {
  const auto known = layer.input(1) ? layer.input(1)->type.staticShape() : std::nullopt;
  const auto total = known ? checkedCount(*known) : std::nullopt;
  if (total.value_or(0) == 0 || known->empty() || layer.outputs().size() != 1) return std::nullopt;
  const Ints& dims = *known;
  const auto rank = static_cast<int64_t>(dims.size());
  const auto byRows = [&](int64_t axis) {
    return OutputChannels{axis, dims[0], {dims[0], *total / dims[0]}, {dims[0], 1}};
  };
  OutputChannels byColumns{-1, dims.back(), {*total / dims.back(), dims.back()}, {dims.back()}, !layer.is("MatMul")};
  if (layer.is("Conv") && rank > 2) return byRows(1 - rank);
  if (layer.is("Gemm") && rank == 2) return layer.intAttribute("transB", 0) != 0 ? byRows(-1) : byColumns;
  if (layer.is("MatMul") && rank >= 2) return byColumns;
  if (layer.is("ConvTranspose") && rank > 2) {
    const int64_t groups = layer.intAttribute("group", 1);
    if (groups < 1 || dims[0] % groups != 0) return std::nullopt;
    return OutputChannels{1 - rank,
                          groups * dims[1],
                          {groups, dims[0] / groups, dims[1], *total / dims[0] / dims[1]},
                          {groups, 1, dims[1], 1}};
  }
  const auto inputRank = layer.input(0) ? layer.input(0)->rank() : std::nullopt;
  if (rank != 1 || !inputRank) return std::nullopt;
  const bool perChannel = layer.is("InstanceNormalization") ||
                          (layer.is("GroupNormalization") && layer.version() >= 21) ||
                          (layer.is("BatchNormalization") && layer.intAttribute("training_mode", 0) == 0);
  if (perChannel) return byRows(1 - static_cast<int64_t>(*inputRank));
  if (layer.is("LayerNormalization")) return byColumns;
  if (layer.is("RMSNormalization")) return OutputChannels{-1, dims[0], dims, dims, false};
  return std::nullopt;
}

bool foldIntoLayer(const Node& node, Patch& patch) {
  const Value* operand = node.input(node.input(0)->constant() ? 1 : 0);
  if (!operand->hasOneUse() || !operand->producer() || operand->graph() != node.graph()) return false;
  const Node& layer = *operand->producer();
  const auto channels = outputChannelsOf(layer);
  const auto affine = channels ? matchAffine(node) : std::nullopt;
  if (!affine || affine->input != operand || !affine->actsOnChannels(channels->axis, channels->count)) return false;
  if (affine->shifts() && (!channels->hasBias || (!node.is("BatchNormalization") && affine->dwarfsInput())))
    return false;

  Values operands = operandsWithAffine(patch, layer, *channels, *affine,
                                       {biasOf(layer, channels->count), layer.input(1)->element(), layer.input(2)});
  if (operands.empty()) return false;
  // Equal vectors of many normalizations may be one constant by now, which then does not go with this one.
  if (node.is("BatchNormalization") && operands.size() > 2 && operands[2])
    patch.allowMoreData(operands[2]->tensor->byteSize());
  return patch.replace(node, patch.rebuild(layer, std::move(operands), withoutAttribute(layer.attributes, "beta")));
}

bool fuseIntoGemm(const Node& node, Patch& patch) {
  if (!isCommonFloat(node.output()->element())) return false;
  for (size_t side = 0; side < 2; ++side) {
    const Value* product = node.input(side);
    Value* bias = node.input(1 - side);
    const Node* matmul = soleProducer(product, "MatMul");
    const Node* layer = matmul ? matmul : soleProducer(product, "Gemm");
    if (!layer || layer->input(2) || layer->input(0)->rank() != 2 || layer->input(1)->rank() != 2) continue;
    if (!broadcastsInto(bias, product)) continue;
    Node* gemm =
        patch.node("Gemm", {layer->input(0), layer->input(1), bias}, 1, withoutAttribute(layer->attributes, "beta"));
    gemm->name = layer->name;
    return patch.replace(node, gemm);
  }
  return false;
}

constexpr std::array kWeightFoldRules{
    Rule{"fold-batch-norm", Exactness::Rounding,
         "BatchNormalization at inference scales and shifts each channel, which the layer before it can do",
         "BatchNormalization", foldIntoLayer},
    Rule{"fold-scale", Exactness::Rounding,
         "A constant factor for each channel moves into the weights of a convolution, product or normalization",
         "Mul Div", foldIntoLayer},
    Rule{"fold-bias", Exactness::Rounding, "A constant term for each channel moves into that layer's bias", "Add Sub",
         foldIntoLayer},
    Rule{"matmul-add", Exactness::Rounding, "MatMul(a, b) + c = Gemm(a, b, c), for matrices that c does not enlarge",
         "Add", fuseIntoGemm},
};

}  // namespace
}  // namespace onnx

constinit const Pass kWeightFoldsPass{.name = "weight-folds",
                                      .summary = "Moves scales and shifts into the layer before them",
                                      .rules = onnx::kWeightFoldRules,
                                      .dialect = "onnx"};

}  // namespace netlathe
