// Exporters read each size where it is needed, as a scalar, and then assemble vectors. This pass writes all of a
// graph's size computations anew, from as few Shape nodes as it can, and keeps the new ones if they are fewer.

#include <algorithm>
#include <array>
#include <unordered_map>
#include <utility>

#include "ir/traversal.h"
#include "passes/onnx/shapes/size_builder.h"
#include "passes/passes.h"
#include "rewrite/effects.h"
#include "rewrite/rewriter.h"

namespace netlathe {
namespace onnx {
namespace {

constexpr std::array kRebuildSizeRules{
    Rule{"cheaper-sizes", Exactness::Exact,
         "Computed sizes are read from the earliest tensors that have them, if that takes fewer nodes"},
};

bool holdsSizes(const Value* value) {
  return value && value->contents && !value->contents->empty() && value->element() == ElementType::Int64 &&
         value->rank() <= 1;
}

bool computesSizes(const Node& node) {
  return node.outputs().size() == 1 && holdsSizes(node.output()) && node.subgraphs().empty() && isPure(node);
}

bool rebuildSizesIn(Rewriter& rewriter, Graph* graph, bool fromExpressions) {
  const Nodes nodes = graph->nodes();
  const auto isSizeNode = [graph](const Node* node) { return node->graph() == graph && computesSizes(*node); };
  if (std::ranges::count_if(nodes, isSizeNode) < 2) return false;
  Patch patch = rewriter.startPatch(graph);
  SizeBuilder builder(patch, fromExpressions);
  for (Value* input : graph->inputs()) builder.addSource(input);
  std::unordered_map<const Value*, Value*> successors;
  for (const Node* node : nodes) {
    if (!isSizeNode(node)) continue;
    Value* result = node->output();
    if (node->is("Shape") && !holdsSizes(node->input(0))) builder.addSource(node->input(0));
    Value* successor = builder.build(*result->contents, result->rank() == 0);
    if (!successor) {
      Values operands = node->inputList();
      for (Value*& operand : operands) operand = successors.contains(operand) ? successors[operand] : operand;
      successor = patch.rebuild(*node, std::move(operands))->output();
      successor->type = result->type;
      successor->contents = result->contents;
      builder.remember(successor);
    }
    successors[result] = successor;
    if (!std::ranges::all_of(result->uses(), isSizeNode, &Use::node)) patch.replace(result, successor);
  }
  patch.requireFewerNodes();
  patch.allowMoreData();
  return rewriter.commit(kRebuildSizeRules[0], patch);
}

void rebuildSizes(Rewriter& rewriter) {
  for (Graph* graph : graphsWithin(rewriter.model().mainGraph())) {
    const bool isOpaque = graph->owner() && graph->owner()->isOpaque();
    if (isOpaque || !rewriter.mayApply(kRebuildSizeRules[0])) continue;
    sortNodes(rewriter.model(), graph);
    // Expressions may be shorter or longer than the exporter's own arithmetic.
    if (!rebuildSizesIn(rewriter, graph, true)) rebuildSizesIn(rewriter, graph, false);
  }
}

}  // namespace
}  // namespace onnx

constinit const Pass kRebuildSizesPass{.name = "rebuild-sizes",
                                       .summary = "Writes the remaining computations of sizes with fewer nodes",
                                       .rules = onnx::kRebuildSizeRules,
                                       .run = onnx::rebuildSizes,
                                       .dialect = "onnx"};

}  // namespace netlathe
