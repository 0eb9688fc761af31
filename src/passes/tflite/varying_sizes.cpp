#include "passes/tflite/varying_sizes.h"

#include <algorithm>
#include <array>
#include <utility>

#include "analysis/inference.h"
#include "base/text.h"
#include "ir/traversal.h"
#include "ops/tflite/dialect.h"

namespace netlathe::tflite {
namespace {

constexpr std::string_view kSizedByElements = "SKIP_GRAM UNIQUE WHERE";
/// By operand: the operators whose result takes its sizes from that operand's elements.
constexpr std::array<std::string_view, 3> kSizedByOperand{
    "FILL RANGE TRANSPOSE_CONV",
    "BROADCAST_TO MIRROR_PAD ONE_HOT PAD PADV2 RANGE RESHAPE RESIZE_BILINEAR RESIZE_NEAREST_NEIGHBOR SEGMENT_SUM "
    "SPARSE_TO_DENSE SPLIT_V TILE TOPK_V2",
    "NON_MAX_SUPPRESSION_V4 NON_MAX_SUPPRESSION_V5 RANGE SCATTER_ND SLICE UNSORTED_SEGMENT_MAX UNSORTED_SEGMENT_MIN "
    "UNSORTED_SEGMENT_PROD UNSORTED_SEGMENT_SUM"};

bool callsSubgraphs(const Node& node) { return node.op().type == "WHILE" || node.op().type == "IF"; }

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
      const bool isData = !node->has(kReadsShapeOnly) && isAny(node->inputs(), isData_);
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
    for (size_t index = 0; index < kSizedByOperand.size(); ++index) {
      const Value* operand = node.input(index);
      if (operand && isData_[operand->number()] && hasWord(kSizedByOperand[index], node.op().type)) return true;
    }
    return hasWord(kSizedByElements, node.op().type);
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
  /// By value: whether it depends on the elements of an input, and whether its stated sizes may be wrong.
  std::vector<bool> isData_;
  std::vector<bool> varies_;
};

}  // namespace

void keepNodesWithMisstatedSizes(Model& model) {
  inferModel(model);
  MisstatedSizes(model).keepNodes();
}

}  // namespace netlathe::tflite
