#include "passes/onnx/attention/rotation.h"

#include <array>
#include <utility>

#include "ops/onnx/accessors.h"
#include "passes/onnx/attention/heads.h"
#include "passes/onnx/build.h"
#include "passes/onnx/match.h"
#include "passes/onnx/pieces.h"
#include "tensor/compare.h"

namespace netlathe::onnx {
namespace {

/// What a Slice or Split takes of its operand's last axis, if it leaves the others whole.
std::optional<Strip> lastCut(Value* value, int64_t count, const Patch& patch) {
  const Node* node = value->producer();
  const size_t last = *value->rank() - 1;
  if (!node || !node->isAnyOf("Slice Split") || !staticSize(node->input(0), last)) return std::nullopt;
  if (const auto piece = pieceOf(value, patch); piece && piece->axis == last) {
    return Strip{piece->source, piece->start, 1, count};
  }
  const auto slices = node->is("Slice") ? slicedAxes(*node) : std::nullopt;
  if (!slices || slices->size() != 1 || slices->front().axis != last || slices->front().step != 2) return std::nullopt;
  const auto first = sliceSpan(slices->front(), node->input(0)->shape()->back()).first.asNumber();
  return first ? std::optional(Strip{node->input(0), *first, 2, count}) : std::nullopt;
}

/// Two values that are joined as halves, or element by element.
struct JoinedPair {
  Value* first;
  Value* second;
  bool isInterleaved;
};

Value* beforeLastAxisIsAdded(const Value* value, const Dims& sizes) {
  const Node* node = value->producer();
  return node && node->has(kReshapes) && node->input(0)->type.shape == sizes ? node->input(0) : nullptr;
}

std::optional<JoinedPair> joinedPair(const Value* value) {
  const Node* node = value->producer();
  const bool isStacked = node && node->is("Reshape");
  const Node* join = isStacked ? soleProducer(node->input(0), "Concat") : node;
  const int64_t width = headSize(value, kWidthAxis);
  if (!join || !join->is("Concat") || join->inputs().size() != 2 || width == 0 || width % 2 != 0 ||
      axisOf(*join, 0) != (isStacked ? kHeadsRank : kWidthAxis)) {
    return std::nullopt;
  }
  Dims sizes = *value->shape();
  sizes.back() = width / 2;
  if (!isStacked) {
    const bool isEven = join->input(0)->type.shape == sizes;
    return isEven ? std::optional(JoinedPair{join->input(0), join->input(1), false}) : std::nullopt;
  }
  const JoinedPair pair{beforeLastAxisIsAdded(join->input(0), sizes), beforeLastAxisIsAdded(join->input(1), sizes),
                        true};
  sizes.emplace_back(2);
  return pair.first && pair.second && join->output()->type.shape == sizes ? std::optional(pair) : std::nullopt;
}

/// The strip whose pairs are made of the elements of `first` and `second`.
std::optional<Strip> pairedStrip(Value* first, Value* second, bool isInterleaved, const Patch& patch) {
  const auto a = stripOf(first, patch);
  if (!a || a->step != (isInterleaved ? 2 : 1) || first->rank() != kHeadsRank) return std::nullopt;
  const Strip b{a->source, a->start + (isInterleaved ? 1 : a->count), a->step, a->count};
  return stripOf(second, patch) == b ? std::optional(Strip{a->source, a->start, 1, 2 * a->count}) : std::nullopt;
}

/// The table, of its product with the signs that `rotary-signs` made.
Value* withoutSigns(const Value* table, int64_t width) {
  const Node* product = table->producedBy("Mul");
  const Tensor* signs = product ? product->input(1)->constant() : nullptr;
  const bool matches = signs && sameTensor(*signs, *makeTensor(rotationSigns(table->element(), width / 2, width)));
  return matches ? product->input(0) : nullptr;
}

Value* entryOfEachPair(Patch& patch, Value* table, int64_t width, bool isInterleaved) {
  if (table->rank().value_or(0) == 0 || table->shape()->back() != width ||
      !repeatsInPairs(table, isInterleaved, patch)) {
    return nullptr;
  }
  const auto axis = static_cast<int64_t>(*table->rank() - 1);
  return slice(patch, table,
               std::array{isInterleaved ? ConstantSlice{axis, 0, width, 2} : ConstantSlice{axis, 0, width / 2}});
}

/// Whether `x` holds the strip. A product may read it without leading axes of size 1.
bool holdsStrip(Value* x, const Strip& strip, const Patch& patch) {
  const Node* widening = strip.source->producer();
  const bool lacksAxes = widening && widening->has(kReshapes) && widening->input(0) == x && x->shape() &&
                         broadcastsInto(x, strip.source) && product(*x->shape()) == product(*strip.source->shape());
  return stripOf(lacksAxes ? strip.source : x, patch) == strip;
}

/// x * cos + turned * sin, where the pairs of `turned` are (-second, first).
std::optional<Rotation> matchTurnedSum(const Node& straight, const Node& crossed, Patch& patch) {
  for (size_t side = 0; side < 2; ++side) {
    const auto pair = crossed.input(side)->hasOneUse() ? joinedPair(crossed.input(side)) : std::nullopt;
    if (!pair) continue;
    const int64_t width = headSize(crossed.input(side), kWidthAxis);
    const Node* negation = pair->first->producedBy("Neg");
    Value* sin = crossed.input(1 - side);
    if (!negation) sin = pair->isInterleaved ? nullptr : withoutSigns(sin, width);
    const auto strip =
        pairedStrip(pair->second, negation ? negation->input(0) : pair->first, pair->isInterleaved, patch);
    if (!sin || !strip) continue;
    const size_t place = holdsStrip(straight.input(0), *strip, patch) ? 0 : 1;
    Value* x = straight.input(place);
    if (!holdsStrip(x, *strip, patch)) continue;
    const Rotation rotation{x->rank() == kHeadsRank ? x : strip->source, pair->isInterleaved,
                            entryOfEachPair(patch, straight.input(1 - place), width, pair->isInterleaved),
                            entryOfEachPair(patch, sin, width, pair->isInterleaved)};
    if (rotation.cos && rotation.sin) return rotation;
  }
  return std::nullopt;
}

bool isProductOf(const Value* value, const Value* a, const Value* b) {
  const Node* node = soleProducer(value, "Mul");
  return node && ((node->input(0) == a && node->input(1) == b) || (node->input(0) == b && node->input(1) == a));
}

/// The pairs (first * cos - second * sin, second * cos + first * sin).
std::optional<Rotation> matchTurnedPair(const JoinedPair& pair, Patch& patch) {
  const Node* difference = soleProducer(pair.first, "Sub");
  const Node* sum = soleProducer(pair.second, "Add");
  const Node* straight = difference && sum ? soleProducer(difference->input(0), "Mul") : nullptr;
  const Node* crossed = straight ? soleProducer(difference->input(1), "Mul") : nullptr;
  for (size_t sides = 0; crossed && sides < 8; ++sides) {
    Value* first = straight->input(sides & 1);
    Value* cos = straight->input(1 - (sides & 1));
    Value* second = crossed->input((sides >> 1) & 1);
    Value* sin = crossed->input(1 - ((sides >> 1) & 1));
    if (!isProductOf(sum->input(sides >> 2), second, cos) || !isProductOf(sum->input(1 - (sides >> 2)), first, sin))
      continue;
    if (const auto strip = pairedStrip(first, second, pair.isInterleaved, patch)) {
      return Rotation{takeStrip(patch, *strip), pair.isInterleaved, cos, sin};
    }
  }
  return std::nullopt;
}

}  // namespace

std::optional<Strip> stripOf(Value* value, const Patch& patch) {
  constexpr int kMostCuts = 4;
  const auto count = value->rank().value_or(0) > 0 ? value->shape()->back().asNumber() : std::nullopt;
  if (!count || *count <= 0 || *count > INT32_MAX) return std::nullopt;
  Strip strip{value, 0, 1, *count};
  for (int cuts = 0; cuts < kMostCuts; ++cuts) {
    const auto cut = lastCut(strip.source, *count, patch);
    if (!cut || cut->start > INT32_MAX) break;
    strip = {cut->source, cut->start + (strip.start * cut->step), strip.step * cut->step, *count};
  }
  return strip;
}

Value* takeStrip(Patch& patch, const Strip& strip) {
  const size_t last = *strip.source->rank() - 1;
  const int64_t end = strip.start + strip.count;
  return takePiece(patch, {strip.source, last, strip.start, staticSize(strip.source, last) == end ? kToTheEnd : end});
}

Array rotationSigns(ElementType type, int64_t negated, int64_t width) {
  std::vector<double> signs(static_cast<size_t>(negated), -1);
  signs.resize(static_cast<size_t>(width), 1);
  return Array::fromDoubles(type, {width}, signs);
}

std::optional<Rotation> matchRotation(const Node& node, Patch& patch) {
  if (!isFloat(node.output()->element()) || node.output()->rank() != kHeadsRank) return std::nullopt;
  if (!node.is("Add")) {
    const auto pair = joinedPair(node.output());
    return pair ? matchTurnedPair(*pair, patch) : std::nullopt;
  }
  const Node* left = soleProducer(node.input(0), "Mul");
  const Node* right = soleProducer(node.input(1), "Mul");
  if (!left || !right) return std::nullopt;
  const auto rotation = matchTurnedSum(*left, *right, patch);
  return rotation ? rotation : matchTurnedSum(*right, *left, patch);
}

}  // namespace netlathe::onnx
