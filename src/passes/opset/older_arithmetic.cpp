#include <array>
#include <limits>

#include "kernels/cast.h"
#include "passes/onnx/build.h"
#include "passes/onnx/decompose/decompose.h"
#include "passes/onnx/decompose/formula.h"
#include "passes/opset/older_forms.h"

namespace netlathe::onnx {
namespace {

/// With the operands as `a`, `b` and `c`, converted to `type`.
Formula formulaOfOperands(Patch& patch, const Node& node, ElementType type) {
  Formula formula(patch, type);
  formula.let("a", converted(patch, node.input(0), type)).let("b", converted(patch, node.input(1), type));
  formula.let("c", converted(patch, node.input(2), type));
  return formula;
}

bool spellOutConverted(const Node& node, Patch& patch, Value* result) {
  return spellOut(node, patch, converted(patch, result, node.output()->element()));
}

bool splitComparison(const Node& node, Patch& patch) {
  Value* strictly = patch.op(node.is("LessOrEqual") ? "Less" : "Greater", node.inputList());
  return patch.replace(node.output(), patch.op("Or", {strictly, patch.op("Equal", node.inputList())}));
}

bool compareFloats(const Node& node, Patch& patch) {
  const ElementType type = node.input(0)->element();
  return isFloat(type) && spellOut(node, patch,
                                   formulaOfOperands(patch, node, type)(
                                       "Not(Or(Or(Less(a, b), Greater(a, b)), Or(IsNaN(a), IsNaN(b))))"));
}

bool nameCastType(const Node& node, Patch& patch) {
  const auto type = static_cast<int64_t>(node.input(1)->element());
  return type != 0 &&
         patch.replace(node.output(), patch.op("Cast", {node.input(0)}, withAttribute(node.attributes, "to", type)));
}

bool selectIntegerExtreme(const Node& node, Patch& patch) {
  if (!isInteger(node.output()->element())) return false;
  Value* best = node.input(0);
  for (size_t index = 1; index < node.inputs().size(); ++index) {
    Value* other = node.input(index);
    const bool isFloor = node.is("Max") || (node.is("Clip") && index == 1);
    if (other) best = patch.op("Where", {patch.op(isFloor ? "Less" : "Greater", {best, other}), other, best});
  }
  return patch.replace(node.output(), best);
}

/// Before version 11 the bounds are f32 attributes, and before version 12 ONNX Runtime clips no f64.
bool clipByExtremes(const Node& node, Patch& patch) {
  const ElementType type = node.output()->element();
  const auto isFixed = [](const Value* bound) { return !bound || bound->scalar(); };
  const bool fits = patch.remembered<Destination>().opset >= 11 || (isFixed(node.input(1)) && isFixed(node.input(2)));
  if (!isFloat(type) || (fits && type != ElementType::Float64)) return false;
  Value* y = node.input(1) ? patch.op("Max", {node.input(0), node.input(1)}) : node.input(0);
  return patch.replace(node.output(), node.input(2) ? patch.op("Min", {y, node.input(2)}) : y);
}

bool matchExponentType(const Node& node, Patch& patch) {
  Value* base = node.input(0);
  const auto exponent = node.input(1)->scalar();
  if (!isFloat(base->element()) || base->element() == node.input(1)->element()) return false;
  if (!holdsEveryValue(base->element(), node.input(1)->element()) &&
      !(exponent && roundTo(base->element(), *exponent) == *exponent)) {
    return false;
  }
  return patch.replace(node, patch.rebuildWith(node, 1, converted(patch, node.input(1), base->element())));
}

bool roundByFloor(const Node& node, Patch& patch) {
  return spellOut(node, patch,
                  Formula(patch, node)("low = Floor(x); rest = Sub(x, low); high = Add(low, 1); "
                                       "even = Where(Greater(low, Mul(Floor(Mul(low, 0.5)), 2)), high, low); "
                                       "Where(Greater(rest, 0.5), high, Where(Less(rest, 0.5), low, even))"));
}

bool compareWithLargest(const Node& node, Patch& patch) {
  if (patch.remembered<Destination>().opset >= 10) return false;
  const ElementType type = computingType(node.input(0)->element());
  const double largest =
      type == ElementType::Float64 ? std::numeric_limits<double>::max() : std::numeric_limits<float>::max();
  const auto bound = [&](std::string_view side) {
    return node.intAttribute(side, 1) != 0 ? largest : std::numeric_limits<double>::infinity();
  };
  Formula formula = formulaOfOperands(patch, node, type);
  formula.number("high", bound("detect_positive")).number("low", -bound("detect_negative"));
  return spellOut(node, patch, formula("Or(Greater(a, #high), Less(a, #low))"));
}

/// From the remainder `r`, which has the sign of the dividend.
Value* withSignOfDivisor(Formula& formula) {
  return formula("Where(Or(And(Less(r, 0), Greater(b, 0)), And(Greater(r, 0), Less(b, 0))), Add(r, b), r)");
}

bool subtractQuotient(const Node& node, Patch& patch) {
  if (!holdsEveryValue(ElementType::Int64, node.output()->element())) return false;
  Formula formula = formulaOfOperands(patch, node, ElementType::Int64);
  Value* truncated = formula("r = Sub(a, Mul(Div(a, b), b))");
  return spellOutConverted(node, patch, node.intAttribute("fmod", 0) != 0 ? truncated : withSignOfDivisor(formula));
}

bool floorFloatRemainder(const Node& node, Patch& patch) {
  if (!isFloat(node.output()->element()) || node.intAttribute("fmod", 0) != 0) return false;
  Formula formula = formulaOfOperands(patch, node, computingType(node.output()->element()));
  formula.let("r", patch.op("Mod", {formula("a"), formula("b")}, {{"fmod", int64_t{1}}}));
  return spellOutConverted(node, patch, withSignOfDivisor(formula));
}

/// Of i64 tensors, without regard to their sign.
Value* shiftedBits(Patch& patch, Value* x, Value* amount, std::string_view direction) {
  const Values operands{converted(patch, x, ElementType::Uint64), converted(patch, amount, ElementType::Uint64)};
  return converted(patch, patch.op("BitShift", operands, {{"direction", std::string(direction)}}), ElementType::Int64);
}

bool shiftSignedBits(const Node& node, Patch& patch) {
  if (!isSigned(node.output()->element())) return false;
  const std::string_view direction = node.stringAttribute("direction", "");
  const bool keepsSign = direction == "RIGHT";
  Formula formula = formulaOfOperands(patch, node, ElementType::Int64);
  formula("isOutside = Or(Less(b, 0), Greater(b, 63)); amount = Where(isOutside, 0, b); isNegative = Less(a, 0)");
  Value* bits = formula(keepsSign ? "Where(isNegative, Sub(-1, a), a)" : "a");
  formula.let("y", shiftedBits(patch, bits, formula("amount"), direction))("y = Where(isOutside, 0, y)");
  return spellOutConverted(node, patch, formula(keepsSign ? "Where(isNegative, Sub(-1, y), y)" : "y"));
}

/// The bits lie along a new axis, and the sums wrap around as the type does.
bool multiplyBits(const Node& node, Patch& patch) {
  Formula formula = formulaOfOperands(patch, node, ElementType::Int64);
  if (node.is("BitwiseNot")) return spellOutConverted(node, patch, formula("Sub(-1, a)"));
  const auto width = static_cast<size_t>(elementBits(node.output()->element()));
  const auto bitsOf = [&](std::string_view operand) {
    Value* column = unsqueeze(patch, formula(operand), {-1});
    Value* topmost = shiftedBits(patch, column, patch.ints(countingInts(width, 63, -1)), "LEFT");
    return shiftedBits(patch, topmost, patch.scalar(ElementType::Int64, 63), "RIGHT");
  };
  Ints weights(width);
  for (size_t bit = 0; bit < width; ++bit) weights[bit] = static_cast<int64_t>(uint64_t{1} << bit);
  formula.let("p", bitsOf("a")).let("q", bitsOf("b")).let("weights", patch.ints(weights));
  formula("both = MatMul(Mul(p, q), weights); either = Add(Sub(a, both), b)");
  return spellOutConverted(node, patch,
                           formula(node.is("BitwiseAnd")  ? "both"
                                   : node.is("BitwiseOr") ? "either"
                                                          : "Sub(either, both)"));
}

bool sumByTriangle(const Node& node, Patch& patch) {
  Value* x = node.input(0);
  const auto stated = node.input(1)->ints();
  const auto axis =
      stated && stated->size() == 1 && x->rank() ? checkedAxis(stated->front(), *x->rank()) : std::nullopt;
  if (!axis) return false;
  Ints swap = countingInts(*x->rank());
  std::swap(swap[*axis], swap.back());
  Formula places(patch, ElementType::Int64);
  Value* positions = positionsAlong(patch, x, stated->front());
  const bool isReverse = node.intAttribute("reverse", 0) != 0;
  places.let(isReverse ? "early" : "late", positions)
      .let(isReverse ? "late" : "early", withUnitAxes(patch, positions, 1));
  Value* counts = places(node.intAttribute("exclusive", 0) != 0 ? "Less(early, late)" : "Not(Greater(early, late))");
  Value* sums = patch.op("MatMul", {transpose(patch, x, swap), converted(patch, counts, x->element())});
  return spellOut(node, patch, transpose(patch, sums, swap));
}

bool countByNonZero(const Node& node, Patch& patch) {
  if (patch.remembered<Destination>().opset >= 11) return false;
  const bool isWhole = isInteger(node.output()->element());
  const ElementType type = isWhole ? ElementType::Int64 : ElementType::Float64;
  Formula formula = formulaOfOperands(patch, node, type);
  Value* count = formula(isWhole ? "Div(Add(Sub(b, a), Sub(c, Sign(c))), c)" : "Ceil(Div(Sub(b, a), c))");
  const Dims* sizes = node.output()->shape();
  count =
      sizes && sizes->size() == 1 && sizes->front().isNumber()
          ? patch.ints({sizes->front().number()})
          : reshapedTo(patch, converted(patch, formula.let("n", count)("Where(Less(n, 0), 0, n)"), ElementType::Int64),
                       {patch.ints({1})});
  Value* ones = filled(patch, Array::fromInts(ElementType::Float32, {}, Ints{1}), count);
  formula.let("i", converted(patch, squeeze(patch, patch.op("NonZero", {ones}), {0}), type));
  return spellOutConverted(node, patch, formula("Add(Mul(i, c), a)"));
}

bool multiplyBatches(const Node& node, Patch& patch) {
  return node.input(0)->rank() != 2 && decomposeGemm(node, patch);
}

/// Runtimes have no epsilon in the older versions.
bool standardizeWithEpsilon(const Node& node, Patch& patch) {
  const Ints listed = node.intsAttribute("axes", {0, 2, 3});
  const Ints axes = listed.empty() ? countingInts(node.input(0)->rank().value_or(0)) : listed;
  Formula formula = formulaOfOperands(patch, node, computingType(node.input(0)->element()));
  formula.let("mean", reduce(patch, "ReduceMean", formula("a"), axes, true));
  formula.let("variance", reduce(patch, "ReduceMean", formula("d = Sub(a, mean); Mul(d, d)"), axes, true));
  formula.number("e", node.floatAttribute("epsilon", 1e-9F));
  return spellOutConverted(node, patch, formula("Div(d, Add(Sqrt(variance), #e))"));
}

constexpr auto kOlderArithmetic = std::to_array<OlderForm>({
    {{"older-comparison", Exactness::Exact, "a <= b is a < b or a = b", "LessOrEqual GreaterOrEqual", splitComparison}},
    {{"older-equal", Exactness::Exact, "Two numbers are equal if neither is less", "Equal", compareFloats}},
    {{"older-cast", Exactness::Exact, "CastLike is a Cast to the type of its second operand", "CastLike",
      nameCastType}},
    {{"older-extreme", Exactness::Exact, "The larger or smaller of two integers is a Where", "Clip Max Min",
      selectIntegerExtreme},
     12},
    {{"older-clip", Exactness::Exact, "Clip is a Max and a Min", "Clip", clipByExtremes}, 12},
    {{"older-power", Exactness::Rounding, "An exponent takes the type of the base, which holds it", "Pow",
      matchExponentType}},
    {{"older-triangle", Exactness::Exact, "Trilu selects by column and row", "Trilu", decomposeTriangle}},
    {{"older-threshold", Exactness::Exact, "ThresholdedRelu is a Where", "ThresholdedRelu", selectAboveThreshold}, 10},
    {{"older-round", Exactness::Exact, "Round picks the Floor or the next integer", "Round", roundByFloor}, 11},
    {{"older-infinity", Exactness::Exact, "An infinity is beyond the largest number", "IsInf", compareWithLargest}},
    {{"older-remainder", Exactness::Exact, "a mod b = a - a / b * b", "Mod", subtractQuotient}, 10},
    {{"older-float-remainder", Exactness::Exact, "A remainder of the wrong sign lacks one divisor", "Mod",
      floorFloatRemainder},
     28},
    {{"older-shift", Exactness::Exact, "A signed shift is an unsigned one, of the complement if it is negative",
      "BitShift", shiftSignedBits}},
    {{"older-bitwise", Exactness::Exact, "The bits that two integers share are the products of their bits",
      "BitwiseAnd BitwiseNot BitwiseOr BitwiseXor", multiplyBits}},
    {{"older-cumulative-sum", Exactness::Rounding, "CumSum is a product with a triangle of ones", "CumSum",
      sumByTriangle},
     11},
    {{"older-range", Exactness::Rounding, "NonZero of ones counts from 0", "Range", countByNonZero}},
    {{"older-gemm", Exactness::Rounding, "A Gemm of a batch is a MatMul", "Gemm", multiplyBatches}, 29},
    {{"older-standardization", Exactness::Rounding, "MeanVarianceNormalization is (x - mean) / (deviation + e)",
      "MeanVarianceNormalization", standardizeWithEpsilon},
     29},
});

}  // namespace

bool selectAboveThreshold(const Node& node, Patch& patch) {
  return spellOut(node, patch,
                  Formula(patch, node).number("a", node.floatAttribute("alpha", 1))("Where(Greater(x, #a), x, 0)"));
}

std::span<const OlderForm> olderArithmetic() { return kOlderArithmetic; }

}  // namespace netlathe::onnx
