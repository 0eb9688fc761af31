#include "passes/tflite/varying_sizes.h"

#include <algorithm>
#include <array>
#include <bit>
#include <utility>

#include "analysis/inference.h"
#include "base/text.h"
#include "ir/traversal.h"
#include "ops/tflite/dialect.h"
#include "ops/tflite/shapes.h"

namespace netlathe::tflite {
namespace {

constexpr std::string_view kSizedByElements = "SKIP_GRAM UNIQUE WHERE";
/// By operand: the operators whose result takes its sizes from that operand's elements.
constexpr std::array<std::string_view, 3> kSizedByOperand{
    "CONV_3D_TRANSPOSE FILL RANGE SPLIT TRANSPOSE_CONV",
    "ARG_MAX ARG_MIN BATCH_TO_SPACE_ND BROADCAST_TO DILATE EXPAND_DIMS MEAN MIRROR_PAD ONE_HOT PAD PADV2 RANGE "
    "REDUCE_ALL REDUCE_ANY REDUCE_MAX REDUCE_MIN REDUCE_PROD RESHAPE RESIZE_BILINEAR RESIZE_NEAREST_NEIGHBOR RFFT2D "
    "SEGMENT_SUM SPACE_TO_BATCH_ND SPARSE_TO_DENSE SPLIT_V SUM TILE TOPK_V2 TRANSPOSE",
    "BATCH_TO_SPACE_ND EMBEDDING_LOOKUP_SPARSE NON_MAX_SUPPRESSION_V4 NON_MAX_SUPPRESSION_V5 RANGE SCATTER_ND SLICE "
    "SPACE_TO_BATCH_ND SPLIT_V UNSORTED_SEGMENT_MAX UNSORTED_SEGMENT_MIN UNSORTED_SEGMENT_PROD UNSORTED_SEGMENT_SUM"};

bool callsSubgraphs(const Node& node) { return node.op().type == "WHILE" || node.op().type == "IF"; }

/// Whether a STRIDED_SLICE takes one index or all of each axis, as `x[t]` does. Its bounds then decide no size.
bool takesIndicesAlone(const Node& slice) {
  const auto mask = [&slice](std::string_view name) { return static_cast<uint64_t>(slice.intAttribute(name, 0)); };
  const uint64_t fixed = mask("shrink_axis_mask") | mask("new_axis_mask") | mask("ellipsis_mask") |
                         (mask("begin_mask") & mask("end_mask"));
  const auto bounds = slice.input(1) ? slice.input(1)->type.staticShape() : std::nullopt;
  return bounds && bounds->size() == 1 && std::countr_one(fixed) >= bounds->front();
}

class MisstatedSizes {
 public:
  explicit MisstatedSizes(Model& model)
      : model_(model), graphs_(subgraphsOf(model)), isData_(model.valueLimit()), varies_(model.valueLimit()) {}

  void keepNodes() {
    const auto inner = std::span(graphs_).subspan(1);
    bool callsVary = false;
    for (Graph* graph : inner) callsVary |= markIn(*graph, false);
    markIn(*graphs_[0], callsVary);
    const auto isKeptCall = [](const Node* node) { return node->kept && callsSubgraphs(*node); };
    if (!callsVary && std::ranges::none_of(graphs_[0]->nodes(), isKeptCall)) return;
    for (const Graph* graph : inner) {
      for (Node* node : graph->nodes()) node->kept = true;
    }
  }

 private:
  /// Whether it found any.
  bool markIn(Graph& graph, bool callsVary) {
    sortNodes(model_, &graph);
    const auto isAny = [](std::span<Value* const> values, const std::vector<bool>& marks) {
      return std::ranges::any_of(values, [&](const Value* value) { return value && marks[value->number()]; });
    };
    for (const Value* input : graph.inputs()) isData_[input->number()] = true;
    bool found = false;
    for (Node* node : graph.nodes()) {
      const bool isData = !node->has(kPure) || (!node->has(kReadsShapeOnly) && isAny(node->inputs(), isData_));
      const bool varies = isAny(node->inputs(), varies_) ||
                          (callsSubgraphs(*node) ? callsVary || resizesInCall(*node) : takesSizesFromData(*node));
      for (const Value* result : node->outputs()) {
        if (!result) continue;
        isData_[result->number()] = isData;
        varies_[result->number()] = varies;
      }
      node->kept |= varies;
      found |= varies;
    }
    return found;
  }

  bool takesSizesFromData(const Node& node) const {
    if (!node.op().isStandard || !node.output() || !node.output()->type.staticShape()) return false;
    const std::string_view type = node.op().type;
    const auto isData = [&](size_t index) { return node.input(index) && isData_[node.input(index)->number()]; };
    if (type == "STRIDED_SLICE") return isData(3) || ((isData(1) || isData(2)) && !takesIndicesAlone(node));
    // A size of -1 runs from the start to the end.
    if (type == "SLICE" && isData(1) && std::ranges::count(smallInts(node.input(2)).value_or(Ints{-1}), -1) > 0) {
      return true;
    }
    for (size_t index = 0; index < kSizedByOperand.size(); ++index) {
      if (isData(index) && hasWord(kSizedByOperand[index], type)) return true;
    }
    return hasWord(kSizedByElements, type);
  }

  /// Whether a subgraph returns sizes other than the numbers that stand for them, as a loop that appends does.
  bool resizesInCall(const Node& call) {
    const auto breaks = [](const Value* returned, const Value* stated) {
      return returned && stated && stated->type.staticShape() &&
             returned->type.staticShape() != stated->type.staticShape();
    };
    const bool loops = call.op().type == "WHILE";
    for (const char* name : {loops ? "body_subgraph_index" : "then_subgraph_index", "else_subgraph_index"}) {
      const auto number = static_cast<uint64_t>(call.intAttribute(name, 0));
      if (number == 0 || number >= graphs_.size()) continue;
      Graph* body = graphs_[number];
      if (!std::exchange(isInferred_[number], true)) {
        sortNodes(model_, body);
        for (Node* node : body->nodes()) inferNode(model_, node);
      }
      for (size_t index = 0; index < std::min(body->outputs().size(), call.outputs().size()); ++index) {
        const Value* returned = body->outputs()[index];
        if (breaks(returned, call.output(index))) return true;
        if (loops && index < body->inputs().size() && breaks(returned, body->inputs()[index])) return true;
      }
    }
    return false;
  }

  Model& model_;
  std::vector<Graph*> graphs_;
  std::vector<uint8_t> isInferred_ = std::vector<uint8_t>(graphs_.size());
  /// By value: whether its elements may change from run to run, and whether its stated sizes may be wrong.
  std::vector<bool> isData_;
  std::vector<bool> varies_;
};

}  // namespace

void keepNodesWithMisstatedSizes(Model& model) {
  inferModel(model);
  MisstatedSizes(model).keepNodes();
}

}  // namespace netlathe::tflite
