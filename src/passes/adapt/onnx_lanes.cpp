#include <algorithm>

#include "ops/onnx/accessors.h"
#include "ops/onnx/einsum.h"
#include "passes/adapt/lanes.h"

namespace netlathe::adapt {
namespace {

int64_t ownAxis(const Node& node, int64_t fallback) { return axisIn(node, node.intAttribute("axis", fallback)); }

/// Of the first `count` operands. The last is an axis that they gain at the end from which "axis" does not count.
Lanes besideAxisOf(const Node& node, int64_t fallback, size_t count) {
  Lanes lanes = lanesBeside(node, {ownAxis(node, fallback)}, 0, count);
  const bool leads = node.intAttribute("axis", fallback) < 0;
  lanes.push_back({.operands = {count, Lane::Part{leads ? -1 : rankOf(node.input(0))}},
                   .results = Ints(node.outputs().size(), leads ? -1 : rankOf(node.output()))});
  return lanes;
}

template <int64_t kFallback>
Lanes besideAxis(const Node& node) {
  return besideAxisOf(node, kFallback, 1);
}

template <int64_t kSkipped, size_t kOperands = 1>
Lanes beforeLastAxes(const Node& node) {
  return alignedLanes(node, kSkipped, kOperands);
}

/// For an operator that works on all axes from its own on. With a new first axis, only one from the end stays right.
Lanes beforeAxis(const Node& node, int64_t fallback, size_t count) {
  Lanes lanes = alignedLanes(node, rankOf(node.input(0)) - ownAxis(node, fallback), count);
  if (node.intAttribute("axis", fallback) >= 0 && !lanes.empty()) lanes.pop_back();
  return lanes;
}

Lanes softmaxLanes(const Node& node) { return node.version() < 13 ? beforeAxis(node, 1, 1) : besideAxis<-1>(node); }

Lanes besideAxes(const Node& node, std::optional<Ints> axes) {
  if (!axes) return {};
  for (int64_t& axis : *axes) axis = axisIn(node, axis);
  return lanesBeside(node, *axes);
}

Lanes quantizationLanes(const Node& node) {
  if (node.intAttribute("block_size", 0) != 0) return {};
  return product(*node.input(1)->shape()) == 1 ? beforeLastAxes<0>(node) : besideAxis<1>(node);
}

Lanes sliceLanes(const Node& node) {
  const auto slices = onnx::slicedAxes(node);
  if (!slices) return {};
  Ints worked;
  for (const onnx::AxisSlice& slice : *slices) {
    const Dim size = (*node.input(0)->shape())[slice.axis];
    const bool isWhole = slice.step == 1 && onnx::sliceSpan(slice, size).count == size;
    if (!isWhole || (node.input(1) && !(node.input(1)->ints() && node.input(2)->ints()))) {
      worked.push_back(static_cast<int64_t>(slice.axis));
    }
  }
  return lanesBeside(node, worked);
}

Lanes padLanes(const Node& node) {
  const int64_t rank = rankOf(node.input(0));
  const std::optional<Dims> amounts = onnx::padAmounts(node);
  if (!amounts) return {};
  Ints worked;
  for (int64_t at = 0; at < std::ssize(*amounts); ++at) {
    if ((*amounts)[static_cast<size_t>(at)] != 0) worked.push_back(at % rank);
  }
  return lanesBeside(node, worked);
}

Lanes firstAxisIfKept(const Node& node) {
  const Dims& from = *node.input(0)->shape();
  if (from.empty() || from[0] != node.output()->shape()->front()) return {};
  return {{.operands = {Lane::Part{0}}, .results = {0}}};
}

Lanes resizeLanes(const Node& node) {
  const bool keepsRatio = node.stringAttribute("keep_aspect_ratio_policy", "stretch") != "stretch";
  if (keepsRatio) return besideAxes(node, node.intsAttribute("axes", {-1, 0}));
  return firstAxisIfKept(node);
}

Lanes gemmLanes(const Node& node) {
  Lanes lanes = productLanes(node, 1, node.intAttribute("transA", 0) != 0, node.intAttribute("transB", 0) != 0);
  std::erase_if(lanes, [](const Lane& lane) { return lane.results[0] < 0; });
  for (Lane& lane : lanes) {
    if (node.input(2)) lane.operands[2] = {lane.results[0] + rankOf(node.input(2)) - 2, true};
  }
  return lanes;
}

/// Its scales and zero points must not vary along the lane.
template <size_t kRight>
Lanes quantizedProductLanes(const Node& node) {
  Lanes lanes = productLanes(node, kRight);
  const Value* ofLeft = node.input(kRight == 1 ? 2 : 1);
  if (ofLeft && product(*ofLeft->shape()) != 1) return {};
  std::erase_if(lanes, [](const Lane& lane) { return !lane.operands[0]; });
  return lanes;
}

Lanes einsumLanes(const Node& node) {
  std::vector<size_t> ranks;
  for (const Value* operand : node.inputs()) ranks.push_back(*operand->rank());
  const auto equation = onnx::parseEinsum(node.stringAttribute("equation", ""), ranks);
  Lanes lanes;
  for (size_t axis = 0; equation && axis < equation->result.size(); ++axis) {
    Lane lane{.results = {static_cast<int64_t>(axis)}};
    bool isDiagonal = false;
    for (const Ints& labels : equation->operands) {
      const auto found = std::ranges::find(labels, equation->result[axis]);
      isDiagonal = isDiagonal || std::ranges::count(labels, equation->result[axis]) > 1;
      lane.operands.push_back(found == labels.end() ? std::nullopt : std::optional(Lane::Part{found - labels.begin()}));
    }
    if (!isDiagonal) lanes.push_back(std::move(lane));
  }
  return lanes;
}

Lanes recurrentLanes(const Node& node) {
  const int64_t axis = node.intAttribute("layout", 0) == 0 ? 1 : 0;
  const Lane::Part batch{axis};
  return {{.operands = {batch, {}, {}, {}, Lane::Part{0}, batch, batch}, .results = {2 * axis, axis, axis}}};
}

/// The axes of the data that no index names, with one that they gain.
Lanes blockIndexLanes(const Node& node) {
  const Dims& indices = *node.input(1)->shape();
  if (indices.empty() || !indices.back().isNumber()) return {};
  const bool scatters = node.is("ScatterND");
  const int64_t shared = node.intAttribute("batch_dims", 0);
  const int64_t named = shared + indices.back().number();
  const int64_t listed = std::ssize(indices) - 1;
  Lanes lanes;
  for (int64_t axis = 0; axis < listed && !scatters; ++axis) {
    const Lane::Part part{axis};
    lanes.push_back({.operands = {axis < shared ? std::optional(part) : std::nullopt, part}, .results = {axis}});
  }
  for (int64_t axis = named; axis <= rankOf(node.input(0)); ++axis) {
    const int64_t ofBlock = axis - named + listed;
    lanes.push_back({.operands = {Lane::Part{axis}, {}, Lane::Part{ofBlock}}, .results = {scatters ? axis : ofBlock}});
  }
  return lanes;
}

/// Its result has one last axis for all indices.
Lanes featureExtractorLanes(const Node& node) {
  Lanes lanes = lanesBeside(node, {rankOf(node.input(0)) - 1});
  lanes.push_back({.operands = {{}, Lane::Part{0}}, .results = {rankOf(node.output()) - 1}, .blocks = {{1, 1}}});
  return lanes;
}

/// A vector is one row of features.
Lanes tableLanes(const Node& node) {
  if (rankOf(node.input(0)) < 2) return {};
  return {{.operands = {node.inputs().size(), Lane::Part{0}}, .results = Ints(node.outputs().size(), 0)}};
}

/// The tables have a row for each position of the operand, unless an operand lists the positions.
Lanes rotaryLanes(const Node& node) {
  const Lane::Part batch{0};
  if (!node.op().isStandard) return {{.operands = {batch, batch}, .results = {0}}};
  return {
      {.operands = node.input(3) ? decltype(Lane::operands){batch, {}, {}, batch} : decltype(Lane::operands){3, batch},
       .results = {0}}};
}

Lanes attentionLanes(const Node& node) {
  const Lane::Part batch{0};
  if (node.op().isStandard) {
    const Lane::Part mask{rankOf(node.input(3)) - 4, true};
    return {{.operands = {batch, batch, batch, mask, batch, batch, batch}, .results = {0, 0, 0, 0}}};
  }
  if (node.input(3) && rankOf(node.input(3)) == 1 &&
      node.input(3)->shape()->front() != node.input(0)->shape()->front()) {
    return {};
  }
  return {{.operands = {batch, {}, {}, batch, Lane::Part{1}, Lane::Part{0, true}}, .results = {0, 1}}};
}

Lanes noLanes(const Node& /*node*/) { return {}; }

constexpr LaneRule kOnnxLaneRules[] = {
    {"Conv ConvInteger ConvTranspose QLinearConv AveragePool LpPool MaxPool GlobalAveragePool GlobalLpPool "
     "GlobalMaxPool BatchNormalization GroupNormalization InstanceNormalization LRN DepthToSpace SpaceToDepth Col2Im "
     "STFT AffineGrid GroupNorm NhwcMaxPool QLinearAveragePool QLinearGlobalAveragePool OneHotEncoder CDist"},
    {"FusedConv", nullptr, "0--0"},
    {"DeformConv", nullptr, "0-0-0"},
    {"GridSample", nullptr, "00"},
    {"MultiHeadAttention", nullptr, "000-0b00", "000"},
    {"GroupQueryAttention", nullptr, "000000---0b", "000"},
    {"EmbedLayerNormalization", nullptr, "00-----00", "000"},
    {"SkipLayerNormalization SkipSimplifiedLayerNormalization", nullptr, "00", "0000"},
    {"Attention", attentionLanes},
    {"RotaryEmbedding", rotaryLanes},
    {"GRU LSTM RNN", recurrentLanes},
    {"CastLike Dropout Expand RandomNormalLike RandomUniformLike Bernoulli Binarizer CategoryMapper LabelEncoder Gelu "
     "QuickGelu QLinearLeakyRelu QLinearSigmoid",
     beforeLastAxes<0>},
    {"BiasGelu BiasSplitGelu FastGelu GemmFastGelu MatMulNBits", beforeLastAxes<1>},
    {"Trilu Inverse", beforeLastAxes<2>},
    {"Softmax LogSoftmax Hardmax", softmaxLanes},
    {"LayerNormalization RMSNormalization SimplifiedLayerNormalization",
     [](const Node& node) { return beforeAxis(node, -1, 3); }},
    {"LpNormalization TopK", besideAxis<-1>},
    {"ArgMax ArgMin Split", besideAxis<0>},
    {"Compress", [](const Node& node) { return node.attribute("axis") ? besideAxis<0>(node) : Lanes{}; }},
    {"CumSum CumProd", [](const Node& node) { return besideAxes(node, node.input(1)->ints()); }},
    {"DFT",
     [](const Node& node) { return node.input(2) ? Lanes{} : besideAxes(node, Ints{ownAxis(node, 1), -2, -1}); }},
    {"MeanVarianceNormalization",
     [](const Node& node) { return besideAxes(node, node.intsAttribute("axes", {0, 2, 3})); }},
    {"ReduceL1 ReduceL2 ReduceLogSum ReduceLogSumExp ReduceMax ReduceMean ReduceMin ReduceProd ReduceSum "
     "ReduceSumSquare",
     [](const Node& node) { return besideAxes(node, onnx::reducedAxes(node)); }},
    {"Concat", [](const Node& node) { return besideAxisOf(node, 0, node.inputs().size()); }},
    {"GatherElements", [](const Node& node) { return lanesBeside(node, {ownAxis(node, 0)}, 0, 2); }},
    {"Scatter ScatterElements", [](const Node& node) { return lanesBeside(node, {ownAxis(node, 0)}, 0, 3); }},
    {"Gather", [](const Node& node) { return gatherLanes(node, 0, 1, ownAxis(node, 0)); }},
    {"GatherBlockQuantized",
     [](const Node& node) { return gatherLanes(node, 0, 1, axisIn(node, node.intAttribute("gather_axis", 0))); }},
    {"GatherND ScatterND", blockIndexLanes},
    {"OneHot", [](const Node& node) { return lanesAroundNewAxis(node, node.intAttribute("axis", -1), 1); }},
    {"ReverseSequence",
     [](const Node& node) {
       const int64_t axis = node.intAttribute("batch_axis", 1);
       return Lanes{{.operands = {Lane::Part{axis}, Lane::Part{0}}, .results = {axis}}};
     }},
    {"Tile", tileLanes},
    {"Slice", sliceLanes},
    {"Pad", padLanes},
    {"Resize Upsample", resizeLanes},
    {"QuantizeLinear DequantizeLinear", quantizationLanes},
    {"MatMul", [](const Node& node) { return productLanes(node, 1); }},
    {"MatMulInteger", quantizedProductLanes<1>},
    {"QLinearMatMul", quantizedProductLanes<3>},
    {"Gemm FusedGemm", gemmLanes},
    {"Einsum", einsumLanes},
    {"ArrayFeatureExtractor", featureExtractorLanes},
    {"FeatureVectorizer Imputer LinearClassifier LinearRegressor Normalizer SVMClassifier SVMRegressor Scaler "
     "TreeEnsemble TreeEnsembleClassifier TreeEnsembleRegressor ZipMap",
     tableLanes},
    // One scale, or one list, serves the whole tensor.
    {"DynamicQuantizeLinear DynamicQuantizeMatMul NonMaxSuppression NonZero Unique", noLanes},
};

}  // namespace

std::span<const LaneRule> onnxLaneRules() { return kOnnxLaneRules; }

}  // namespace netlathe::adapt
