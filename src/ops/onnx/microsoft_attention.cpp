#include "ops/onnx/microsoft_attention.h"

#include <optional>

#include "ops/onnx/layer_support.h"
#include "ops/onnx/shape_rules.h"

namespace netlathe::onnx {
namespace {

bool isQuantizedAttention(const Node& node) { return node.op().type == "QAttention"; }
const Value* projectingAttentionPast(const Node& node) { return node.input(isQuantizedAttention(node) ? 8 : 4); }

/// Of all heads together: 0 for the queries, 1 for the keys, 2 for the values.
Dim projectedWidth(const Node& node, size_t which) {
  const Ints widths = node.intsAttribute("qkv_hidden_sizes");
  if (widths.empty()) return floorDivide(sizeAlong(node.input(1), 1), 3);
  return widths.size() == 3 && widths[which] > 0 ? Dim(widths[which]) : Dim::unknown();
}

/// A cache that is shared between past and present has a fixed size, and is only partly filled.
Dim projectedKeyCount(const Node& node) {
  if (node.intAttribute("past_present_share_buffer", 0) != 0) return Dim::unknown();
  const Value* past = projectingAttentionPast(node);
  return sizeAlong(node.input(0), 1) + (past ? sizeAlong(past, 3) : Dim(0));
}

/// Queries, keys and values may be packed into one or two operands of rank 5, or have their heads split out.
Dim multiHeadValueWidth(const Node& node) {
  const Value* values = node.input(2);
  if (knownRank(values) == size_t{3}) return sizeAlong(values, 2);
  if (values) return sizeAlong(values, 1) * sizeAlong(values, 3);
  const Value* packed = node.input(1) ? node.input(1) : node.input(0);
  return sizeAlong(packed, 2) * sizeAlong(packed, 4);
}

Dim multiHeadKeyCount(const Node& node) {
  if (node.input(8) || knownRank(node.input(1)) != size_t{3}) return Dim::unknown();
  return sizeAlong(node.input(1), 1) + (node.input(6) ? sizeAlong(node.input(6), 2) : Dim(0));
}

}  // namespace

void inferProjectingAttention(InferContext& context) {
  const Node& node = context.node();
  const ElementType type = context.element(isQuantizedAttention(node) ? 2 : 0);
  context.setTensor(0, type, Dims{sizeAlong(node.input(0), 0), sizeAlong(node.input(0), 1), projectedWidth(node, 2)});
  const Value* past = projectingAttentionPast(node);
  context.setTensor(1, type, withSize(past ? past->type.shape : std::nullopt, 3, projectedKeyCount(node)));
}

Dim projectingAttentionMultiplyAdds(const Node& node) {
  const Dim attending = projectedKeyCount(node) * (projectedWidth(node, 0) + projectedWidth(node, 2));
  return sizeAlong(node.input(0), 0) * sizeAlong(node.input(0), 1) * (sizeFrom(node.input(1)) + attending);
}

void inferMultiHeadAttention(InferContext& context) {
  const Node& node = context.node();
  const Dim batch = sizeAlong(node.input(0), 0);
  const Dim heads = countAttribute(node, "num_heads");
  const Dim valueWidth = multiHeadValueWidth(node);
  const Dim keyWidth = knownRank(node.input(0)) == size_t{3} ? sizeAlong(node.input(0), 2) : valueWidth;
  const Dim keys = multiHeadKeyCount(node);
  context.setTensor(0, context.element(0), Dims{batch, sizeAlong(node.input(0), 1), valueWidth});
  // Keys that arrive split into heads are a finished cache, for which runtimes give no present one of this form.
  const bool extendsCache = knownRank(node.input(1)) == size_t{3};
  const auto present = [&](Dim width) {
    return extendsCache ? std::optional(Dims{batch, heads, keys, floorDivide(width, heads)}) : std::nullopt;
  };
  context.setTensor(1, context.element(0), present(keyWidth));
  context.setTensor(2, context.element(0), present(valueWidth));
}

Dim multiHeadAttentionMultiplyAdds(const Node& node) {
  return (sizeFrom(node.input(0)) + sizeFrom(node.output())) * multiHeadKeyCount(node);
}

void inferGroupQueryAttention(InferContext& context) {
  const Node& node = context.node();
  Dim width = sizeAlong(node.input(0), 2);
  if (!node.input(1)) {
    const Dim heads = countAttribute(node, "num_heads");
    width = heads * floorDivide(width, heads + 2 * countAttribute(node, "kv_num_heads"));
  }
  context.setTensor(0, context.element(0), Dims{sizeAlong(node.input(0), 0), sizeAlong(node.input(0), 1), width});
  // The length of the present cache depends on whether the caller binds it to the past one.
  for (const size_t past : {3, 4}) {
    if (node.input(past)) {
      context.setTensor(past - 2, context.element(past), withSize(shapeOfInput(context, past), 2, Dim::unknown()));
    }
  }
}

}  // namespace netlathe::onnx
