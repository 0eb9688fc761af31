// Resize, GridSample and AffineGrid as Gathers and sums. What they compute from known sizes is folded afterwards.

#include <algorithm>
#include <array>
#include <cmath>

#include "passes/onnx/build.h"
#include "passes/onnx/decompose/formula.h"
#include "passes/opset/adapters.h"
#include "passes/opset/older_forms.h"

namespace netlathe::onnx {
namespace {

/// Both are floats. The position is whole, and may lie outside the axis.
struct WeightedPosition {
  Value* position;
  /// Null for 1.
  Value* weight;
};

/// The positions that a linear or cubic filter reads around the coordinates `c`. A `stretch` below 1 widens it.
std::vector<WeightedPosition> filterAround(Formula& formula, const Node& node, double stretch = 1) {
  const bool isCubic = node.stringAttribute("mode", "").ends_with("cubic");
  const auto radius = static_cast<int>(std::ceil((isCubic ? 2 : 1) / stretch));
  formula.number("stretch", stretch).number("a", node.floatAttribute("cubic_coeff_a", -0.75F))("below = Floor(c)");
  std::vector<WeightedPosition> taps;
  for (int offset = 1 - radius; offset <= radius; ++offset) {
    Value* position = formula.number("k", offset)("at = Add(below, #k)");
    formula("d = Mul(Abs(Sub(at, c)), #stretch)");
    taps.push_back(
        {position, formula(isCubic ? "d = Min(d, 2); e = Sub(d, 1); far = Mul(Mul(e, #a), Pow(Sub(d, 2), 2)); "
                                     "near = Mul(e, Sub(Mul(Sub(Mul(d, Add(#a, 2)), 1), d), 1)); "
                                     "Where(Greater(d, 1), far, near)"
                                   : "Relu(Sub(1, d))")});
  }
  return taps;
}

/// `n` is the size of the axis.
void ignoreOutside(Formula& formula, WeightedPosition& tap) {
  formula.let("at", tap.position).let("w", tap.weight ? tap.weight : formula("1"));
  tap.weight = formula("Where(And(Greater(at, -1), Less(at, n)), w, 0)");
}

Value* indexWithin(Patch& patch, Formula& formula, Value* position) {
  return converted(patch, formula.let("at", position)("Min(Max(at, 0), Sub(n, 1))"), ElementType::Int64);
}

Value* combined(Patch& patch, std::string_view op, Value* a, Value* b) {
  if (!a || !b) return a ? a : b;
  return patch.op(op, {a, b});
}

/// From the positions `p` among `m` of the result, the size `n` and the scale `s`.
Value* resizedCoordinates(Formula& formula, const Node& node) {
  const std::string_view transform = coordinateMode(node);
  if (transform == "asymmetric") return formula("c = Div(p, s)");
  if (transform == "align_corners") return formula("c = Div(Mul(p, Sub(n, 1)), Max(Sub(m, 1), 1))");
  if (transform == "tf_half_pixel_for_nn") return formula("c = Div(Add(p, 0.5), s)");
  Value* centred = formula("c = Sub(Div(Add(p, 0.5), s), 0.5)");
  if (transform == "pytorch_half_pixel") return formula("c = Where(Greater(m, 1), c, 0)");
  if (transform == "half_pixel_symmetric") return formula("c = Add(Mul(Mul(n, 0.5), Sub(1, Div(m, Mul(s, n)))), c)");
  return transform == "half_pixel" ? centred : nullptr;
}

Value* nearestPosition(Formula& formula, const Node& node) {
  if (node.version() < 11) return formula("Where(Less(s, 1), Ceil(c), Floor(c))");
  const std::string_view rounding = node.stringAttribute("nearest_mode", "round_prefer_floor");
  if (rounding == "floor" || rounding == "ceil") return formula(rounding == "floor" ? "Floor(c)" : "Ceil(c)");
  return formula(rounding == "round_prefer_floor" ? "Ceil(Sub(c, 0.5))" : "Floor(Add(c, 0.5))");
}

/// `formula` has the sizes `n` and `m` and the scale `s`.
Value* resizedAlong(Patch& patch, Formula& formula, const Node& node, Value* x, size_t axis, double stretch) {
  const Dim size = (*node.output()->shape())[axis];
  Value* count = size.isNumber() ? entryOf(patch, patch.ints({size.number()}), 0)
                                 : converted(patch, formula("m"), ElementType::Int64);
  formula.let("p", converted(patch, positionsBelow(patch, count), ElementType::Float32));
  if (!x || !resizedCoordinates(formula, node)) return nullptr;
  const auto gathered = [&](Value* position) {
    return patch.op("Gather", {x, indexWithin(patch, formula, position)}, {{"axis", static_cast<int64_t>(axis)}});
  };
  if (node.stringAttribute("mode", "nearest") == "nearest") return gathered(nearestPosition(formula, node));
  if (!isFloat(x->element())) return nullptr;
  std::vector<WeightedPosition> taps = filterAround(formula, node, stretch);
  const bool excludes = node.intAttribute("exclude_outside", 0) != 0;
  Value* total = nullptr;
  for (WeightedPosition& tap : taps) {
    if (excludes) ignoreOutside(formula, tap);
    if (excludes || stretch < 1) total = combined(patch, "Add", total, tap.weight);
  }
  Value* sum = nullptr;
  for (const WeightedPosition& tap : taps) {
    Value* share = converted(patch, combined(patch, "Div", tap.weight, total), x->element());
    Value* weight = withUnitAxes(patch, share, node.output()->shape()->size() - axis - 1);
    sum = combined(patch, "Add", sum, patch.op("Mul", {gathered(tap.position), weight}));
  }
  return sum;
}

bool hasOlderResize(const Node& node, int64_t opset) {
  if (opset < 11) return upsampleScales(node).has_value();
  return coordinateMode(node) != "half_pixel_symmetric" &&
         (opset >= 18 || (node.intAttribute("antialias", 0) == 0 &&
                          node.stringAttribute("keep_aspect_ratio_policy", "stretch") == "stretch"));
}

bool resizeByGathers(const Node& node, Patch& patch) {
  Value* x = node.input(0);
  const auto plan = planOfResize(node);
  if (!plan || hasOlderResize(node, patch.remembered<Destination>().opset)) return false;
  Formula formula(patch, ElementType::Float32);
  const auto chooseAxis = [&](size_t index) {
    const auto entry = [&](Value* from) {
      return converted(patch, entryOf(patch, from, static_cast<int64_t>(index)), ElementType::Float32);
    };
    formula.let("n", converted(patch, sizeAt(patch, x, static_cast<int64_t>(plan->axes[index])), ElementType::Float32));
    formula.let("given", entry(plan->sizes ? plan->sizes : plan->scales));
    formula(plan->sizes ? "m = given; s = Div(m, n)" : "s = given; m = Floor(Mul(n, s))");
  };
  const std::string_view policy = plan->sizes ? node.stringAttribute("keep_aspect_ratio_policy", "stretch") : "stretch";
  Value* common = nullptr;
  for (size_t index = 0; policy != "stretch" && index < plan->axes.size(); ++index) {
    chooseAxis(index);
    common = combined(patch, policy == "not_larger" ? "Min" : "Max", common, formula("s"));
  }
  Value* y = x;
  for (size_t index = 0; index < plan->axes.size(); ++index) {
    const auto scale = plan->knownScales[index];
    if (scale == 1.0) continue;
    constexpr double kNarrowestStretch = 1.0 / 64;
    const double stretch = node.intAttribute("antialias", 0) != 0 ? std::min(scale.value_or(0), 1.0) : 1;
    if (!(stretch >= kNarrowestStretch) || (stretch < 1 && common)) return false;
    chooseAxis(index);
    if (common) formula.let("s", common)("m = Floor(Add(Mul(n, s), 0.5))");
    y = resizedAlong(patch, formula, node, y, plan->axes[index], stretch);
  }
  return spellOut(node, patch, y);
}

/// The positions, as indices, that a GridSample reads along one axis of its operand.
std::vector<WeightedPosition> gridPositions(Patch& patch, const Node& node, int64_t axis, ElementType type) {
  // The grid lists the innermost axis first.
  Value* normalized = entryOf(patch, node.input(1), static_cast<int64_t>(*node.input(0)->rank()) - 1 - axis, -1);
  const bool alignsCorners = node.intAttribute("align_corners", 0) != 0;
  Formula formula(patch, type);
  formula.let("g", converted(patch, normalized, type))
      .let("n", converted(patch, sizeAt(patch, node.input(0), axis), type));
  formula(alignsCorners ? "c = Mul(Div(Add(g, 1), 2), Sub(n, 1))" : "c = Div(Sub(Mul(Add(g, 1), n), 1), 2)");
  std::vector<WeightedPosition> taps = node.stringAttribute("mode", "") == "nearest"
                                           ? std::vector<WeightedPosition>{{formula("Round(c)"), nullptr}}
                                           : filterAround(formula, node);
  const std::string_view padding = node.stringAttribute("padding_mode", "zeros");
  formula(alignsCorners ? "period = Max(Mul(Sub(n, 1), 2), 1); mirror = period"
                        : "period = Mul(n, 2); mirror = Sub(period, 1)");
  for (WeightedPosition& tap : taps) {
    if (padding == "zeros") ignoreOutside(formula, tap);
    if (padding == "reflection") {
      tap.position = formula.let(
          "at", tap.position)("at = Sub(at, Mul(Floor(Div(at, period)), period)); Min(at, Sub(mirror, at))");
    }
    tap.position = indexWithin(patch, formula, tap.position);
  }
  return taps;
}

bool sampleByGathers(const Node& node, Patch& patch) {
  Value* x = node.input(0);
  const size_t rank = x->rank().value_or(0);
  if (rank < 3 || rank > 5 || node.input(1)->rank() != rank || !isFloat(x->element())) return false;
  if (rank == 4 && patch.remembered<Destination>().opset >= 16 && x->element() != ElementType::Float64) return false;
  const ElementType type = computingType(x->element());
  struct Corner {
    Values coordinates;
    Value* weight;
  };
  std::vector<Corner> corners{{{withUnitAxes(patch, positionsAlong(patch, x, 0), rank - 2)}, nullptr}};
  for (int64_t axis = 2; std::cmp_less(axis, rank); ++axis) {
    std::vector<Corner> finer;
    for (const WeightedPosition& tap : gridPositions(patch, node, axis, type)) {
      for (const Corner& corner : corners) {
        finer.push_back({corner.coordinates, combined(patch, "Mul", corner.weight, tap.weight)});
        finer.back().coordinates.push_back(tap.position);
      }
    }
    corners = std::move(finer);
  }
  Ints channelsLast = countingInts(rank);
  Ints channelsFirst = channelsLast;
  std::rotate(channelsLast.begin() + 1, channelsLast.begin() + 2, channelsLast.end());
  std::rotate(channelsFirst.begin() + 1, channelsFirst.end() - 1, channelsFirst.end());
  Value* pixels = transpose(patch, converted(patch, x, type), channelsLast);
  Value* sum = nullptr;
  for (const Corner& corner : corners) {
    Value* weight = withUnitAxes(patch, corner.weight, 1);
    sum = combined(patch, "Add", sum, combined(patch, "Mul", gatherAt(patch, pixels, corner.coordinates), weight));
  }
  return spellOut(node, patch, converted(patch, transpose(patch, sum, channelsFirst), x->element()));
}

bool sumAffineGrid(const Node& node, Patch& patch) {
  const size_t rank = node.input(1)->contents ? node.input(1)->contents->size() : 0;
  if (rank != 4 && rank != 5) return false;
  const ElementType type = computingType(node.input(0)->element());
  const auto column = [&, theta = converted(patch, node.input(0), type)](size_t index) {
    return unsqueeze(patch, entryOf(patch, theta, static_cast<int64_t>(index), 2), countingInts(rank - 2, 1));
  };
  Formula formula(patch, type);
  formula.let("grid", column(rank - 2));
  for (size_t inner = 0; inner < rank - 2; ++inner) {
    Value* size = entryOf(patch, node.input(1), static_cast<int64_t>(rank - 1 - inner));
    formula.let("n", converted(patch, size, type)).let("factor", column(inner));
    formula.let("p", converted(patch, withUnitAxes(patch, positionsBelow(patch, size), inner + 1), type));
    formula(node.intAttribute("align_corners", 0) != 0 ? "c = Div(Mul(p, 2), Max(Sub(n, 1), 1))"
                                                       : "c = Div(Add(Mul(p, 2), 1), n)");
    formula("grid = Add(grid, Mul(factor, Sub(c, 1)))");
  }
  return spellOut(node, patch, converted(patch, formula("grid"), node.input(0)->element()));
}

constexpr auto kOlderSampling = std::to_array<OlderForm>({
    {{"older-resize", Exactness::Rounding, "Resize is a weighted sum of Gathers along each axis", "Resize",
      resizeByGathers},
     19},
    {{"older-grid-sample", Exactness::Rounding, "GridSample is a weighted sum of the pixels around each point",
      "GridSample", sampleByGathers},
     20},
    {{"older-affine-grid", Exactness::Rounding, "AffineGrid sums a column of the matrix for each axis", "AffineGrid",
      sumAffineGrid}},
});

}  // namespace

std::span<const OlderForm> olderSampling() { return kOlderSampling; }

}  // namespace netlathe::onnx
