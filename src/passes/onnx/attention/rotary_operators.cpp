// Rotary embedding as the operator of opset 23, or as that of ONNX Runtime.

#include <algorithm>
#include <array>
#include <utility>

#include "passes/onnx/attention/heads.h"
#include "passes/onnx/attention/lowerings.h"
#include "passes/onnx/attention/rotation.h"
#include "passes/onnx/build.h"
#include "passes/onnx/match.h"
#include "passes/onnx/shapes/size_builder.h"
#include "passes/onnx/vendor.h"

namespace netlathe::onnx {
namespace {

/// A rotation's operands as both operators want them.
struct RotaryOperands {
  /// With the heads on axis 1, or side by side if the graph has the positions there.
  Value* x;
  /// Batch or 1, position and pair.
  Value* cos;
  Value* sin;
  Attributes attributes;
};

Value* expandedTo(Patch& patch, Value* x, const Dims& sizes, Value* source) {
  Value* target = x ? sizesOf(patch, sizes, std::array{source}) : nullptr;
  return target ? patch.op("Expand", {x, target}) : nullptr;
}

Value* withHeadsSideBySide(Patch& patch, Value* x) {
  return patch.op("Reshape", {x, patch.ints({0, 0, headSize(x, kPositionAxis) * headSize(x, kWidthAxis)})});
}

/// Gives what `rotated` holds the sizes of `like`, which has the positions before the heads.
Value* withHeadsApart(Patch& patch, Value* rotated, const Value* like) {
  if (rotated->rank() == kHeadsRank) return rotated;
  return patch.op("Reshape", {rotated, patch.ints({0, 0, headSize(like, kPositionAxis), headSize(like, kWidthAxis)})});
}

/// As it is broadcast.
Dims tableSizes(const Value* table) {
  Dims sizes = *table->shape();
  sizes.insert(sizes.begin(), kHeadsRank - sizes.size(), 1);
  return sizes;
}

std::optional<RotaryOperands> rotaryOperands(const Node& node, Patch& patch, bool broadcastsBatch) {
  const auto rotation = matchRotation(node, patch);
  if (!rotation || !rotation->x || !rotation->cos->shape() || !rotation->sin->shape() ||
      tableSizes(rotation->cos) != tableSizes(rotation->sin))
    return std::nullopt;
  const Dims& result = *node.output()->shape();
  const Dims table = tableSizes(rotation->cos);
  const size_t headAxis = table[kHeadAxis] == 1 && headSize(node.output(), kHeadAxis) > 0 ? kHeadAxis : kPositionAxis;
  const size_t positionAxis = kHeadAxis + kPositionAxis - headAxis;
  const int64_t heads = headSize(rotation->x, headAxis);
  if (table[headAxis] != 1 || heads == 0 || table.back() * 2 != result.back()) return std::nullopt;

  RotaryOperands operands{rotation->x, rotation->cos, rotation->sin, {}};
  const auto stays = [&patch](Dim size, Dim wider) { return staysWithin(patch, size, wider); };
  if (!std::ranges::equal(*operands.x->shape(), result, stays)) {
    operands.x = expandedTo(patch, operands.x, {table[0], table[1], table[2], 1}, rotation->cos);
  }
  const bool isShared = broadcastsBatch && table[kBatchAxis] == 1;
  const bool isSpread =
      table[positionAxis] == result[positionAxis] && (isShared || table[kBatchAxis] == result[kBatchAxis]);
  const Dims& given = *rotation->x->shape();
  for (Value** each : {&operands.cos, &operands.sin}) {
    *each = reshape(patch, *each, {table[kBatchAxis], table[positionAxis], table.back()});
    if (!isSpread)
      *each = expandedTo(patch, *each, {isShared ? 1 : given[kBatchAxis], given[positionAxis], 1}, rotation->x);
  }
  if (!operands.x || !operands.cos || !operands.sin) return std::nullopt;
  if (rotation->isInterleaved) operands.attributes.push_back({"interleaved", int64_t{1}});
  if (headAxis != kHeadAxis) {
    operands.x = withHeadsSideBySide(patch, operands.x);
    operands.attributes.push_back({"num_heads", heads});
  }
  // All layers then share the tables.
  patch.allowMoreNodes();
  patch.allowMoreData();
  return operands;
}

/// The operator reads row `positions[b, s]` of its tables, or for one position p, row p + s.
Value* tableRows(Patch& patch, Value* table, Value* flattened) {
  const Dims& sizes = *table->shape();
  if (sizes[0] == 1) return patch.ints({0});
  SizeBuilder builder(patch, true);
  builder.addSource(table);
  builder.addSource(flattened);
  Value* count = builder.build(std::span(*flattened->shape()).first(1), true);
  Value* target = builder.build(std::span(sizes).first(2), false);
  if (!count || !target) return nullptr;
  Value* rows = patch.op("Range", {patch.scalar(ElementType::Int64, 0), count, patch.scalar(ElementType::Int64, 1)});
  return patch.op("Reshape", {rows, target});
}

}  // namespace

bool fuseRotation(const Node& node, Patch& patch) {
  const auto operands =
      mayMake(patch, "RotaryEmbedding", node.output()->element()) ? rotaryOperands(node, patch, false) : std::nullopt;
  if (!operands) return false;
  Value* rotated = patch.op("RotaryEmbedding", {operands->x, operands->cos, operands->sin}, operands->attributes);
  return patch.replace(node.output(), withHeadsApart(patch, rotated, node.output()));
}

bool fuseVendorRotation(const Node& node, Patch& patch) {
  const Value* result = node.output();
  // The operator refuses the empty tables of an empty batch.
  const bool isWanted = result->rank() == kHeadsRank && mayFuseFor(patch, result) &&
                        !mayMake(patch, "RotaryEmbedding", result->element()) &&
                        isTakenAsNonzero(patch, result->shape()->front());
  const auto operands = isWanted ? rotaryOperands(node, patch, true) : std::nullopt;
  if (!operands) return false;
  const auto flattened = [&patch](Value* table) { return patch.op("Flatten", {table}, {{"axis", int64_t{2}}}); };
  Value* cos = flattened(operands->cos);
  Value* rows = cos->shape() && operands->cos->shape() ? tableRows(patch, operands->cos, cos) : nullptr;
  if (!rows) return false;
  const Node* fused =
      vendorNode(patch, "RotaryEmbedding", {operands->x, rows, cos, flattened(operands->sin)}, operands->attributes);
  return patch.replace(node.output(), withHeadsApart(patch, fused->output(), result));
}

bool widenRotation(const Node& node, Patch& patch) {
  Value* turned = node.input(0);
  if (node.inputs().size() != 2 || turned->rank() != kHeadsRank || axisOf(node, 0) != kWidthAxis) return false;
  const Node* parting = soleProducer(turned, "Reshape");
  const Value* result = parting ? parting->input(0) : turned;
  const Node* rotation = result->hasOneUse() ? result->producer() : nullptr;
  if (!isRotation(rotation) || rotation->intAttribute("rotary_embedding_dim", 0) != 0) return false;
  const Node* joining = parting ? rotation->input(0)->producedBy("Reshape") : rotation;
  const int64_t heads = headSize(turned, parting ? kPositionAxis : kHeadAxis);
  if (!joining || heads == 0 || !sameShape(joining->input(0)->type, turned->type)) return false;
  const Dims& sizes = *turned->shape();
  if (parting && (rotation->intAttribute("num_heads", 0) != heads ||
                  result->type.shape != Dims{sizes[0], sizes[1], sizes[2] * sizes[3]})) {
    return false;
  }
  const auto strip = stripOf(joining->input(0), patch);
  const auto rest = stripOf(node.input(1), patch);
  if (!strip || !rest || strip->step != 1 ||
      *rest != Strip{strip->source, strip->start + strip->count, 1, rest->count}) {
    return false;
  }
  Value* whole = takeStrip(patch, {strip->source, strip->start, 1, strip->count + rest->count});
  if (!whole || headSize(whole, kWidthAxis) == 0) return false;
  Values operands = rotation->inputList();
  operands[0] = parting ? withHeadsSideBySide(patch, whole) : whole;
  const Attributes attributes =
      withAttribute(withAttribute(rotation->attributes, "rotary_embedding_dim", strip->count), "num_heads", heads);
  Value* wider = patch.rebuild(*rotation, std::move(operands), attributes)->output();
  return patch.replace(node.output(), withHeadsApart(patch, wider, whole));
}

}  // namespace netlathe::onnx
