// Operators that ONNX Runtime's tools write. No signature vouches for their nodes, so any operand may be missing,
// and no trait invites a rewrite to look inside.

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>
#include <utility>

#include "ops/onnx/convolution.h"
#include "ops/onnx/families.h"
#include "ops/onnx/layer_support.h"
#include "ops/onnx/matrix.h"
#include "ops/onnx/microsoft_attention.h"
#include "ops/onnx/recurrent.h"
#include "ops/onnx/shape_rules.h"
#include "ops/onnx/window.h"

namespace netlathe::onnx {
namespace {

/// Axis 1 moves to the end, or back again.
std::optional<Dims> withChannelsMoved(std::optional<Dims> dims, bool toEnd) {
  if (dims && dims->size() > 2)
    std::rotate(dims->begin() + 1, toEnd ? dims->begin() + 2 : dims->end() - 1, dims->end());
  return dims;
}

bool hasChannelsLast(const Node& node) {
  return node.op().type.starts_with("Nhwc") || node.intAttribute("channels_last", 0) != 0;
}

void inferVendorPool(InferContext& context) {
  const bool channelsLast = hasChannelsLast(context.node());
  std::optional<Dims> dims = shapeOfInput(context, 0);
  if (channelsLast) dims = withChannelsMoved(std::move(dims), false);
  if (context.node().op().type != "QLinearGlobalAveragePool") {
    dims = inferWindowed(context, std::move(dims), sizeAlong(context.input(0), channelsLast ? -1 : 1));
  } else if (dims && dims->size() > 2) {
    std::fill(dims->begin() + 2, dims->end(), 1);
  }
  context.setTensor(0, context.element(0), channelsLast ? withChannelsMoved(std::move(dims), true) : std::move(dims));
}

void inferSkipLayerNorm(InferContext& context) {
  inferSameAsInput(context);
  context.setTensor(3, context.element(0), shapeOfInput(context, 0));
}

void inferSimplifiedLayerNorm(InferContext& context) {
  context.setTensor(0, context.element(1), shapeOfInput(context, 0));
}

void inferSkipGroupNorm(InferContext& context) {
  inferSameAsInput(context);
  context.setTensor(1, context.element(0), shapeOfInput(context, 0));
}

void inferEmbedLayerNorm(InferContext& context) {
  const bool isQuantized = context.node().has(kQuantizes);
  const ElementType type = isQuantized ? ElementType::Float32 : context.element(2);
  const Dims dims{sizeAlong(context.input(0), 0), sizeAlong(context.input(0), 1), sizeAlong(context.input(2), 1)};
  context.setTensor(0, type, dims);
  context.setTensor(1, ElementType::Int32, Dims{dims[0]});
  context.setTensor(2, type, dims);
}

void inferBiasSplitGelu(InferContext& context) {
  const Dim half = floorDivide(sizeAlong(context.input(0), -1), 2);
  context.setTensor(0, context.element(0), withSize(shapeOfInput(context, 0), -1, half));
}

std::optional<Dims> fusedMatMulOperand(const InferContext& context, size_t index) {
  const Node& node = context.node();
  std::optional<Dims> dims = shapeOfInput(context, index);
  if (!dims || dims->size() < 2) return dims;
  if (node.intAttribute(index == 0 ? "transBatchA" : "transBatchB", 0) != 0) {
    std::rotate(dims->begin(), dims->begin() + 1, dims->end() - 1);
  }
  if (node.intAttribute(index == 0 ? "transA" : "transB", 0) != 0) std::swap((*dims)[dims->size() - 2], dims->back());
  return dims;
}

void inferFusedMatMul(InferContext& context) {
  context.setTensor(0, context.element(0), matMulShape(fusedMatMulOperand(context, 0), fusedMatMulOperand(context, 1)));
}

void inferMatMulIntegerToFloat(InferContext& context) {
  context.setTensor(0, context.element(2), matMulShape(shapeOfInput(context, 0), shapeOfInput(context, 1)));
}

void inferMatMulNBits(InferContext& context) {
  context.setTensor(0, context.element(0), withSize(shapeOfInput(context, 0), -1, countAttribute(context.node(), "N")));
}

void inferQGemm(InferContext& context) {
  context.setTensor(0, context.input(8) ? context.element(8) : ElementType::Float32, gemmShape(context, 3));
}

void inferVendorQuantize(InferContext& context) {
  context.setTensor(0, context.input(2) ? context.element(2) : ElementType::Uint8, shapeOfInput(context, 0));
}

void inferVendorDequantize(InferContext& context) {
  context.setTensor(0, context.element(1), shapeOfInput(context, 0));
}

std::optional<Dims> broadcastKnown(const std::optional<Dims>& a, const Dims* b) {
  return a && b ? std::optional(broadcastShapes(*a, *b)) : std::nullopt;
}

void inferQLinearBinary(InferContext& context) {
  context.setTensor(0, context.element(0), broadcastKnown(shapeOfInput(context, 0), context.shape(3)));
}

void inferQLinearWhere(InferContext& context) {
  context.setTensor(0, context.element(1),
                    broadcastKnown(broadcastKnown(shapeOfInput(context, 0), context.shape(1)), context.shape(4)));
}

/// After the result's scale and zero point, each part comes with its own two.
void inferQLinearConcat(InferContext& context) {
  const int64_t axis = context.node().intAttribute("axis", 0);
  Dim total = 0;
  for (size_t part = 2; part < context.node().inputs().size(); part += 3) {
    total = total + sizeAlong(context.input(part), axis);
  }
  context.setTensor(0, context.element(1), withSize(shapeOfInput(context, 2), axis, total));
}

void inferGatherBlockQuantized(InferContext& context) {
  const Node& node = context.node();
  std::optional<Dims> dims = shapeOfInput(context, 0);
  const Dims* indices = context.shape(1);
  const std::optional<size_t> axis = checkedAxis(node.intAttribute("gather_axis", 0), dims ? dims->size() : 0);
  const int64_t bits = node.intAttribute("bits", 4);
  if (dims && indices && axis && bits > 0 && context.element(0) != ElementType::Undefined) {
    // Bytes hold several elements each.
    if (context.element(0) == ElementType::Uint8) dims->back() = dims->back() * (8 / bits);
    const auto place = dims->erase(dims->begin() + static_cast<std::ptrdiff_t>(*axis));
    dims->insert(place, indices->begin(), indices->end());
    context.setTensor(0, context.element(2), std::move(dims));
  } else {
    context.setTensor(0, context.element(2));
  }
}

void inferCDist(InferContext& context) {
  context.setTensor(0, context.element(0), Dims{sizeAlong(context.input(0), 0), sizeAlong(context.input(1), 0)});
}

}  // namespace

OpDefs microsoftOps() {
  constexpr Traits kQuantized = kQuantizedLayerTraits;
  constexpr Traits kDequantizing = kLayerTraits | kQuantizes;
  static constexpr auto kOps = std::to_array<OpDef>({
      {"Attention", kLayerTraits, inferProjectingAttention, nullptr, nullptr, projectingAttentionMultiplyAdds},
      {"BiasAdd", kLayerTraits, inferSameAsInput},
      {"BiasGelu", kLayerTraits, inferSameAsInput},
      {"BiasSoftmax", kLayerTraits, inferSameAsInput},
      {"BiasSplitGelu", kLayerTraits, inferBiasSplitGelu},
      {"CDist", kLayerTraits, inferCDist},
      {"DequantizeLinear", kDequantizing, inferVendorDequantize},
      {"DynamicQuantizeLSTM", kQuantized, inferRecurrent, nullptr, nullptr, recurrentMultiplyAdds},
      {"DynamicQuantizeMatMul", kQuantized, inferMatMul, nullptr, nullptr, matMulMultiplyAdds},
      {"EmbedLayerNormalization", kLayerTraits, inferEmbedLayerNorm},
      {"FastGelu", kLayerTraits, inferSameAsInput},
      {"FusedConv", kLayerTraits, inferConv, nullptr, nullptr, convMultiplyAdds},
      {"FusedGemm", kLayerTraits, inferGemm, nullptr, nullptr, matMulMultiplyAdds},
      {"FusedMatMul", kLayerTraits, inferFusedMatMul, nullptr, nullptr, matMulMultiplyAdds},
      {"GatherBlockQuantized", kDequantizing, inferGatherBlockQuantized},
      {"Gelu", kLayerTraits, inferSameAsInput},
      {"GemmFastGelu", kLayerTraits, inferMatMul, nullptr, nullptr, matMulMultiplyAdds},
      {"GroupNorm", kLayerTraits, inferSameAsInput},
      {"GroupQueryAttention", kLayerTraits, inferGroupQueryAttention},
      {"Inverse", kLayerTraits, inferSameAsInput},
      {"MatMulIntegerToFloat", kQuantized, inferMatMulIntegerToFloat, nullptr, nullptr, matMulMultiplyAdds},
      {"MatMulNBits", kDequantizing, inferMatMulNBits, nullptr, nullptr, matMulMultiplyAdds},
      {"MoE", kLayerTraits, inferSameAsInput},
      {"MultiHeadAttention", kLayerTraits, inferMultiHeadAttention, nullptr, nullptr, multiHeadAttentionMultiplyAdds},
      {"NhwcMaxPool", kPure, inferVendorPool},
      {"QAttention", kQuantized, inferProjectingAttention, nullptr, nullptr, projectingAttentionMultiplyAdds},
      {"QEmbedLayerNormalization", kDequantizing, inferEmbedLayerNorm},
      {"QGemm", kQuantized, inferQGemm, nullptr, nullptr, matMulMultiplyAdds},
      {"QLinearAdd", kQuantized, inferQLinearBinary},
      {"QLinearAveragePool", kQuantized, inferVendorPool},
      {"QLinearConcat", kQuantized, inferQLinearConcat},
      {"QLinearGlobalAveragePool", kQuantized, inferVendorPool},
      {"QLinearLeakyRelu", kQuantized, inferSameAsInput},
      {"QLinearMul", kQuantized, inferQLinearBinary},
      {"QLinearSigmoid", kQuantized, inferSameAsInput},
      {"QLinearSoftmax", kQuantized, inferSameAsInput},
      {"QLinearWhere", kQuantized, inferQLinearWhere},
      {"QMoE", kDequantizing, inferSameAsInput},
      {"QuantizeLinear", kQuantized, inferVendorQuantize},
      {"QuickGelu", kLayerTraits, inferSameAsInput},
      {"RotaryEmbedding", kLayerTraits, inferSameAsInput},
      {"SimplifiedLayerNormalization", kLayerTraits, inferSimplifiedLayerNorm},
      {"SkipGroupNorm", kLayerTraits, inferSkipGroupNorm},
      {"SkipLayerNormalization", kLayerTraits, inferSkipLayerNorm},
      {"SkipSimplifiedLayerNormalization", kLayerTraits, inferSkipLayerNorm},
      {"Trilu", kPure, inferSameAsInput},
  });
  return kOps;
}

}  // namespace netlathe::onnx
