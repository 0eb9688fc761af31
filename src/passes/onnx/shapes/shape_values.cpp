#include <algorithm>
#include <array>
#include <unordered_map>

#include "base/hash.h"
#include "ops/onnx/accessors.h"
#include "passes/onnx/build.h"
#include "passes/onnx/match.h"
#include "passes/passes.h"
#include "rewrite/effects.h"

namespace netlathe {
namespace onnx {
namespace {

bool sameContents(const Value& a, const Value& b) {
  return a.contents && b.contents && a.element() == b.element() && sameShape(a.type, b.type) &&
         *a.contents == *b.contents;
}

struct KnownContents {
  std::unordered_map<uint64_t, Value*> byHash;
};

bool reuseEqualContents(const Node& node, Patch& patch) {
  Value* result = node.output();
  if (node.outputs().size() != 1 || !result || !result->contents || !isPure(node)) return false;
  for (Value* operand : node.inputs()) {
    if (operand && sameContents(*operand, *result)) return patch.replace(result, operand);
  }
  uint64_t hash = combineHash(static_cast<uint64_t>(result->element()), *result->rank());
  for (const Dim element : *result->contents) hash = combineHash(hash, element.hash());
  Value*& known = patch.remembered<KnownContents>().byHash[hash];
  if (known && known != result && known->isAlive() && result->graph()->isWithin(known->graph()) &&
      sameContents(*known, *result)) {
    // The known value may depend on a node that was visited before it.
    return !patch.isRevisit() && patch.replace(result, known);
  }
  known = result;
  return false;
}

bool isComputed(const Value* operand) { return operand && !operand->constant(); }

bool fixReshapeTarget(const Node& node, Patch& patch) {
  const Dims* to = node.output()->shape();
  if (!isComputed(node.input(1)) || !to) return false;
  const auto target = reshapeTarget(node.input(0)->shape(), *to, sizesProvedNonzero(node));
  if (!target) {
    Value* reshaped = reshape(patch, node.input(0), *to);
    return patch.replace(node.output(), reshaped ? reshaped : unsqueezeTo(patch, node.input(0), *to));
  }
  const Attributes attributes = withoutAttribute(node.attributes, "allowzero");
  return patch.replace(node, patch.rebuild(node, {node.input(0), patch.ints(*target)}, attributes));
}

bool fixExpandTarget(const Node& node, Patch& patch) {
  const Dims* from = node.input(0)->shape();
  const Dims* to = node.output()->shape();
  if (!isComputed(node.input(1)) || !from || !to || from->size() > to->size()) return false;
  const size_t added = to->size() - from->size();
  Ints target;
  for (size_t axis = 0; axis < to->size(); ++axis) {
    const bool stays = axis >= added && (*from)[axis - added] == (*to)[axis];
    if (!stays && !(*to)[axis].isNumber()) return false;
    target.push_back((*to)[axis].asNumber().value_or(1));
  }
  return patch.replace(node, patch.rebuildWith(node, 1, patch.ints(target)));
}

/// A constant that means the same position as `bound` on an axis of `size`, for a positive step.
std::optional<int64_t> constantBound(Dim bound, Dim size) {
  if (bound.isNumber()) return bound.number();
  if (provablyAtMost(size, bound)) return kToTheEnd;
  // A negative bound would count from the end once more, unless the axis is empty anyway.
  const auto distance = (size - bound).asNumber();
  return distance && (*distance == 1 || provablyAtMost(0, bound)) ? std::optional(-*distance) : std::nullopt;
}

bool fixSliceBounds(const Node& node, Patch& patch) {
  const Dims* shape = node.input(0)->shape();
  if (!shape || std::ranges::none_of(node.inputs().subspan(1), isComputed)) return false;
  const auto slices = slicedAxes(node);
  if (!slices) return false;
  std::vector<ConstantSlice> fixed;
  for (const AxisSlice& each : *slices) {
    const auto start = each.step > 0 ? constantBound(each.start, (*shape)[each.axis]) : each.start.asNumber();
    const auto end = each.step > 0 ? constantBound(each.end, (*shape)[each.axis]) : each.end.asNumber();
    if (!start || !end) return false;
    fixed.push_back({static_cast<int64_t>(each.axis), *start, *end, each.step});
  }
  return patch.replace(node.output(), slice(patch, node.input(0), fixed));
}

constexpr std::array kShapeValueRules{
    Rule{"equal-sizes", Exactness::Exact, "A computed size is replaced by an earlier value that is proved equal", "",
         reuseEqualContents, kPure},
    Rule{"constant-reshape", Exactness::Exact,
         "A computed Reshape target becomes a constant, with 0 for a size that stays and -1 for one that follows",
         "Reshape", fixReshapeTarget},
    Rule{"constant-expand", Exactness::Exact,
         "A computed Expand target becomes a constant, with 1 for a size that stays", "Expand", fixExpandTarget},
    Rule{"constant-slice", Exactness::Exact, "Computed Slice bounds become constants that count from the end", "Slice",
         fixSliceBounds},
};

}  // namespace
}  // namespace onnx

constinit const Pass kShapeValuesPass{.name = "shape-values",
                                      .summary = "Removes computations of sizes that inference can do without",
                                      .rules = onnx::kShapeValueRules,
                                      .dialect = "onnx"};

}  // namespace netlathe
