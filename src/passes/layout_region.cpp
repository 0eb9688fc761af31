#include "passes/layout_region.h"

#include <algorithm>
#include <utility>
#include "rewrite/effects.h"

namespace netlathe {
namespace {

constexpr int64_t kNominalSize = 256;
/// Sums over a million values of this size do not overflow.
constexpr int64_t kMaxNominalBytes = int64_t{1} << 41;

void addCost(MotionCost& total, const MotionCost& part, int64_t sign = 1) {
  total.bytes += sign * part.bytes;
  total.nodes += sign * part.nodes;
  total.storedBytes += sign * part.storedBytes;
}

int64_t nominalBytes(const Value* value) {
  const auto nominal = [](Dim symbol) {
    return std::optional(std::max(std::min(kNominalSize, symbol.bounds().max), symbol.bounds().min));
  };
  int64_t bytes = std::max(elementBits(value->element()) / 8, 1);
  for (const Dim size : *value->shape()) {
    const int64_t count = std::max<int64_t>(substitute(size, nominal).value_or(kNominalSize), 1);
    bytes = std::min(checkedMultiply(bytes, count).value_or(kMaxNominalBytes), kMaxNominalBytes);
  }
  return bytes;
}

MotionCost transposingCost(const Value* value, const Dims& sizes, const Ints& order) {
  if (changesNothing(sizes, order)) return {};
  return {.bytes = reordersElements(sizes, order) ? nominalBytes(value) : 0, .nodes = 1};
}

MotionCost transposingCost(const Value* value, const Ints& order) {
  return transposingCost(value, *value->shape(), order);
}

/// Runtimes compute in integers only where nothing stands between a Dequantize, its reader and the next Quantize, nor
/// between a Quantize and its Dequantize.
bool touchesQuantizer(const Value* value) {
  return (value->producer() && value->producer()->has(kQuantizes)) ||
         std::ranges::any_of(value->uses(), [](const Use& use) { return use.node->has(kQuantizes); });
}

/// What `order` does to the axes of its frame that are not `absent`.
Ints restrictedOrder(const Ints& order, const Ints& absent) {
  Ints restricted;
  for (const int64_t axis : order) {
    if (std::ranges::find(absent, axis) != absent.end()) continue;
    restricted.push_back(axis - std::ranges::count_if(absent, [axis](int64_t other) { return other < axis; }));
  }
  return std::ranges::is_sorted(restricted) ? Ints{} : restricted;
}

/// The order of a frame that leaves the `absent` axes where they are.
Ints extendedOrder(const Ints& order, const Ints& absent) {
  Ints extended = axisRange(0, order.size() + absent.size());
  Ints present = extended;
  std::erase_if(present, [&absent](int64_t axis) { return std::ranges::find(absent, axis) != absent.end(); });
  const Ints moved = permuted(present, order);
  for (size_t at = 0; at < present.size(); ++at) extended[static_cast<size_t>(present[at])] = moved[at];
  return extended;
}

/// Runtimes transpose whole bytes only, and scales that belong to an axis would have to move with it.
bool isTransposable(const Value* value) {
  return value && value->shape() && (!value->type.quantization || value->type.quantization->scales.size() == 1) &&
         elementBits(value->element()) >= 8;
}

}  // namespace

std::optional<Ints> effectivePermutation(const Node* node) {
  if (!node || node->isOpaque() || !node->input(0) || !node->input(0)->shape()) return std::nullopt;
  if (!node->has(kReshapes)) return permutationOf(node);
  return node->output()->shape() ? unitAxisMove(*node->input(0)->shape(), *node->output()->shape()) : std::nullopt;
}

bool changesNothing(const Dims& sizes, const Ints& order) {
  return order.empty() || (!reordersElements(sizes, order) && permuted(sizes, order) == sizes);
}

LayoutRegion::Reading LayoutRegion::readingOf(const Member& member, size_t index) {
  const auto& [node, flow, order] = member;
  const Value* operand = node->input(index);
  if (index >= flow.operandCount) return {};
  if (!node->has(kBroadcasting)) return {.order = restrictedOrder(order, flow.notInOperands)};
  if (std::ranges::all_of(*operand->shape(), [](Dim size) { return size == 1; })) return {};
  const size_t missing = flow.rank - *operand->rank();
  Reading reading{.order = restrictedOrder(order, axisRange(0, missing))};
  const auto isOwn = [missing](int64_t axis) { return std::cmp_greater_equal(axis, missing); };
  const auto first = std::ranges::find_if(order, isOwn);
  for (auto axis = first; axis != order.end(); ++axis) {
    if (!isOwn(*axis)) reading.newAxes.push_back(axis - first);
  }
  reading.isPrivate = !reading.newAxes.empty();
  if (reading.isPrivate) std::swap(reading.order, reading.ownOrder);
  return reading;
}

Ints LayoutRegion::resultOrderOf(const Member& member) {
  return restrictedOrder(member.order, member.flow.notInResults);
}

bool LayoutRegion::contains(const Node* node) const {
  const auto found = values_.find(node->output());
  return found != values_.end() && found->second.isMadeInside;
}

std::optional<AxisFlow> LayoutRegion::flowOf(const Node& node) const {
  if (node.isOpaque() || !node.runsAfter().empty() || !node.runsBefore().empty() || node.outputs().empty() ||
      !std::ranges::all_of(node.outputs(), isTransposable) || effectivePermutation(&node)) {
    return std::nullopt;
  }
  std::optional<AxisFlow> flow;
  if (node.has(kElementwise) || node.has(kBroadcasting)) {
    flow = {.rank = *node.output()->rank(), .operandCount = node.has(kBroadcasting) ? node.inputs().size() : 1};
    flow->rounds = roundsByPlace(node);
  } else {
    flow = dialect_.flowOf(node);
  }
  if (!flow || (flow->rounds && !mayRound_)) return std::nullopt;
  const auto isOperand = [&](const Value* operand) {
    if (!isTransposable(operand)) return false;
    const size_t rank = *operand->rank() + flow->notInOperands.size();
    return rank == flow->rank || (rank < flow->rank && node.has(kBroadcasting));
  };
  const auto isResult = [&](const Value* result) { return *result->rank() + flow->notInResults.size() == flow->rank; };
  const bool isWhole = std::ranges::all_of(node.inputs().first(flow->operandCount), isOperand) &&
                       std::ranges::all_of(node.outputs(), isResult);
  return isWhole ? flow : std::nullopt;
}

bool LayoutRegion::mayTrack(const Value* value, const Ints& order) const {
  const auto found = values_.find(value);
  if (found != values_.end()) return found->second.order == order;
  // A transposition with the region on both sides would be counted twice.
  const Node* producer = value->producer();
  return !effectivePermutation(producer) || !producer->input(0)->producer() ||
         !contains(producer->input(0)->producer());
}

bool LayoutRegion::fits(const Member& member) const {
  const Node& node = *member.node;
  for (size_t index = 0; index < node.inputs().size(); ++index) {
    if (node.input(index) && !node.input(index)->constant() &&
        !mayTrack(node.input(index), readingOf(member, index).order))
      return false;
  }
  const auto leadsBackIn = [this](const Use& use) {
    return !use.node->isReturn() && values_.contains(use.node->output()) && effectivePermutation(use.node);
  };
  const Ints resultOrder = resultOrderOf(member);
  return std::ranges::all_of(node.outputs(), [&](const Value* result) {
    return mayTrack(result, resultOrder) && std::ranges::none_of(result->uses(), leadsBackIn);
  });
}

bool LayoutRegion::join(Node* node, const Value* anchor, const Ints& order) {
  std::optional<AxisFlow> flow = contains(node) ? std::nullopt : flowOf(*node);
  if (!flow) return false;
  Ints absent = flow->notInResults;
  if (anchor->producer() != node) {
    const auto operands = node->inputs().first(flow->operandCount);
    if (std::ranges::find(operands, anchor) == operands.end()) return false;
    absent = node->has(kBroadcasting) ? axisRange(0, flow->rank - order.size()) : flow->notInOperands;
  }
  Member member{node, std::move(*flow), extendedOrder(order, absent)};
  const bool isGeneral = node->has(kElementwise) || node->has(kBroadcasting);
  if (!(isGeneral || dialect_.allows(*node, member.order)) || !fits(member)) return false;

  for (size_t index = 0; index < node->inputs().size(); ++index) {
    const Value* operand = node->input(index);
    if (!operand) continue;
    const Reading reading = readingOf(member, index);
    const auto tracked = values_.find(operand);
    const bool isFirstOrder = tracked == values_.end() || tracked->second.order == reading.order;
    if (operand->constant() && (reading.isPrivate || !isFirstOrder)) {
      cost_.storedBytes += operand->hasOneUse() ? 0 : static_cast<int64_t>(operand->tensor->byteSize());
      continue;
    }
    track(operand, reading.order, false);
    if (!reading.isPrivate) continue;
    addCost(cost_, transposingCost(operand, reading.ownOrder));
    ++cost_.nodes;
  }
  for (const Value* result : node->outputs()) track(result, resultOrderOf(member), true);
  if (const auto axis = member.flow.bestLast) {
    const bool wasLast = *axis + 1 == member.flow.rank;
    const bool isLast = std::cmp_equal(member.order.back(), *axis);
    cost_.bytes += 2 * nominalBytes(node->output()) * (int64_t{wasLast} - int64_t{isLast});
  }
  members_.push_back(std::move(member));
  return true;
}

void LayoutRegion::track(const Value* value, const Ints& order, bool isMadeHere) {
  const auto [entry, isNew] = values_.try_emplace(value, Tracked{.order = order});
  Tracked& tracked = entry->second;
  if (isNew) tracked.isBesideQuantizer = !order.empty() && !value->constant() && touchesQuantizer(value);
  addCost(cost_, costOf(value, tracked), -1);
  tracked.usesInside += size_t{!isMadeHere};
  tracked.isMadeInside = tracked.isMadeInside || isMadeHere;
  for (const auto& [user, index] : isMadeHere && !order.empty() ? value->uses() : std::span<const Use>()) {
    const bool mayChange = index == 0 && !user->isReturn() && user->graph() == value->graph();
    const auto permutation = mayChange ? effectivePermutation(user) : std::nullopt;
    if (!permutation) continue;
    ++tracked.transposingUses;
    const Dims sizes = permuted(*value->shape(), order);
    addCost(tracked.ofTransposingUses, transposingCost(value, sizes, composed(inverted(order), *permutation)));
    addCost(tracked.ofTransposingUses, transposingCost(value, *permutation), -1);
  }
  addCost(cost_, costOf(value, tracked));
}

MotionCost LayoutRegion::insertingCost(const Value* value, const Tracked& tracked) {
  // A region is applied only if it adds no nodes.
  constexpr int64_t kForbidden = int64_t{1} << 32;
  MotionCost cost = transposingCost(value, tracked.order);
  if (tracked.isBesideQuantizer) cost.nodes *= kForbidden;
  return cost;
}

MotionCost LayoutRegion::costOf(const Value* value, const Tracked& tracked) {
  if (tracked.order.empty() || (!tracked.isMadeInside && tracked.usesInside == 0)) return {};
  const bool isReadOutside = value->uses().size() > tracked.usesInside + tracked.transposingUses;
  MotionCost cost = tracked.ofTransposingUses;
  if (tracked.isMadeInside) {
    if (isReadOutside) addCost(cost, insertingCost(value, tracked));
  } else if (value->constant()) {
    if (isReadOutside) cost.storedBytes = static_cast<int64_t>(value->tensor->byteSize());
  } else if (const auto permutation = effectivePermutation(value->producer())) {
    const Value* source = value->producer()->input(0);
    addCost(cost, transposingCost(source, composed(*permutation, tracked.order)));
    if (!isReadOutside) addCost(cost, transposingCost(source, *permutation), -1);
  } else {
    cost = insertingCost(value, tracked);
  }
  return cost;
}

}  // namespace netlathe
