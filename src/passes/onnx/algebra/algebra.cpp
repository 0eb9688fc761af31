#include <algorithm>
#include <array>
#include <limits>
#include <optional>
#include <utility>

#include "passes/chains.h"
#include "passes/onnx/affine.h"
#include "passes/onnx/build.h"
#include "passes/onnx/match.h"
#include "passes/onnx/pattern.h"
#include "passes/passes.h"

namespace netlathe {
namespace onnx {
namespace {

/// The number that leaves the other operand as it is, when it is operand `side`.
std::optional<double> neutralElement(const Node& node, size_t side) {
  constexpr double kInfinity = std::numeric_limits<double>::infinity();
  if (node.is("Add") || node.is("Sum") || node.is("Or") || node.is("Xor") || (node.is("Sub") && side == 1)) return 0;
  if (node.is("Mul") || node.is("And") || ((node.is("Div") || node.is("Pow")) && side == 1)) return 1;
  if (node.is("Max")) return -kInfinity;
  return node.is("Min") ? std::optional(kInfinity) : std::nullopt;
}

/// `x` broadcast against `other`, without reading the elements of `other`. Null if the sizes are not at hand.
Value* broadcastAgainst(Patch& patch, Value* x, const Value* other) {
  if (!x || other == x || broadcastsInto(other, x)) return x;
  const Node* producer = other->producer();
  if (producer && producer->is("ConstantOfShape")) return patch.op("Expand", {x, producer->input(0)});
  if (producer && producer->is("Expand") && broadcastsInto(producer->input(0), x)) {
    return patch.op("Expand", {x, producer->input(1)});
  }
  const auto dims = other->type.staticShape();
  return dims ? patch.op("Expand", {x, patch.ints(*dims)}) : nullptr;
}

/// The result holds the elements of `x`, broadcast against the node's other operands.
bool keepOperand(const Node& node, Patch& patch, Value* x) {
  if (sameShape(x->type, node.output()->type)) return patch.replace(node.output(), x);
  for (const Value* other : node.inputs()) x = broadcastAgainst(patch, x, other);
  return patch.replace(node.output(), x);
}

/// ONNX Runtime fuses a normalization only with its gain, even if that is all ones.
bool completesRuntimeFusion(const Node& node, const Patch& patch) {
  const auto affine = patch.target().oldestRelease > 0 && node.isAnyOf("Mul Add") ? matchAffine(node) : std::nullopt;
  return affine && endsFusedPattern(node, *affine);
}

bool removeNeutral(const Node& node, Patch& patch) {
  for (size_t side = 0; side < 2 && node.inputs().size() == 2; ++side) {
    const auto fill = fillNumber(node.input(side));
    if (fill && fill == neutralElement(node, side))
      return !completesRuntimeFusion(node, patch) && keepOperand(node, patch, node.input(1 - side));
  }
  return false;
}

bool removeAbsorbed(const Node& node, Patch& patch) {
  if (isFloat(node.output()->element())) return false;
  const auto absorbs = [&node](const Value* operand) { return fillNumber(operand) == (node.is("Or") ? 1 : 0); };
  const auto found = std::ranges::find_if(node.inputs(), absorbs);
  return found != node.inputs().end() && keepOperand(node, patch, *found);
}

bool simplifyEqualOperands(const Node& node, Patch& patch) {
  Value* x = node.input(0);
  if (node.inputs().size() != 2 || x != node.input(1)) return false;
  if (node.is("And") || node.is("Or") || node.is("Min") || node.is("Max")) return patch.replace(node.output(), x);
  const bool holdsForNan = node.is("Less") || node.is("Greater");
  if (!x->shape() || !(holdsForNan || isInteger(x->element()) || x->element() == ElementType::Bool)) return false;
  const int64_t answer = node.op().type.ends_with("Equal") ? 1 : 0;
  const Array fill = Array::fromInts(node.output()->element(), {}, Ints{answer});
  return patch.replace(node.output(), filled(patch, fill, sizesOf(patch, *x->shape(), node.inputs())));
}

bool simplifyWhere(const Node& node, Patch& patch) {
  const auto condition = node.input(1) == node.input(2) ? 1 : fillNumber(node.input(0));
  return condition && keepOperand(node, patch, node.input(*condition != 0 ? 1 : 2));
}

bool swapWhere(const Node& node, Patch& patch) {
  const Node* negation = node.input(0)->producedBy("Not");
  return negation && patch.replace(node, patch.rebuild(node, {negation->input(0), node.input(2), node.input(1)}));
}

bool invertComparison(const Node& node, Patch& patch) {
  static constexpr std::array<std::string_view, 4> kOpposites{"Less", "GreaterOrEqual", "Greater", "LessOrEqual"};
  for (size_t index = 0; index < kOpposites.size(); ++index) {
    const Node* comparison = soleProducer(node.input(0), kOpposites[index]);
    if (!comparison) continue;
    const ElementType type = comparison->input(0)->element();
    const std::string_view opposite = kOpposites[index ^ 1U];
    return isInteger(type) && mayMake(patch, opposite, type) &&
           patch.replace(node, patch.node(opposite, comparison->inputList(), 1));
  }
  return false;
}

bool negateOnce(const Node& node, Patch& patch) {
  const Node* left = soleProducer(node.input(0), "Not");
  const Node* right = soleProducer(node.input(1), "Not");
  if (!left || !right) return false;
  Value* opposite = patch.op(node.is("And") ? "Or" : "And", {left->input(0), right->input(0)});
  return patch.replace(node.output(), patch.op("Not", {opposite}));
}

bool absorbNegation(const Node& node, Patch& patch) {
  static const Pattern kDifference("Add(x, Neg(y)) | Neg(Sub(y, x))");
  static const Pattern kSum("Sub(x, Neg(y))");
  static const Pattern kProduct("Mul(Neg(x), Neg(y))");
  static const Pattern kMagnitude("Abs(Neg(x))");
  return rewrite(node, patch, kDifference, "Sub(x, y)") || rewrite(node, patch, kSum, "Add(x, y)") ||
         rewrite(node, patch, kProduct, "Mul(x, y)") || rewrite(node, patch, kMagnitude, "Abs(x)");
}

bool absorbReciprocal(const Node& node, Patch& patch) {
  static const Pattern kQuotient("Mul(x, Reciprocal(y) | Div(1, y) | Pow(y, -1)) | Reciprocal(Div(y, x))");
  static const Pattern kProduct("Div(x, Reciprocal(y) | Div(1, y))");
  static const Pattern kTwice("Reciprocal(Reciprocal(x))");
  return isFloat(node.output()->element()) &&
         (rewrite(node, patch, kQuotient, "Div(x, y)") || rewrite(node, patch, kProduct, "Mul(x, y)") ||
          rewrite(node, patch, kTwice, "x"));
}

bool fuseLogSoftmax(const Node& node, Patch& patch) {
  const Node* softmax = soleProducer(node.input(0), "Softmax");
  return softmax && patch.replace(node, patch.node("LogSoftmax", softmax->inputList(), 1, softmax->attributes));
}

bool removeZeroBias(const Node& node, Patch& patch) {
  return fillNumber(node.input(2)) == 0 &&
         patch.replace(node,
                       patch.rebuild(node, {node.input(0), node.input(1)}, withoutAttribute(node.attributes, "beta")));
}

constexpr std::array kAlgebraRules{
    Rule{"neutral-element", Exactness::Exact,
         "x + 0, x - 0, x * 1, x / 1, Pow(x, 1), And true, Or false and Max with -inf are x, broadcast if need be",
         "Add Sum Sub Mul Div Pow And Or Xor Min Max", removeNeutral},
    Rule{"absorbing-element", Exactness::Exact, "And false is false, Or true is true, and for integers x * 0 = 0",
         "Mul And Or", removeAbsorbed},
    Rule{"equal-operands", Exactness::Exact, "Max(x, x) = x, x < x is false, and for integers x - x = 0 and x == x",
         "And Or Xor Min Max Sub Equal Less Greater LessOrEqual GreaterOrEqual", simplifyEqualOperands},
    Rule{"where-decided", Exactness::Exact, "Where on a uniform condition, or between equal sides, is one side",
         "Where", simplifyWhere},
    Rule{"where-not", Exactness::Exact, "Where(Not(c), a, b) = Where(c, b, a)", "Where", swapWhere},
    Rule{"double-negation", Exactness::Exact, "Neg, Not or BitwiseNot twice is x", "", cancelInvolution, kInvolution},
    Rule{"idempotent", Exactness::Exact, "A second Relu, Abs, Sign or rounding changes nothing", "", removeRepeat,
         kIdempotent},
    Rule{"not-comparison", Exactness::Exact, "Not(a < b) = a >= b for integers, which have no NaN", "Not",
         invertComparison},
    Rule{"de-morgan", Exactness::Exact, "And(Not(a), Not(b)) = Not(Or(a, b)), and the same for Or", "And Or",
         negateOnce},
    Rule{"absorb-negation", Exactness::Exact, "x + Neg(y) = x - y, and the like", "Add Sub Mul Neg Abs",
         absorbNegation},
    Rule{"absorb-reciprocal", Exactness::Rounding, "x * (1 / y) = x / y, and the like", "Mul Div Reciprocal",
         absorbReciprocal},
    Rule{"log-softmax", Exactness::Rounding, "Log(Softmax(x)) = LogSoftmax(x)", "Log", fuseLogSoftmax},
    Rule{"zero-bias", Exactness::Exact, "A bias of zeros is no bias", "Conv ConvTranspose Gemm", removeZeroBias},
};

}  // namespace
}  // namespace onnx

constinit const Pass kAlgebraPass{.name = "algebra",
                                  .summary = "Applies identities of arithmetic and logic",
                                  .rules = onnx::kAlgebraRules,
                                  .dialect = "onnx"};

}  // namespace netlathe
