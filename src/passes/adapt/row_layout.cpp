#include "passes/adapt/row_layout.h"

#include <algorithm>
#include <cstring>
#include <utility>

#include "base/error.h"
#include "passes/onnx/build.h"
#include "passes/permutation.h"

namespace netlathe::adapt {
namespace {

bool hasEqualRows(const Tensor& tensor, const Place& place, int64_t count) {
  constexpr uint64_t kMaxBytes = uint64_t{64} << 20;
  const Dim blocks = blocksBefore(toDims(tensor.dims), place);
  if (tensor.type == ElementType::String || tensor.byteSize() > kMaxBytes || !blocks.isNumber()) return false;
  const Array array = tensor.load();
  const std::span<const uint8_t> bytes = array.bytes();
  if (bytes.empty()) return true;
  const size_t blockBytes = bytes.size() / static_cast<size_t>(blocks.number());
  const size_t rowBytes = blockBytes / static_cast<size_t>(count);
  for (size_t start = 0; start < bytes.size(); start += blockBytes) {
    if (std::memcmp(&bytes[start], &bytes[start + rowBytes], blockBytes - rowBytes) != 0) return false;
  }
  return true;
}

/// Whether a value that does not depend on the batch is proved to hold the same for each of its `count` rows.
bool isAlikeForRows(const Value& value, int64_t axis, Dim outer, int64_t count, int depth = 0) {
  constexpr int kMaxDepth = 6;
  if (!value.shape()) return false;
  if (axis < 0 || (*value.shape())[static_cast<size_t>(axis)] == 1) return true;
  if (value.constant()) return hasEqualRows(*value.tensor, {static_cast<size_t>(axis), outer}, count);
  const Node* node = value.producer();
  if (!node || depth == kMaxDepth) return false;
  if (node->isAnyOf("ConstantOfShape FILL")) return true;
  const bool copies = node->isAnyOf("Expand BROADCAST_TO DEQUANTIZE Tile TILE") || node->has(kElementwise);
  if (!copies && !node->has(kBroadcasting)) return false;
  return std::ranges::all_of(node->inputs().first(copies ? 1 : node->inputs().size()), [&](const Value* operand) {
    if (!operand->shape()) return false;
    const int64_t own = axis + std::ssize(*operand->shape()) - std::ssize(*value.shape());
    const Dim size = own < 0 ? Dim(1) : (*operand->shape())[static_cast<size_t>(own)];
    return (size == 1 || size == (*value.shape())[static_cast<size_t>(axis)]) &&
           isAlikeForRows(*operand, own, outer, count, depth + 1);
  });
}

/// The sizes with the axis of the batch taken apart around `count` rows. `at` becomes the axis of the rows.
Dims withRowsApart(Dims sizes, const Place& place, Dim count, size_t& at) {
  const Dim inner = floorDivide(sizes[place.axis], place.outer);
  at = place.axis;
  sizes[at] = count;
  if (inner != 1) sizes.insert(sizes.begin() + static_cast<ptrdiff_t>(at) + 1, inner);
  if (place.outer != 1) sizes.insert(sizes.begin() + static_cast<ptrdiff_t>(at++), place.outer);
  return sizes;
}

}  // namespace

std::optional<Dim> exactQuotient(Dim dividend, Dim divisor) {
  if (divisor == 0) return std::nullopt;
  const Dim quotient = floorDivide(dividend, divisor);
  return quotient * divisor == dividend ? std::optional(quotient) : std::nullopt;
}

Dim blocksBefore(const Dims& sizes, const Place& place) {
  return product(std::span(sizes).first(place.axis)) * place.outer;
}

Rows RowLayout::rowsOf(Value* holder, Dims old, Place place, bool isSure) const {
  const auto size = place.axis < old.size() ? exactQuotient(old[place.axis], from_) : std::nullopt;
  if (!size) fail("it mixes the rows");
  old[place.axis] = *size;
  bench_.assume(holder, sizesForAll(old, place.axis));
  bench_.offer(holder);
  return {holder, std::move(old), place, isSure};
}

Dims RowLayout::sizesForAll(Dims sizes, size_t axis) const {
  sizes[axis] = sizes[axis] * to_;
  return sizes;
}

Rows RowLayout::reshaped(Rows rows, Dims old) {
  if (old.empty()) old = {1};
  const Dim before = blocksBefore(rows.sizes, rows.place);
  std::vector<Place> own;
  std::optional<Place> shared;
  for (size_t axis = 0; axis < old.size(); ++axis) {
    const auto outer = exactQuotient(before, product(std::span(old).first(axis)));
    if (!outer || !exactQuotient(old[axis], *outer * from_)) continue;
    if (old[axis] == from_) own.push_back({axis});
    // Between two axes, the batch leads the second one, as with heads. Operators work along the last, though.
    if (!shared || axis + 1 < old.size()) shared = {axis, *outer};
  }
  // An optimizer turns a transposition that moves only a batch of 1 into a reshape.
  const bool belongsInFront = own.empty() && old[0] == 1 && from_ == 1;
  if (!shared || belongsInFront) {
    if (rows.place == Place{} || from_ != 1) fail("it mixes the rows");
    return reshaped(inFront(std::move(rows)), std::move(old));
  }
  const bool stays = std::ranges::count(own, Place{rows.place.axis}) > 0;
  const Place place = stays ? Place{rows.place.axis} : own.empty() ? *shared : own.front();
  Dims all = old;
  all[place.axis] = floorDivide(old[place.axis], from_) * to_;
  return rowsOf(bench_.reshape(rows.holder, all), std::move(old), place, rows.isSure && own.size() == 1);
}

/// The other axes keep their order, but an axis that the batch has to itself goes with it.
Rows RowLayout::inFront(Rows rows) {
  if (!rows.hasOwnAxis()) return moved(std::move(rows), {});
  Ints order = axisRange(0, rows.sizes.size());
  const auto batch = order.begin() + static_cast<ptrdiff_t>(rows.place.axis);
  std::rotate(order.begin(), batch, batch + 1);
  return rowsOf(bench_.transpose(rows.holder, order), permuted(rows.sizes, order), {}, rows.isSure);
}

/// The batch passes `passed` positions, which come after `first` others.
Rows RowLayout::exchanged(const Rows& rows, const Place& place, Dim first, Dim passed, bool movesForward) {
  const Dim rest = floorDivide(product(rows.sizes), first * passed);
  Dims view{first, movesForward ? passed : to_, movesForward ? to_ : passed, rest};
  Ints order{0, 2, 1, 3};
  if (rest == 1) {
    view.pop_back();
    order.pop_back();
  }
  if (first == 1) {
    view.erase(view.begin());
    order.erase(order.begin());
    for (int64_t& axis : order) --axis;
  }
  Value* turned = passed == 1 ? rows.holder : bench_.transpose(bench_.reshape(rows.holder, view), order);
  return rowsOf(bench_.reshape(turned, sizesForAll(rows.sizes, place.axis)), rows.sizes, place, false);
}

Rows RowLayout::moved(Rows rows, const Place& place) {
  if (rows.place == place) return rows;
  if (from_ != 1) fail("it mixes the rows");
  const Dim present = blocksBefore(rows.sizes, rows.place);
  const Dim wanted = blocksBefore(rows.sizes, place);
  if (present != wanted && rows.hasOwnAxis() && rows.sizes[place.axis] == 1) {
    Ints order = axisRange(0, rows.sizes.size());
    std::swap(order[rows.place.axis], order[place.axis]);
    return rowsOf(bench_.transpose(rows.holder, order), rows.sizes, place, false);
  }
  if (const auto passed = exactQuotient(present, wanted)) return exchanged(rows, place, wanted, *passed, true);
  if (const auto passed = exactQuotient(wanted, present)) return exchanged(rows, place, present, *passed, false);
  if (rows.place == Place{} || place == Place{}) fail("its sizes are not known well enough");
  return moved(moved(std::move(rows), {}), place);
}

Value* RowLayout::firstRowOf(Value* value, const Place& place) {
  Dims sizes = *value->shape();
  const auto size = exactQuotient(sizes[place.axis], from_);
  if (!size || !isAlikeForRows(*value, static_cast<int64_t>(place.axis), place.outer, from_)) {
    fail("its operand ", quote(value->name), " holds something else for each of the ", from_, " rows");
  }
  sizes[place.axis] = *size;
  size_t at = 0;
  Value* apart = bench_.reshape(value, withRowsApart(sizes, place, from_, at));
  if (bench_.isOnnx()) {
    const onnx::ConstantSlice first{static_cast<int64_t>(at), 0, 1};
    return bench_.reshape(onnx::slice(bench_.patch(), apart, {&first, 1}), sizes);
  }
  Ints counts(*apart->rank(), -1);
  counts[at] = 1;
  return bench_.reshape(bench_.add("SLICE", {apart, bench_.indices(Ints(counts.size(), 0)), bench_.indices(counts)}),
                        sizes);
}

Rows RowLayout::spread(Value* value, const Place& place) {
  if (from_ != 1) value = firstRowOf(value, place);
  const Dims sizes = *value->shape();
  if (sizes[place.axis] == 1) return {bench_.repeat(value, place.axis, to_), sizes, place};
  size_t at = 0;
  Value* apart = bench_.reshape(value, withRowsApart(sizes, place, 1, at));
  return {bench_.reshape(bench_.repeat(apart, at, to_), sizesForAll(sizes, place.axis)), sizes, place};
}

}  // namespace netlathe::adapt
