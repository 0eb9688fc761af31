// Attention and RotaryEmbedding in all their forms.

#include <algorithm>
#include <cmath>
#include <limits>

#include "passes/onnx/build.h"
#include "passes/onnx/decompose/decompose.h"
#include "passes/onnx/decompose/formula.h"

namespace netlathe::onnx {
namespace {

constexpr double kHiddenScore = -std::numeric_limits<double>::infinity();

/// From [batch, length, heads * width] to [batch, length, heads, width].
Value* withHeadAxis(Patch& patch, Value* x, int64_t heads) {
  if (x->rank() != 3 || heads < 1) return nullptr;
  return reshapedTo(patch, x,
                    {patch.ints({0, 0, heads, floorDivide(x->shape()->back(), heads).asNumber().value_or(-1)})});
}

Value* withoutHeadAxis(Patch& patch, Value* x) {
  if (!x || x->rank() != 4) return nullptr;
  return reshapedTo(patch, x, {patch.ints({0, 0, ((*x->shape())[2] * (*x->shape())[3]).asNumber().value_or(-1)})});
}

/// Operand 0, 1 or 2 as [batch, heads, length, width], behind its cache.
Value* headsOfOperand(Patch& patch, const Node& node, size_t index) {
  Value* x = node.input(index);
  if (x->rank() != 4) {
    const int64_t heads = node.intAttribute(index == 0 ? "q_num_heads" : "kv_num_heads", 0);
    x = transpose(patch, withHeadAxis(patch, x, heads), {0, 2, 1, 3});
  }
  if (index > 0 && node.input(index + 3)) x = concat(patch, {node.input(index + 3), x}, 2);
  return x && x->rank() == 4 ? x : nullptr;
}

/// The heads of `a` that share one of `b` become its rows, which spares copying `b`.
Value* productOfHeads(Patch& patch, Value* a, Value* b) {
  if (!a || !b || a->rank() != 4 || b->rank() != 4) return nullptr;
  const Dim shared = (*b->shape())[1];
  if (shared == (*a->shape())[1] || shared == 1) return patch.op("MatMul", {a, b});
  const auto regrouped = [&patch](Value* x, Value* like) {
    return reshapedTo(patch, x, {patch.ints({0}), sizeAlong(patch, like, 1), patch.ints({-1, 0})});
  };
  return regrouped(patch.op("MatMul", {regrouped(a, b), b}), a);
}

/// Before version 24 a mask is broadcast along the keys. Since then it hides those that it does not reach.
Value* additiveMask(Patch& patch, const Node& node, Value* keys) {
  const ElementType type = node.input(0)->element();
  Value* mask = node.input(3);
  if (mask->element() == ElementType::Undefined) return nullptr;
  mask = mask->element() == ElementType::Bool
             ? Formula(patch, type).let("m", mask).number("hidden", kHiddenScore)("Where(m, 0, #hidden)")
             : converted(patch, mask, type);
  if (!mask || !mask->shape()) return node.version() < 24 ? mask : nullptr;
  const Dim reach = mask->shape()->empty() ? Dim(1) : mask->shape()->back();
  const Dim total = (*keys->shape())[2];
  if (reach == total || mask->shape()->empty()) return mask;
  if (node.version() < 24 && !(provablyDifferent(reach, 1) && provablyDifferent(reach, total))) return mask;
  // Runtimes disagree on whether one column is broadcast.
  if (reach == 1) return nullptr;
  Value* missing = patch.op("Sub", {sizeAlong(patch, keys, 2), sizeAlong(patch, mask, -1)});
  Value* amounts = settled(patch, concat(patch, {patch.ints(Ints((2 * *mask->rank()) - 1, 0)), missing}, 0));
  return patch.op("Pad", {mask, amounts, patch.scalar(type, kHiddenScore)});
}

/// `bias`, which may be null, with -inf for each key that a query may not see because of where the two are.
Value* hideByPosition(Patch& patch, const Node& node, Value* queries, Value* keys, Value* bias) {
  const int64_t left = node.intAttribute("left_window_size", -1);
  const int64_t right = node.intAttribute("is_causal", 0) != 0 ? 0 : node.intAttribute("right_window_size", -1);
  if (left < 0 && right < 0 && !node.input(6)) return bias;
  const ElementType type = queries->element();
  Formula places(patch, ElementType::Int64);
  places.let("key", positionsAlong(patch, keys, 2));
  places.let("query", withUnitAxes(patch, positionsAlong(patch, queries, 2), 1));
  const auto hide = [&](std::string_view condition) {
    bias =
        patch.op("Where", {places(condition), patch.scalar(type, kHiddenScore), bias ? bias : patch.scalar(type, 0)});
  };
  if (node.input(6)) {
    places.let("length", unsqueeze(patch, node.input(6), {1, 2, 3})).let("count", sizeAt(patch, queries, 2));
    places("query = Add(query, Sub(length, count))");
    hide("Greater(key, Sub(length, 1))");
  } else if (node.input(4)) {
    places.let("past", sizeAt(patch, node.input(4), 2))("query = Add(query, past)");
  }
  constexpr int64_t kWidestWindow = int64_t{1} << 52;
  places.number("left", static_cast<double>(std::min(left, kWidestWindow)));
  places.number("right", static_cast<double>(std::min(right, kWidestWindow)));
  if (left >= 0) hide("Less(key, Sub(query, #left))");
  if (right >= 0) hide(right == 0 ? "Greater(key, query)" : "Greater(key, Add(query, #right))");
  return bias;
}

/// A query that sees no key gives zeros, where Softmax gives NaN. Null if there can be no such query.
Value* blindQueries(Patch& patch, const Node& node, Value* bias) {
  if (!node.input(3) && !node.input(6) && node.intAttribute("left_window_size", -1) < 0) return nullptr;
  Value* best = bias->rank() == 0 ? bias : reduce(patch, "ReduceMax", bias, {-1}, true);
  return patch.op("Equal", {best, patch.scalar(bias->element(), kHiddenScore)});
}

Value* scaledQueries(Patch& patch, const Node& node, Value* queries) {
  Formula formula(patch, queries->element());
  formula.let("q", queries);
  const int64_t width = queries->shape()->back().asNumber().value_or(0);
  if (width <= 0 && !node.attribute("scale")) {
    return formula.let("width", converted(patch, sizeAt(patch, queries, 3), queries->element()))("Div(q, Sqrt(width))");
  }
  const double scale = node.floatAttribute("scale", width > 0 ? 1 / std::sqrt(static_cast<float>(width)) : 0);
  return scale > 0 ? formula.number("s", scale)("Mul(q, #s)") : nullptr;
}

Value* softmaxOfScores(Patch& patch, const Node& node, Value* scores) {
  if (!scores) return nullptr;
  const ElementType type = node.input(0)->element();
  const auto asked = static_cast<ElementType>(node.intAttribute("softmax_precision", 0) & 0xFF);
  const bool widens = isFloat(asked) && elementBits(asked) > elementBits(type);
  return converted(patch, patch.op("Softmax", {converted(patch, scores, widens ? asked : type)}), type);
}

/// Neighbouring elements are a pair. Each takes its partner's place by a Gather, so that no axis is added.
Value* turnNeighbours(Patch& patch, Formula& formula, Value* x, int64_t pairs) {
  Ints partners;
  Ints angles;
  std::vector<double> signs;
  for (int64_t index = 0; index < 2 * pairs; ++index) {
    partners.push_back(index ^ 1);
    angles.push_back(index / 2);
    signs.push_back(index % 2 == 0 ? -1 : 1);
  }
  const auto picked = [&patch](Value* from, const Ints& indices) {
    return from ? patch.op("Gather", {from, patch.ints(indices)}, {{"axis", int64_t{3}}}) : nullptr;
  };
  patch.allowMoreData();
  formula.let("x", x).let("partner", picked(x, partners));
  formula.let("cos", picked(formula("cos"), angles)).let("sin", picked(formula("sin"), angles));
  formula.let("sign", patch.constant(Array::fromDoubles(x->element(), {2 * pairs}, signs)));
  return formula("Add(Mul(x, cos), Mul(partner, Mul(sin, sign)))");
}

}  // namespace

bool decomposeAttention(const Node& node, Patch& patch) {
  const ElementType type = node.input(0)->element();
  Value* queries = headsOfOperand(patch, node, 0);
  Value* keys = headsOfOperand(patch, node, 1);
  Value* values = headsOfOperand(patch, node, 2);
  if (!queries || !keys || !values || !isFloat(type) || (node.input(4) && node.input(6)) ||
      (node.input(4) == nullptr) != (node.input(5) == nullptr) ||
      provablyDifferent(queries->shape()->back(), keys->shape()->back())) {
    return false;
  }
  Formula formula(patch, type);
  Value* scaled = scaledQueries(patch, node, queries);
  formula.let("raw", productOfHeads(patch, scaled, transpose(patch, keys, {0, 1, 3, 2})));
  const float cap = node.floatAttribute("softcap", 0);
  formula.number("cap", cap)(cap > 0 ? "capped = Mul(Tanh(Div(raw, #cap)), #cap)" : "capped = raw");

  Value* mask = node.input(3) ? additiveMask(patch, node, keys) : nullptr;
  if (node.input(3) && !mask) return false;
  Value* bias = hideByPosition(patch, node, queries, keys, mask);
  formula.let("bias", bias)(bias ? "masked = Add(capped, bias)" : "masked = capped");
  formula.let("weights", softmaxOfScores(patch, node, formula("masked")));
  formula.let("y", productOfHeads(patch, formula("weights"), converted(patch, values, type)));
  if (Value* blind = bias ? blindQueries(patch, node, bias) : nullptr) {
    formula.let("blind", blind)("y = Where(blind, 0, y); weights = Where(blind, 0, weights)");
  }

  Value* y = formula("y");
  if (node.input(0)->rank() == 3) y = withoutHeadAxis(patch, transpose(patch, y, {0, 2, 1, 3}));
  constexpr std::string_view kExposed[] = {"raw", "capped", "masked", "weights"};
  const int64_t mode = node.intAttribute("qk_matmul_output_mode", 0);
  return spellOutAll(node, patch, {y, keys, values, mode >= 0 && mode < 4 ? formula(kExposed[mode]) : nullptr});
}

bool decomposeRotation(const Node& node, Patch& patch) {
  const bool isPacked = node.input(0)->rank() == 3;
  Value* x = isPacked ? withHeadAxis(patch, node.input(0), node.intAttribute("num_heads", 0)) : node.input(0);
  if (!x || x->rank() != 4 || !isFloat(x->element())) return false;
  const Dim width = x->shape()->back();
  const Dims* cache = node.input(1)->shape();
  const int64_t stated = node.intAttribute("rotary_embedding_dim", 0);
  const Dim whole = width.isNumber() || !cache || cache->empty() ? width : cache->back() * 2;
  const int64_t turned = stated != 0 ? stated : whole.asNumber().value_or(0);
  constexpr int64_t kWidestHead = 1 << 16;
  if (turned <= 0 || turned > kWidestHead || turned % 2 != 0 || provablyAtMost(width, turned - 1)) return false;

  Formula formula(patch, node);
  const auto table = [&](Value* rows) {
    return unsqueeze(patch, node.input(3) ? patch.op("Gather", {rows, node.input(3)}) : rows, {isPacked ? 2 : 1});
  };
  formula.let("cos", table(node.input(1))).let("sin", table(node.input(2)));
  const bool isPartial = stated != 0 && width != stated;
  const auto part = [&](int64_t start, int64_t end) {
    const ConstantSlice range{3, start, end};
    return isPartial ? slice(patch, x, {&range, 1}) : x;
  };
  Values parts;
  if (node.intAttribute("interleaved", 0) != 0) {
    parts = {turnNeighbours(patch, formula, part(0, turned), turned / 2)};
  } else {
    const Node* halves = split(patch, part(0, turned), 3, {turned / 2, turned / 2});
    formula.let("a", halves->output(0)).let("b", halves->output(1));
    parts = {formula("Sub(Mul(a, cos), Mul(b, sin))"), formula("Add(Mul(a, sin), Mul(b, cos))")};
  }
  if (isPartial) parts.push_back(part(turned, kToTheEnd));
  Value* y = concat(patch, std::move(parts), 3);
  return spellOut(node, patch, isPacked ? withoutHeadAxis(patch, y) : y);
}

}  // namespace netlathe::onnx
