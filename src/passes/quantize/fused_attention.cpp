#include <algorithm>

#include "base/text.h"
#include "ir/traversal.h"
#include "ops/onnx/dialect.h"
#include "passes/quantize/graph_writer.h"

namespace netlathe::quantize {
namespace {

constexpr size_t kPaddingMask = 3;
constexpr size_t kPast = 4;
constexpr size_t kScoreBias = 5;

/// Whether MultiHeadAttention can do all that the node does after its projection.
bool isUnpackable(const Node& node) {
  if (node.isOpaque() || node.op().domain != onnx::kMicrosoftDomain || node.op().type != "Attention") return false;
  const auto isShared = [&node](const Attribute& each) {
    return hasWord("num_heads scale mask_filter_value qkv_hidden_sizes", each.name) ||
           node.intAttribute(each.name, 1) == 0;
  };
  const Tensor* weight = node.input(0) && node.input(1) ? node.input(1)->constant() : nullptr;
  const Value* mask = node.input(kPaddingMask);
  return weight && weight->dims.size() == 2 && node.outputs().size() == 1 && node.output() && !node.input(kPast) &&
         node.inputs().size() <= kScoreBias + 1 &&
         (!mask || mask->rank() == 2 || mask->rank() == 3 ||
          (mask->producer() && mask->producer()->op().type == "EmbedLayerNormalization")) &&
         std::ranges::all_of(node.attributes, isShared);
}

}  // namespace

void unpackAttention(GraphWriter& writer) {
  constexpr int64_t kSplitTakesSizes = 13;
  for (Node* node : nodesWithin(writer.model().mainGraph())) {
    if (!isUnpackable(*node)) continue;
    const Ints sizes = node->intsAttribute("qkv_hidden_sizes", Ints(3, node->input(1)->tensor->dims[1] / 3));
    if (sizes.size() != 3) continue;
    writer.moveTo(node->graph(), *node);
    Values operands{writer.op("MatMul", {node->input(0), node->input(1)})};
    operands[0]->producer()->name = node->name;
    if (node->input(2)) operands[0] = writer.op("Add", {operands[0], node->input(2)});
    Attributes attributes{{"axis", int64_t{2}}};
    if (writer.model().opsetVersion() >= kSplitTakesSizes) {
      operands.push_back(writer.ints(sizes));
    } else {
      attributes.push_back({"split", sizes});
    }
    const Node* parts = writer.node(onnx::kStandardDomain, "Split", operands, 3, attributes);
    attributes = node->attributes;
    std::erase_if(attributes,
                  [](const Attribute& each) { return !hasWord("num_heads scale mask_filter_value", each.name); });
    writer.replace(node->output(), writer.vendorOp("MultiHeadAttention",
                                                   {parts->output(0), parts->output(1), parts->output(2), nullptr,
                                                    node->input(kPaddingMask), node->input(kScoreBias)},
                                                   attributes));
  }
}

}  // namespace netlathe::quantize
