#include "ops/tflite/shapes.h"
#include "passes/adapt/lanes.h"

namespace netlathe::adapt {
namespace {

/// Operand `kAxes` lists the axes of operand `kData` that the operator works on.
template <size_t kAxes, size_t kData = 0>
Lanes besideListedAxes(const Node& node) {
  std::optional<Ints> axes = tflite::smallInts(node.input(kAxes));
  if (!axes || !node.input(kData)) return {};
  for (int64_t& axis : *axes) axis = axisIn(node, axis, kData);
  return lanesBeside(node, *axes, kData, kData + 1);
}

Lanes besideAxisOption(const Node& node) {
  return lanesBeside(node, {axisIn(node, node.intAttribute("axis", 0))}, 0, node.inputs().size());
}

Lanes paddingLanes(const Node& node) {
  const std::optional<Ints> amounts = tflite::paddingOperand(node);
  if (!amounts) return {};
  Ints worked;
  for (size_t at = 0; at < amounts->size(); ++at) {
    if ((*amounts)[at] != 0) worked.push_back(static_cast<int64_t>(at / 2));
  }
  return lanesBeside(node, worked);
}

Lanes spanLanes(const Node& node) {
  const auto spans = tflite::slicedSpans(node);
  Lanes lanes;
  int64_t resultAxis = 0;
  for (size_t axis = 0; spans && axis < spans->size(); ++axis) {
    const tflite::AxisSpan& span = (*spans)[axis];
    if (span.isDropped) continue;
    if (span.count == (*node.input(0)->shape())[axis]) {
      lanes.push_back({.operands = {Lane::Part{static_cast<int64_t>(axis)}}, .results = {resultAxis}});
    }
    ++resultAxis;
  }
  return lanes;
}

Lanes fullyConnectedLanes(const Node& node) {
  if (node.intAttribute("keep_num_dims", 0) != 0) return alignedLanes(node, 1, 1);
  return {{.operands = {Lane::Part{0}}, .results = {0}, .blocks = {{1, 1}}}};
}

/// The batch is the faster part of the first axis, behind the places in a block.
Lanes blockBatchLanes(const Node& node) {
  const std::optional<Ints> block = tflite::smallInts(node.input(1));
  const int64_t count = block ? checkedCount(*block).value_or(0) : 0;
  if (count == 0) return {};
  const auto blocks =
      node.is("SPACE_TO_BATCH_ND") ? std::pair<int64_t, int64_t>(1, count) : std::pair(count, int64_t{1});
  return {{.operands = {Lane::Part{0}}, .results = {0}, .blocks = blocks}};
}

Lanes sequenceLstmLanes(const Node& node) {
  constexpr size_t kFirstState = 18;
  const int64_t axis = node.intAttribute("time_major", 0);
  Lane lane{.operands = {Lane::Part{axis}}, .results = {axis}};
  lane.operands.resize(kFirstState);
  lane.operands.resize(kFirstState + 2, Lane::Part{0});
  return {lane};
}

constexpr LaneRule kTfliteLaneRules[] = {
    {"CONV_2D CONV_3D DEPTHWISE_CONV_2D AVERAGE_POOL_2D L2_POOL_2D MAX_POOL_2D RESIZE_BILINEAR RESIZE_NEAREST_NEIGHBOR "
     "DEPTH_TO_SPACE SPACE_TO_DEPTH LOCAL_RESPONSE_NORMALIZATION EMBEDDING_LOOKUP Convolution2DTransposeBias"},
    {"TRANSPOSE_CONV", nullptr, "--0"},
    {"SVDF", nullptr, "0---0"},
    {"UNIDIRECTIONAL_SEQUENCE_LSTM", sequenceLstmLanes},
    {"DEQUANTIZE FAKE_QUANT QUANTIZE ZEROS_LIKE BROADCAST_TO",
     [](const Node& node) { return alignedLanes(node, 0, 1); }},
    {"PRELU BITWISE_XOR RIGHT_SHIFT", [](const Node& node) { return alignedLanes(node, 0, 2); }},
    {"L2_NORMALIZATION LOG_SOFTMAX SOFTMAX TOPK_V2", [](const Node& node) { return alignedLanes(node, 1, 1); }},
    {"ADD_N SELECT", [](const Node& node) { return lanesBeside(node, {}, 0, node.inputs().size()); }},
    {"MEAN SUM REDUCE_ALL REDUCE_ANY REDUCE_MAX REDUCE_MIN REDUCE_PROD ARG_MAX ARG_MIN CUMSUM REVERSE_V2",
     besideListedAxes<1>},
    {"SPLIT", besideListedAxes<0, 1>},
    {"SPLIT_V", besideListedAxes<2>},
    {"CONCATENATION UNPACK", besideAxisOption},
    {"PACK",
     [](const Node& node) { return lanesAroundNewAxis(node, node.intAttribute("axis", 0), node.inputs().size()); }},
    {"ONE_HOT", [](const Node& node) { return lanesAroundNewAxis(node, node.intAttribute("axis", 0), 1); }},
    {"GATHER",
     [](const Node& node) {
       return node.attribute("batch_dims") ? Lanes{}
                                           : gatherLanes(node, 0, 1, axisIn(node, node.intAttribute("axis", 0)));
     }},
    {"PAD PADV2 MIRROR_PAD", paddingLanes},
    {"SLICE STRIDED_SLICE", spanLanes},
    {"TILE", tileLanes},
    {"FULLY_CONNECTED", fullyConnectedLanes},
    {"BATCH_MATMUL",
     [](const Node& node) {
       return productLanes(node, 1, node.intAttribute("adj_x", 0) != 0, node.intAttribute("adj_y", 0) != 0);
     }},
    {"BATCH_TO_SPACE_ND SPACE_TO_BATCH_ND", blockBatchLanes},
};

}  // namespace

std::span<const LaneRule> tfliteLaneRules() { return kTfliteLaneRules; }

}  // namespace netlathe::adapt
