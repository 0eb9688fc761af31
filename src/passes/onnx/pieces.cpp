#include "passes/onnx/pieces.h"

#include <algorithm>
#include <array>
#include <unordered_map>

#include "ops/onnx/accessors.h"
#include "passes/onnx/build.h"
#include "passes/onnx/match.h"
#include "symbolic/symbol_table.h"

namespace netlathe::onnx {
namespace {

struct KnownSeams {
  std::unordered_map<const Node*, Dims> byNode;
};

std::optional<Piece> pieceBetween(Value* source, size_t axis, Dim start, Dim end) {
  if (end == (*source->shape())[axis]) end = kToTheEnd;
  if (!start.isNumber() || !end.isNumber()) return std::nullopt;
  return Piece{source, axis, start.number(), end.number()};
}

std::optional<Piece> slicedPiece(const Node& node) {
  const auto slices = slicedAxes(node);
  if (!slices) return std::nullopt;
  const Dims& sizes = *node.input(0)->shape();
  std::optional<AxisSlice> cut;
  for (const AxisSlice& slice : *slices) {
    const Dim count = sliceSpan(slice, sizes[slice.axis]).count;
    if (slice.step != 1 && (count != 1 || !sizes[slice.axis].isNumber())) return std::nullopt;
    if (count == sizes[slice.axis]) continue;
    if (cut) return std::nullopt;
    cut = slice;
  }
  if (!cut || !cut->start.isNumber() || !cut->end.isNumber()) return std::nullopt;
  if (sizes[cut->axis].isNumber()) {
    const SliceSpan span = sliceSpan(*cut, sizes[cut->axis]);
    return pieceBetween(node.input(0), cut->axis, span.first, span.first + span.count);
  }
  const int64_t start = cut->start.number();
  const int64_t end = cut->end.number() >= kSizeBounds.max ? kToTheEnd : cut->end.number();
  const bool isOrdered = start == 0 || end == kToTheEnd || ((start < 0) == (end < 0) && start <= end);
  return isOrdered ? std::optional(Piece{node.input(0), cut->axis, start, end}) : std::nullopt;
}

std::optional<Piece> gatheredPiece(const Node& node) {
  const auto axis = node.input(1)->rank() == 1 ? axisOf(node, 0) : std::nullopt;
  const auto indices = axis && staticSize(node.input(0), *axis) ? gatheredIndices(node) : std::nullopt;
  const auto skips = [](int64_t index, int64_t next) { return next != index + 1; };
  if (!indices || indices->empty() || std::ranges::adjacent_find(*indices, skips) != indices->end())
    return std::nullopt;
  return pieceBetween(node.input(0), *axis, indices->front(), indices->back() + 1);
}

Dims computeSeams(const Node& node) {
  const auto axis = axisOf(node, 0);
  if (!axis || !node.input(0)->shape()) return {};
  Dims seams{0};
  for (const Value* part : node.is("Split") ? node.outputs() : node.inputs()) {
    if (!part || part->rank() != node.input(0)->rank()) return {};
    seams.push_back(seams.back() + (*part->shape())[*axis]);
  }
  return seams;
}

}  // namespace

std::optional<Piece> pieceOf(const Value* value, const Patch& patch) {
  const Node* node = value ? value->producer() : nullptr;
  if (!node || !node->input(0) || !node->input(0)->shape()) return std::nullopt;
  if (node->is("Slice")) return slicedPiece(*node);
  if (node->is("Gather")) return gatheredPiece(*node);
  const Dims* seams = node->is("Split") ? seamsOf(*node, patch) : nullptr;
  if (!seams) return std::nullopt;
  const size_t index = value->resultIndex();
  const Dim end = index + 1 == node->outputs().size() ? Dim(kToTheEnd) : (*seams)[index + 1];
  return pieceBetween(node->input(0), *axisOf(*node, 0), (*seams)[index], end);
}

Value* takePiece(Patch& patch, const Piece& piece) {
  if (piece.start == 0 && piece.end == kToTheEnd) return piece.source;
  return slice(patch, piece.source,
               std::array{ConstantSlice{static_cast<int64_t>(piece.axis), piece.start, piece.end}});
}

const Dims* seamsOf(const Node& node, const Patch& patch) {
  const auto [entry, isNew] = patch.remembered<KnownSeams>().byNode.try_emplace(&node);
  if (isNew) entry->second = computeSeams(node);
  return entry->second.empty() ? nullptr : &entry->second;
}

std::optional<Ints> gatheredIndices(const Node& gather) {
  constexpr int64_t kMostIndices = 4096;
  const Tensor* tensor = gather.input(1)->constant();
  const auto axis = tensor && tensor->count() <= kMostIndices ? axisOf(gather, 0) : std::nullopt;
  std::optional<Ints> indices = axis ? gather.input(1)->ints() : std::nullopt;
  const auto size = indices ? staticSize(gather.input(0), *axis) : std::nullopt;
  if (!size) return indices;
  for (int64_t& index : *indices) {
    if (index < -*size || index >= *size) return std::nullopt;
    if (index < 0) index += *size;
  }
  return indices;
}

std::optional<int64_t> staticSize(const Value* value, size_t axis) {
  return axis < value->rank().value_or(0) ? (*value->shape())[axis].asNumber() : std::nullopt;
}

}  // namespace netlathe::onnx
