#include <algorithm>
#include <array>
#include <limits>

#include "kernels/cast.h"
#include "ops/onnx/accessors.h"
#include "passes/onnx/build.h"
#include "passes/onnx/decompose/formula.h"
#include "passes/onnx/match.h"
#include "passes/opset/older_forms.h"

namespace netlathe::onnx {
namespace {

/// The length of a vector; 0 unless it is a small number.
size_t shortLength(const Value* vector) {
  return vector->contents && vector->rank() == 1 ? vector->contents->size() : 0;
}

Value* sliceAlong(Patch& patch, Value* x, ConstantSlice range) { return slice(patch, x, {&range, 1}); }

/// Counts through the first axes of `x` as through one.
Value* mergedPosition(Patch& patch, Value* x, const Values& coordinates) {
  Formula places(patch, ElementType::Int64);
  places.let("at", coordinates[0]);
  for (size_t axis = 1; axis < coordinates.size(); ++axis) {
    places.let("i", coordinates[axis])
        .let("n", sizeAt(patch, x, static_cast<int64_t>(axis)))("at = Add(Mul(at, n), i)");
  }
  return places("at");
}

/// `x` with one axis in place of all but the last `kept`.
Value* withLeadingAxesMerged(Patch& patch, Value* x, size_t kept) {
  Values sizes{patch.ints({-1})};
  for (auto axis = -static_cast<int64_t>(kept); axis < 0; ++axis) sizes.push_back(sizeAlong(patch, x, axis));
  return reshapedTo(patch, x, std::move(sizes));
}

/// The positions along an axis of `like`, as a tensor that broadcasts against `rank` axes.
Value* ownCoordinate(Patch& patch, Value* like, size_t axis, size_t rank) {
  return withUnitAxes(patch, positionsAlong(patch, like, static_cast<int64_t>(axis)), rank - axis - 1);
}

/// Of a GatherND or a ScatterND. Empty if they are not known.
Values tupleCoordinates(const Node& node, Patch& patch) {
  Value* x = node.input(0);
  Value* tuples = node.input(1);
  const int64_t batches = node.intAttribute("batch_dims", 0);
  if (!x->rank() || tuples->rank().value_or(0) == 0 || batches < 0 || std::cmp_greater_equal(batches, *tuples->rank()))
    return {};
  const int64_t length = tuples->shape()->back().asNumber().value_or(0);
  if (length < 1 || std::cmp_greater(length, *x->rank()) || std::cmp_greater(batches + length, *x->rank())) return {};
  Values coordinates;
  for (int64_t axis = 0; axis < batches + length; ++axis) {
    if (axis < batches) {
      coordinates.push_back(ownCoordinate(patch, tuples, static_cast<size_t>(axis), *tuples->rank() - 1));
    } else {
      Value* given = entryOf(patch, tuples, axis - batches, -1);
      coordinates.push_back(countedFromFront(patch, given, sizeAt(patch, x, axis)));
    }
  }
  return coordinates;
}

bool gatherTuples(const Node& node, Patch& patch) {
  if (patch.remembered<Destination>().opset >= 11 && node.intAttribute("batch_dims", 0) == 0) return false;
  const Values coordinates = tupleCoordinates(node, patch);
  return !coordinates.empty() && spellOut(node, patch, gatherAt(patch, node.input(0), coordinates));
}

bool gatherEachElement(const Node& node, Patch& patch) {
  Value* x = node.input(0);
  Value* indices = converted(patch, node.input(1), ElementType::Int64);
  const auto along = axisOf(node, 0);
  if (!along || !indices || !x->rank() || indices->rank() != x->rank()) return false;
  Values coordinates;
  for (size_t axis = 0; axis < *x->rank(); ++axis) {
    Value* size = sizeAt(patch, x, static_cast<int64_t>(axis));
    coordinates.push_back(axis == *along ? countedFromFront(patch, indices, size)
                                         : ownCoordinate(patch, indices, axis, *x->rank()));
  }
  return spellOut(node, patch, gatherAt(patch, x, coordinates));
}

Value* scatteredAlong(Patch& patch, Value* x, Value* places, Value* updates, int64_t axis) {
  Value* indices = patch.op("Expand", {places, patch.op("Shape", {updates})});
  return patch.op("ScatterElements", {x, indices, updates}, {{"axis", axis}});
}

bool scatterTuples(const Node& node, Patch& patch) {
  const Values coordinates = tupleCoordinates(node, patch);
  if (coordinates.empty() || node.stringAttribute("reduction", "none") != "none") return false;
  Value* x = node.input(0);
  const size_t kept = *x->rank() - coordinates.size();
  Value* places = withUnitAxes(patch, withLeadingAxesMerged(patch, mergedPosition(patch, x, coordinates), 0), kept);
  Value* rows = withLeadingAxesMerged(patch, x, kept);
  Value* y = scatteredAlong(patch, rows, places, withLeadingAxesMerged(patch, node.input(2), kept), 0);
  return spellOut(node, patch, patch.op("Reshape", {y, patch.op("Shape", {x})}));
}

bool scatterIntoCache(const Node& node, Patch& patch) {
  Value* cache = node.input(0);
  const auto axis = cache->rank() ? axisOf(node, -2) : std::nullopt;
  if (!axis) return false;
  Formula places(patch, ElementType::Int64);
  places.let("at", ownCoordinate(patch, node.input(1), *axis, *cache->rank()));
  if (node.input(2)) places.let("first", withUnitAxes(patch, node.input(2), *cache->rank() - 1))("at = Add(at, first)");
  places.let("n", sizeAt(patch, cache, static_cast<int64_t>(*axis)));
  Value* at = places(node.stringAttribute("mode", "linear") == "circular" ? "Mod(at, n)" : "at");
  return spellOut(node, patch, scatteredAlong(patch, cache, at, node.input(1), static_cast<int64_t>(*axis)));
}

bool sliceByGather(const Node& node, Patch& patch) {
  const size_t count = shortLength(node.input(1));
  const auto axes = node.input(3) ? node.input(3)->ints() : countingInts(count);
  const auto steps = node.input(4) ? node.input(4)->ints() : Ints(count, 1);
  if (!axes || !steps || axes->size() != count || steps->size() != count || count == 0) return false;
  if (node.input(1)->ints() && node.input(2)->ints() && *steps == Ints(count, 1)) return false;
  Value* y = node.input(0);
  for (size_t index = 0; index < count; ++index) {
    const auto bound = [&](size_t operand) {
      return entryOf(patch, converted(patch, node.input(operand), ElementType::Int64), static_cast<int64_t>(index));
    };
    Value* start = bound(1);
    Value* end = bound(2);
    const int64_t step = (*steps)[index];
    if (!start || !end || step == 0) return false;
    if (step == 1 && start->ints() && end->ints()) {
      y = sliceAlong(patch, y, {(*axes)[index], start->ints()->front(), end->ints()->front()});
      continue;
    }
    Value* size = sizeAt(patch, y, (*axes)[index]);
    Formula places(patch, ElementType::Int64);
    places.let("n", size).let("s", countedFromFront(patch, start, size)).let("e", countedFromFront(patch, end, size));
    // Before opset 12, Max and Min take no integers.
    places("s = Where(Less(s, 0), 0, s)");
    places(step > 0 ? "e = Where(Less(e, n), e, n)"
                    : "s = Where(Less(s, n), s, Sub(n, 1)); e = Where(Less(e, 0), -1, e)");
    Value* stride = entryOf(patch, patch.ints({step}), 0);
    Value* indices = patch.op("Range", {settled(patch, places("s")), settled(patch, places("e")), stride});
    y = patch.op("Gather", {y, indices}, {{"axis", (*axes)[index]}});
  }
  return spellOut(node, patch, y);
}

/// So many elements from the front of `axis`, or from its end if `amount` is negative. A short axis repeats.
Value* wrappedBorder(Patch& patch, Value* x, size_t axis, int64_t amount) {
  const ConstantSlice border{static_cast<int64_t>(axis), std::min<int64_t>(amount, 0), amount < 0 ? kToTheEnd : amount};
  Value* part = sliceAlong(patch, x, border);
  Ints repeats(*x->rank(), 1);
  repeats[axis] = ((std::abs(amount) - 1) / std::max<int64_t>((*x->shape())[axis].bounds().min, 1)) + 1;
  return repeats[axis] == 1 ? part : sliceAlong(patch, patch.op("Tile", {part, patch.ints(repeats)}), border);
}

bool padByConcat(const Node& node, Patch& patch) {
  const auto sizes = node.stringAttribute("mode", "") == "wrap" ? padAmounts(node) : std::nullopt;
  const auto amounts = sizes ? toNumbers(*sizes) : std::nullopt;
  if (!amounts || std::ranges::any_of(*amounts, [](int64_t amount) { return amount < 0; })) return false;
  Value* y = node.input(0);
  const size_t rank = amounts->size() / 2;
  for (size_t axis = 0; axis < rank; ++axis) {
    if (!y || y->rank() != rank) return false;
    Values parts{y};
    if ((*amounts)[axis] > 0) parts.insert(parts.begin(), wrappedBorder(patch, y, axis, -(*amounts)[axis]));
    if ((*amounts)[axis + rank] > 0) parts.push_back(wrappedBorder(patch, y, axis, (*amounts)[axis + rank]));
    y = concat(patch, std::move(parts), static_cast<int64_t>(axis));
  }
  return spellOut(node, patch, y);
}

/// A negative amount crops, and the division rounds toward 0 as both need.
bool padAroundCentre(const Node& node, Patch& patch) {
  Value* x = node.input(0);
  if (!x->rank()) return false;
  Value* axes = patch.ints(node.intsAttribute("axes", countingInts(*x->rank())));
  Formula sizes(patch, ElementType::Int64);
  sizes.let("from", patch.op("Gather", {patch.op("Shape", {x}), axes}));
  sizes.let("to", converted(patch, node.input(1), ElementType::Int64))("more = Sub(to, from)");
  Value* amounts = settled(patch, concat(patch, {sizes("before = Div(more, 2)"), sizes("Sub(more, before)")}, 0));
  return spellOut(node, patch, patch.op("Pad", {x, amounts, nullptr, axes}));
}

bool searchReversed(const Node& node, Patch& patch) {
  if (node.intAttribute("select_last_index", 0) == 0) return false;
  const int64_t axis = node.intAttribute("axis", 0);
  Value* reversed = sliceAlong(patch, node.input(0), {axis, -1, -kToTheEnd, -1});
  Formula places(patch, ElementType::Int64);
  places.let("i", patch.rebuild(node, {reversed}, withoutAttribute(node.attributes, "select_last_index"))->output());
  return spellOut(node, patch, places.let("n", sizeAt(patch, node.input(0), axis))("Sub(Sub(n, 1), i)"));
}

/// Before version 14 a 0 in the target copies a size, and cannot ask for one.
bool reshapeNothing(const Node& node, Patch& patch) {
  const Value* x = node.input(0);
  if (node.intAttribute("allowzero", 0) == 0 || !x->shape() || product(*x->shape()) != 0) return false;
  Value* sizes = Formula(patch, ElementType::Int64).let("target", node.input(1))("Max(target, 0)");
  return isReal(x->element()) && spellOut(node, patch, filled(patch, Array(x->element(), {}), sizes));
}

bool putTimeFirst(const Node& node, Patch& patch) {
  if (node.intAttribute("layout", 0) == 0) return false;
  Values operands = node.inputList();
  for (const size_t index : {size_t{0}, size_t{5}, size_t{6}}) {
    if (node.input(index)) operands[index] = transpose(patch, operands[index], {1, 0, 2});
  }
  Values results;
  for (Value* result :
       patch.rebuild(node, std::move(operands), withoutAttribute(node.attributes, "layout"))->outputs()) {
    results.push_back(transpose(patch, result, results.empty() ? Ints{2, 0, 1, 3} : Ints{1, 0, 2}));
  }
  return spellOutAll(node, patch, results);
}

/// The element that leaves the reduction's result as it is.
double neutralElement(const Node& node) {
  if (node.isAnyOf("ReduceMax ReduceLogSumExp")) return -std::numeric_limits<double>::infinity();
  if (node.is("ReduceMin")) return std::numeric_limits<double>::infinity();
  return node.is("ReduceProd") ? 1 : 0;
}

/// Each axis becomes two, of which the second is reduced. The one that the axes choose gets the size, the other 1.
bool reduceFixedAxes(const Node& node, Patch& patch) {
  Value* x = node.input(0);
  Value* axes = node.input(1);
  const size_t rank = x->rank().value_or(0);
  const bool keepsDims = node.intAttribute("keepdims", 1) != 0;
  if (!axes || axes->ints() || shortLength(axes) == 0 || rank == 0 ||
      !(isFloat(x->element()) || isInteger(x->element())) ||
      patch.remembered<Destination>().opset < (keepsDims ? 11 : 13)) {
    return false;
  }
  Value* zeros = patch.ints(Ints(rank, 0));
  Value* chosen = patch.op("ScatterElements", {zeros, axes, patch.ints(Ints(shortLength(axes), 1))});
  // A Reshape cannot move a size of 0 to another place.
  if (!node.is("ReduceMean") && !provablyAtMost(1, product(*x->shape()))) {
    x = patch.op("Pad", {x, concat(patch, {zeros, chosen}, 0), patch.scalar(x->element(), neutralElement(node))});
  }
  Formula sizes(patch, ElementType::Int64);
  sizes.let("chosen", chosen).let("n", patch.op("Shape", {x}))("moved = Mul(chosen, Sub(n, 1))");
  const Values pairs{withUnitAxes(patch, sizes("Sub(n, moved)"), 1), withUnitAxes(patch, sizes("Add(moved, 1)"), 1)};
  Value* target = withLeadingAxesMerged(patch, concat(patch, pairs, 1), 0);
  const Ints seconds = countingInts(rank, 1, 2);
  Value* y = reduce(patch, node.op().type, reshapedTo(patch, unsqueeze(patch, x, seconds), {target}), seconds, false);
  return spellOut(node, patch, keepsDims || !y ? y : patch.op("Squeeze", {y, axes}));
}

constexpr auto kOlderIndexing = std::to_array<OlderForm>({
    {{"older-gather-nd", Exactness::Exact, "GatherND is a Gather from merged axes", "GatherND", gatherTuples}, 12},
    {{"older-gather-elements", Exactness::Exact, "So is GatherElements", "GatherElements", gatherEachElement}, 11},
    {{"older-scatter-nd", Exactness::Exact, "ScatterND scatters along merged axes", "ScatterND", scatterTuples}, 11},
    {{"older-tensor-scatter", Exactness::Exact, "TensorScatter scatters to a run of positions", "TensorScatter",
      scatterIntoCache}},
    {{"older-slice", Exactness::Exact, "A Slice with steps or computed bounds is a Gather", "Slice", sliceByGather},
     10},
    {{"older-wrap", Exactness::Exact, "A Pad that wraps is a Concat of Slices", "Pad", padByConcat}, 19},
    {{"older-centre-crop", Exactness::Exact, "CenterCropPad is a Pad", "CenterCropPad", padAroundCentre}},
    {{"older-last-index", Exactness::Exact, "The last extreme is the first of the reversed axis", "ArgMax ArgMin",
      searchReversed},
     12},
    {{"older-empty-reshape", Exactness::Exact, "A Reshape of no elements is a fill", "Reshape", reshapeNothing}, 14},
    {{"older-layout", Exactness::Exact, "A recurrent layer with the batch first is one between Transposes",
      "GRU LSTM RNN", putTimeFirst},
     14},
    {{"older-reduction", Exactness::Rounding, "A Reshape moves computed axes to fixed places",
      "ReduceL1 ReduceL2 ReduceLogSum ReduceLogSumExp ReduceMax ReduceMean ReduceMin ReduceProd ReduceSum "
      "ReduceSumSquare",
      reduceFixedAxes},
     18},
});

}  // namespace

Value* gatherAt(Patch& patch, Value* x, const Values& coordinates) {
  if (!x || x->rank() < coordinates.size()) return nullptr;
  Value* rows = withLeadingAxesMerged(patch, x, *x->rank() - coordinates.size());
  return patch.op("Gather", {rows, mergedPosition(patch, x, coordinates)});
}

std::span<const OlderForm> olderIndexing() { return kOlderIndexing; }

}  // namespace netlathe::onnx
