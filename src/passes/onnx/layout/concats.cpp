// Simplifies the operands of a Concat, and what takes its result apart again.

#include <algorithm>
#include <array>
#include <utility>

#include "ops/onnx/accessors.h"
#include "passes/onnx/build.h"
#include "passes/onnx/match.h"
#include "passes/onnx/pieces.h"
#include "passes/passes.h"
#include "tensor/recipes.h"

namespace netlathe {
namespace onnx {
namespace {

/// Whether `part` is the result of a Concat that its one user, a Concat along the same axis, can take over.
bool isNestedConcat(const Value* part) {
  const Node* inner = soleProducer(part, "Concat");
  const Node* outer = inner ? part->uses()[0].node : nullptr;
  if (!outer || outer->isReturn() || !outer->is("Concat")) return false;
  const int64_t innerAxis = inner->intAttribute("axis", 0);
  const int64_t outerAxis = outer->intAttribute("axis", 0);
  const auto axis = part->rank() ? checkedAxis(innerAxis, *part->rank()) : std::nullopt;
  return innerAxis == outerAxis || (axis && axis == checkedAxis(outerAxis, *part->rank()));
}

bool replaceConcatOperands(const Node& node, Patch& patch, Values parts) {
  if (std::ranges::find(parts, nullptr) != parts.end()) return false;
  return patch.replace(node.output(), parts.size() == 1 ? parts[0] : patch.rebuild(node, std::move(parts))->output());
}

bool flattenConcats(const Node& node, Patch& patch) {
  // The outermost one takes the whole tree at once, which keeps a long chain linear.
  if (isNestedConcat(node.output()) || std::ranges::none_of(node.inputs(), isNestedConcat)) return false;
  Values parts;
  for (Values pending{node.output()}; !pending.empty();) {
    Value* part = pending.back();
    pending.pop_back();
    if (part == node.output() || isNestedConcat(part)) {
      pending.insert(pending.end(), part->producer()->inputs().rbegin(), part->producer()->inputs().rend());
    } else {
      parts.push_back(part);
    }
  }
  return replaceConcatOperands(node, patch, std::move(parts));
}

/// The first operands of a Concat's remaining ones, as one value.
struct JoinedParts {
  size_t count = 1;
  /// Null if they stay as they are.
  Value* joined = nullptr;
};

using PartJoiner = JoinedParts (*)(Patch& patch, std::span<Value* const> rest, size_t axis, bool isFirst);

bool joinNeighbours(const Node& node, Patch& patch, PartJoiner join) {
  const auto axis = axisOf(node, 0);
  if (!axis) return false;
  Values parts;
  for (std::span<Value* const> rest = node.inputs(); !rest.empty();) {
    const auto [count, joined] = join(patch, rest, *axis, parts.empty());
    if (joined) {
      parts.push_back(joined);
    } else {
      parts.insert(parts.end(), rest.begin(), rest.begin() + static_cast<std::ptrdiff_t>(count));
    }
    rest = rest.subspan(count);
  }
  return parts.size() < node.inputs().size() && replaceConcatOperands(node, patch, std::move(parts));
}

JoinedParts joinConstants(Patch& patch, std::span<Value* const> rest, size_t axis, bool /*isFirst*/) {
  constexpr uint64_t kCopiedBytes = 64;
  std::vector<TensorRef> tensors;
  for (const Value* part : rest) {
    if (!part || !part->constant() || !(part->hasOneUse() || part->tensor->byteSize() <= kCopiedBytes)) break;
    tensors.push_back(part->tensor);
  }
  if (tensors.size() < 2) return {};
  TensorRef joined = concatenatedTensor(tensors, axis);
  return {tensors.size(), joined ? patch.constant(std::move(joined)) : nullptr};
}

JoinedParts joinPieces(Patch& patch, std::span<Value* const> rest, size_t axis, bool isFirst) {
  if (rest.size() < 2 || !rest[0]) return {};
  if (const Node* cut = rest[0]->producedBy("Split"); cut && axisOf(*cut, 0) == axis) {
    const size_t count = cut->outputs().size();
    if (count <= rest.size() && std::ranges::equal(cut->outputs(), rest.first(count))) return {count, cut->input(0)};
  }
  std::optional<Piece> joined = pieceOf(rest[0], patch);
  if (!joined || joined->axis != axis) return {};
  size_t count = 1;
  for (; count < rest.size(); ++count) {
    const auto next = pieceOf(rest[count], patch);
    if (!next || next->source != joined->source || next->axis != axis || next->start != joined->end) break;
    joined->end = next->end;
  }
  const auto goesAway = [](const Value* part) { return part->hasOneUse() && !part->producedBy("Split"); };
  const bool pays = (joined->start == 0 && joined->end == kToTheEnd) || (isFirst && count == rest.size()) ||
                    std::ranges::all_of(rest.first(count), goesAway);
  return {count, count > 1 && pays ? takePiece(patch, *joined) : nullptr};
}

bool joinConstantOperands(const Node& node, Patch& patch) { return joinNeighbours(node, patch, joinConstants); }

bool joinPieceOperands(const Node& node, Patch& patch) { return joinNeighbours(node, patch, joinPieces); }

/// The operands of a Concat from `first` up to `end`.
struct OperandRange {
  size_t first;
  size_t end;
};

/// The fewest operands that are proved to hold the positions from `start` up to `end`, which must exist.
OperandRange operandsHolding(const Dims& seams, Dim start, Dim end) {
  // Bisects between a seam that is known to qualify and one that is taken not to.
  const auto nearest = [&seams](size_t good, size_t bad, auto qualifies) {
    while (std::max(good, bad) - std::min(good, bad) > 1) {
      const size_t middle = (good + bad) / 2;
      (qualifies(seams[middle]) ? good : bad) = middle;
    }
    return good;
  };
  const size_t last = seams.size() - 1;
  const size_t first = nearest(0, last, [start](Dim seam) { return provablyAtMost(seam, start); });
  return {first, nearest(last, first, [end](Dim seam) { return provablyAtMost(end, seam); })};
}

/// Copying more operands than this at each link of a chain would take quadratic time.
constexpr size_t kMostCopiedOperands = 16;

/// The positions that a Slice takes of the axis along which its operand was joined.
struct ConcatCut {
  const Node* joint;
  const Dims* seams;
  Dim start;
  Dim end;
};

std::optional<ConcatCut> cutOfConcat(const Node& slice, const Patch& patch) {
  const Node* joint = slice.input(0)->producedBy("Concat");
  const Dims* seams = joint ? seamsOf(*joint, patch) : nullptr;
  const auto slices = seams ? slicedAxes(slice) : std::nullopt;
  if (!slices || slices->size() != 1 || slices->front().step != 1 || slices->front().axis != axisOf(*joint, 0))
    return std::nullopt;
  const auto [first, count] = sliceSpan(slices->front(), seams->back());
  return ConcatCut{joint, seams, first, first + count};
}

/// Puts in the place of each part that is a cut at the seams of another Concat the operands that it takes.
Values resolveCuts(std::span<Value* const> parts, size_t axis, const Patch& patch) {
  Values resolved;
  for (Values pending(parts.rbegin(), parts.rend()); !pending.empty();) {
    Value* part = pending.back();
    pending.pop_back();
    const Node* slice = soleProducer(part, "Slice");
    const auto cut = slice && slice->input(0)->hasOneUse() ? cutOfConcat(*slice, patch) : std::nullopt;
    const auto [first, beyond] = cut ? operandsHolding(*cut->seams, cut->start, cut->end) : OperandRange{};
    if (cut && axisOf(*cut->joint, 0) == axis && (*cut->seams)[first] == cut->start &&
        (*cut->seams)[beyond] == cut->end) {
      const auto taken = cut->joint->inputs().subspan(first, beyond - first);
      pending.insert(pending.end(), taken.rbegin(), taken.rend());
    } else {
      resolved.push_back(part);
    }
  }
  return resolved;
}

/// The positions from `start` up to `end` of a Concat's axis, from its operands alone and by at most one node.
Value* takeFromOperands(Patch& patch, const Node& joint, const Dims& seams, Dim start, Dim end,
                        bool mayTakeMany = true) {
  const auto [first, beyond] = operandsHolding(seams, start, end);
  const size_t axis = *axisOf(joint, 0);
  if (seams[first] == start && seams[beyond] == end) {
    const auto parts = joint.inputs().subspan(first, beyond - first);
    if (parts.size() <= kMostCopiedOperands)
      return concat(patch, {parts.begin(), parts.end()}, static_cast<int64_t>(axis));
    if (!mayTakeMany || !joint.output()->hasOneUse()) return nullptr;
    return concat(patch, resolveCuts(parts, axis, patch), static_cast<int64_t>(axis));
  }
  const Dim from = start - seams[first];
  const Dim to = seams[beyond] == end ? Dim(kToTheEnd) : end - seams[first];
  if (beyond != first + 1 || !from.isNumber() || !to.isNumber()) return nullptr;
  return takePiece(patch, {joint.input(first), axis, from.number(), to.number()});
}

/// The Concat that is the one user of a Slice.
const Node* concatAfter(const Node& node) {
  const Node* user = node.is("Slice") && node.output()->hasOneUse() ? node.output()->uses()[0].node : nullptr;
  return user && !user->isReturn() && user->is("Concat") ? user : nullptr;
}

/// As in `t[:, i] = s` in a loop, where each step cuts the result of the last and joins it again.
bool isCutAndJoinedAgain(const Node& slice) {
  constexpr size_t kMostCuts = 4;
  const Node* joint = concatAfter(slice);
  if (!joint || joint->output()->uses().size() > kMostCuts) return false;
  const auto uses = joint->output()->uses();
  const auto isCut = [](const Use& use) {
    return !use.node->isReturn() && (use.node->is("Slice") || use.node->is("Gather"));
  };
  return std::ranges::all_of(uses, isCut) &&
         std::ranges::any_of(uses, [](const Use& use) { return concatAfter(*use.node); });
}

bool sliceConcat(const Node& node, Patch& patch) {
  const std::optional<ConcatCut> cut = cutOfConcat(node, patch);
  // The last link of a chain takes the operands of all at once.
  return cut && patch.replace(node.output(), takeFromOperands(patch, *cut->joint, *cut->seams, cut->start, cut->end,
                                                              !isCutAndJoinedAgain(node)));
}

bool splitConcat(const Node& node, Patch& patch) {
  const Node* joint = node.input(0)->producedBy("Concat");
  const Dims* seams = joint && axisOf(*joint, 0) == axisOf(node, 0) ? seamsOf(*joint, patch) : nullptr;
  const Dims* cuts = seams ? seamsOf(node, patch) : nullptr;
  if (!cuts) return false;
  for (size_t index = 0; index < node.outputs().size(); ++index) {
    if (!node.output(index)->isUsed()) continue;
    Value* part = takeFromOperands(patch, *joint, *seams, (*cuts)[index], (*cuts)[index + 1]);
    if (!part) return false;
    patch.replace(node.output(index), part);
  }
  return true;
}

bool gatherConcat(const Node& node, Patch& patch) {
  const Node* joint = node.input(0)->producedBy("Concat");
  const Dims* seams = joint && axisOf(*joint, 0) == axisOf(node, 0) ? seamsOf(*joint, patch) : nullptr;
  auto indices = seams ? gatheredIndices(node) : std::nullopt;
  if (!indices || indices->empty()) return false;
  const auto [lowest, highest] = std::ranges::minmax(*indices);
  if (lowest < 0 && highest >= 0) return false;
  const Dim origin = lowest < 0 ? seams->back() : Dim(0);
  const auto [first, beyond] = operandsHolding(*seams, origin + lowest, origin + highest + 1);
  const Dim shift = origin - (*seams)[lowest < 0 ? beyond : first];
  if (beyond != first + 1 || !shift.isNumber()) return false;
  for (int64_t& index : *indices) index += shift.number();
  return patch.replace(node.output(), gatherLike(patch, node, joint->input(first), *indices));
}

constexpr std::array kConcatRules{
    Rule{"concat-nested", Exactness::Exact, "A Concat takes over the operands of a Concat along the same axis",
         "Concat", flattenConcats},
    Rule{"concat-pieces", Exactness::Exact,
         "Neighbouring pieces of x, from Slice, Split or Gather, that are joined in order are one piece, or x",
         "Concat", joinPieceOperands},
    Rule{"concat-constants", Exactness::Exact, "Neighbouring constant operands of a Concat are one constant", "Concat",
         joinConstantOperands},
    Rule{"slice-of-concat", Exactness::Exact,
         "A Slice of a Concat, at its seams or within one operand, reads the operands themselves", "Slice",
         sliceConcat},
    Rule{"split-of-concat", Exactness::Exact, "The same for each part of a Split", "Split", splitConcat},
    Rule{"gather-of-concat", Exactness::Exact, "Constant indices within one operand of a Concat read that operand",
         "Gather", gatherConcat},
};

}  // namespace
}  // namespace onnx

constinit const Pass kConcatsPass{.name = "concats",
                                  .summary = "Cancels joining against cutting, and merges Concats",
                                  .rules = onnx::kConcatRules,
                                  .dialect = "onnx"};

}  // namespace netlathe
