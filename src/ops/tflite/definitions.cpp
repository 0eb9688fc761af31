#include "ops/tflite/definitions.h"

#include <array>

#include "ir/clash.h"
#include "ops/tflite/kernels.h"
#include "ops/tflite/shapes.h"

namespace netlathe::tflite {
namespace {

/// Each element of the result takes one product for each weight of its channel.
Dim productsByWeights(const Node& node) {
  const Dims* result = node.output()->shape();
  const Dims* weights = node.input(1)->shape();
  if (!result || !weights || result->empty()) return Dim::unknown();
  return product(std::span(*result).first(result->size() - 1)) * product(*weights);
}

Dim productsOfTransposedConvolution(const Node& node) {
  const Dims* weights = node.input(1)->shape();
  if (!weights || node.input(2)->rank() != 4) return Dim::unknown();
  return product(std::span(*node.input(2)->shape()).first(3)) * product(*weights);
}

Dim productsOfMatrices(const Node& node) {
  const Dims* left = node.input(0)->shape();
  if (!left || left->size() < 2 || !node.output()->shape()) return Dim::unknown();
  return product(*node.output()->shape()) * (*left)[left->size() - (node.intAttribute("adj_x", 0) != 0 ? 2 : 1)];
}

bool keepsSizes(const Node& node) { return sameShape(node.input(0)->type, node.output()->type); }

bool hasSoleOperand(const Node& node) {
  return node.inputs().size() == 1 && node.stringAttribute("fused_activation_function", "NONE") == "NONE";
}

bool padsNothing(const Node& node) { return paddingOperand(node) && keepsSizes(node); }

bool slicesEverything(const Node& node) { return slicedSpans(node) && keepsSizes(node); }

bool splitsNothing(const Node& node) { return node.outputs().size() == 1; }

bool tilesOnce(const Node& node) {
  const std::optional<Dims>& repeats = node.input(1)->contents;
  return repeats && *repeats == Dims(repeats->size(), 1);
}

bool broadcastsNothing(const Node& node) {
  return node.input(1)->contents && node.input(1)->contents == node.input(0)->type.shape;
}

Clash clashInWindow(const Node& node) {
  using namespace clash;
  const bool isFilterKnown = !node.input(1) || node.input(1)->type.staticShape();
  if (differ(rank(node, 0), 4) || differ(rank(node, 1), 4) ||
      (isFilterKnown && (!windowAxis(node, 1) || !windowAxis(node, 2)))) {
    return Clash::OfSizes;
  }
  const Dim channels = size(node, 0, 3);
  const Dim depth = size(node, 1, 3);
  const Dim biases = size(node, 2, 0);
  if (node.is("CONV_2D")) return ofSizesIf(leavesRemainder(channels, depth) || differ(biases, size(node, 1, 0)));
  return ofSizesIf(leavesRemainder(depth, channels) || differ(biases, depth));
}

Clash clashInFullyConnected(const Node& node) {
  using namespace clash;
  if (differ(rank(node, 1), 2) || (rank(node, 2) == 1 && differ(size(node, 2, 0), size(node, 1, 0)))) {
    return Clash::OfSizes;
  }
  if (node.intAttribute("keep_num_dims", 0) != 0) return ofSizesIf(differ(size(node, 0, -1), size(node, 1, 1)));
  return ofSizesIf(shape(node, 0) && leavesRemainder(product(*shape(node, 0)), size(node, 1, 1)));
}

Clash clashInMatrixProduct(const Node& node) {
  return clash::ofSizesIf(
      clash::cannotMultiply(node, 1, node.intAttribute("adj_x", 0) != 0, node.intAttribute("adj_y", 0) != 0));
}

using clash::checkedBy;

constexpr OpDef copyingIf(bool (*copiesOperand)(const Node&), OpDef definition) {
  definition.copiesOperand = copiesOperand;
  return definition;
}

constexpr Traits kEach = kPure | kElementwise;
constexpr Traits kPairs = kPure | kBroadcasting;
constexpr Traits kMoves = kPure | kMovesData;
constexpr Traits kRounds = kPure | kRoundsFreely;

constexpr std::array kFamilies{
    Family{{"LEAKY_RELU SQUARE", kEach, inferSameShape}, "x"},
    Family{{"ABS RELU RELU6 RELU_0_TO_1 RELU_N1_TO_1", kEach | kIdempotent, inferSameShape}, "x"},
    Family{{"CEIL FLOOR ROUND", kEach | kIdempotent | kSteps, inferSameShape}, "x"},
    Family{{"SIGN", kEach | kIdempotent | kCompares, inferSameShape}, "x"},
    Family{{"LOGICAL_NOT NEG", kEach | kInvolution, inferSameShape}, "x"},
    Family{copyingIf(hasSoleOperand, {"CAST", kEach | kConverts, inferSameShape}), "x"},
    Family{{"COS ELU EXP GELU HARD_SWISH LOG LOGISTIC RSQRT SIN SQRT TANH", kEach | kRoundsFreely, inferSameShape},
           "x"},
    Family{{"DENSIFY DEQUANTIZE", kPure | kQuantizes, inferSameShape}, "x"},
    Family{{"FAKE_QUANT QUANTIZE", kPure | kQuantizes | kSteps, inferSameShape}, "x"},
    Family{{"L2_NORMALIZATION LOCAL_RESPONSE_NORMALIZATION LOG_SOFTMAX SOFTMAX", kRounds, inferSameShape}, "x"},
    Family{{"ADD SUB", kPairs | kAdds, inferBroadcast, evaluateBasicArithmetic}, "xx"},
    Family{{"MAXIMUM MINIMUM MUL", kPairs, inferBroadcast, evaluateBasicArithmetic}, "xx"},
    Family{{"DIV LOGICAL_AND LOGICAL_OR POW SQUARED_DIFFERENCE", kPairs, inferBroadcast}, "xx"},
    Family{{"EQUAL FLOOR_DIV FLOOR_MOD NOT_EQUAL", kPairs | kSteps, inferBroadcast}, "xx"},
    Family{{"GREATER GREATER_EQUAL LESS LESS_EQUAL", kPairs | kCompares, inferBroadcast}, "xx"},
    Family{{"SELECT_V2", kPairs, inferBroadcast}, "xxx"},
    // Runtimes broadcast these in fewer ways.
    Family{checkedBy(clash::inBroadcast, {"PRELU BITWISE_XOR RIGHT_SHIFT", kPure, inferBroadcast}), "xx"},
    Family{{"RESHAPE", kMoves | kReshapes, inferReshape, evaluateReshaping, reshapedWeight}, "x?"},
    Family{{"SQUEEZE", kMoves | kReshapes, inferSqueeze, evaluateReshaping, reshapedWeight}, "x"},
    Family{{"EXPAND_DIMS", kMoves | kReshapes, inferExpandDims, evaluateReshaping, reshapedWeight}, "xx"},
    Family{{"TRANSPOSE", kMoves, inferTranspose, evaluateTransposition, transposedWeight, nullptr, permutationOperand},
           "xx"},
    Family{copyingIf(padsNothing, checkedBy(clash::inEntriesForAxes, {"PAD PADV2 MIRROR_PAD", kMoves, inferPad})),
           "xx?"},
    Family{copyingIf(hasSoleOperand,
                     checkedBy(clash::inConcatenation, {"CONCATENATION", kMoves, inferConcatenation, evaluateJoining})),
           "x*"},
    Family{checkedBy(clash::inStack, {"PACK", kMoves, inferPack, evaluateJoining}), "x*"},
    Family{copyingIf(slicesEverything, {"SLICE", kMoves, inferSlice, evaluateSlicing}), "xxx"},
    Family{copyingIf(slicesEverything, {"STRIDED_SLICE", kMoves, inferSlice, evaluateSlicing}), "xxxx"},
    Family{copyingIf(splitsNothing, {"SPLIT_V", kMoves, inferSplitBySizes}), "xxx", "x*"},
    Family{copyingIf(tilesOnce, {"TILE", kMoves, inferTile}), "xx"},
    Family{copyingIf(broadcastsNothing, {"BROADCAST_TO", kMoves, inferBroadcastTo}), "xx"},
    Family{{"SHAPE", kPure | kReadsShapeOnly, inferShape}, "x"},
    Family{{"MEAN SUM REDUCE_PROD", kRounds | kReduces, inferReduction}, "xx"},
    Family{{"REDUCE_ALL REDUCE_ANY REDUCE_MAX REDUCE_MIN", kPure | kReduces, inferReduction}, "xx"},
    Family{checkedBy(clashInWindow,
                     {"CONV_2D DEPTHWISE_CONV_2D", kRounds, inferWindow, nullptr, nullptr, productsByWeights}),
           "xx?"},
    Family{checkedBy(clashInFullyConnected,
                     {"FULLY_CONNECTED", kRounds, inferFullyConnected, nullptr, nullptr, productsByWeights}),
           "xx?"},
    Family{{"TRANSPOSE_CONV", kRounds, inferTransposedConvolution, nullptr, nullptr, productsOfTransposedConvolution},
           "xxx?"},
    Family{checkedBy(clashInMatrixProduct,
                     {"BATCH_MATMUL", kRounds, inferMatrixProduct, nullptr, nullptr, productsOfMatrices}),
           "xx"},
    Family{checkedBy(clashInWindow, {"AVERAGE_POOL_2D L2_POOL_2D MAX_POOL_2D", kRounds, inferWindow}), "x"},
    Family{{"RESIZE_BILINEAR RESIZE_NEAREST_NEIGHBOR", kRounds, inferResize}, "xx"},
    Family{{"SPLIT", kMoves, inferSplit}, "xx", "x*"},
    Family{{"UNPACK", kMoves, inferUnpack}, "x", "x*"},
    Family{checkedBy(clash::inGather, {"GATHER", kMoves, inferGather}), "xx"},
    Family{{"EMBEDDING_LOOKUP", kRounds, inferEmbeddingLookup}, "xx"},
    Family{{"FILL", kMoves, inferFill}, "xx"},
    Family{checkedBy(clash::inNewAxis, {"ONE_HOT", kRounds}), "x*", "x*"},
    Family{{"ARG_MAX ARG_MIN", kPure, inferArgExtreme}, "xx"},
    Family{{"DEPTH_TO_SPACE SPACE_TO_DEPTH", kMoves, inferBlockMove}, "x"},
    Family{{"ADD_N CUMSUM DYNAMIC_UPDATE_SLICE REVERSE_SEQUENCE REVERSE_V2 ZEROS_LIKE", kRounds, inferSameShape}, "x*"},
    Family{{"ATAN2 BATCH_TO_SPACE_ND BITCAST BROADCAST_ARGS BUCKETIZE COMPLEX_ABS CONV_3D CONV_3D_TRANSPOSE DILATE "
            "EMBEDDING_LOOKUP_SPARSE GATHER_ND HASHTABLE_LOOKUP IMAG LSH_PROJECTION MATRIX_DIAG MATRIX_SET_DIAG "
            "NON_MAX_SUPPRESSION_V4 NON_MAX_SUPPRESSION_V5 RANGE RANK REAL RFFT2D SCATTER_ND SEGMENT_SUM SELECT "
            "SKIP_GRAM SPACE_TO_BATCH_ND SPARSE_TO_DENSE TOPK_V2 UNIQUE UNSORTED_SEGMENT_MAX UNSORTED_SEGMENT_MIN "
            "UNSORTED_SEGMENT_PROD UNSORTED_SEGMENT_SUM WHERE",
            kRounds},
           "x*",
           "x*"},
    // A subgraph may do anything, and a random operator advances its generator.
    Family{{"ASSIGN_VARIABLE CALL_ONCE HASHTABLE HASHTABLE_FIND HASHTABLE_IMPORT HASHTABLE_SIZE IF MULTINOMIAL "
            "RANDOM_STANDARD_NORMAL RANDOM_UNIFORM READ_VARIABLE VAR_HANDLE WHILE",
            kChangesState},
           "?*",
           "?*"},
};

}  // namespace

std::span<const Family> families() { return kFamilies; }

}  // namespace netlathe::tflite
