#include "passes/opset/missing_operators.h"

#include <algorithm>
#include <array>

#include "base/text.h"
#include "kernels/cast.h"
#include "ops/onnx/dialect.h"
#include "passes/onnx/build.h"
#include "passes/opset/convert.h"
#include "passes/passes.h"

namespace netlathe {
namespace onnx {
namespace {

Value* castForOlderOpset(Patch& patch, Value* x, ElementType type, const Attributes& attributes = {}) {
  return patch.op("Cast", {x}, withAttribute(attributes, "to", static_cast<int64_t>(type)));
}

bool splitComparison(const Node& node, Patch& patch) {
  Value* strictly = patch.op(node.is("LessOrEqual") ? "Less" : "Greater", node.inputList());
  return patch.replace(node.output(), patch.op("Or", {strictly, patch.op("Equal", node.inputList())}));
}

bool nameCastType(const Node& node, Patch& patch) {
  const ElementType type = node.input(1)->element();
  return type != ElementType::Undefined &&
         patch.replace(node.output(), castForOlderOpset(patch, node.input(0), type, node.attributes));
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

bool matchExponentType(const Node& node, Patch& patch) {
  Value* base = node.input(0);
  const auto exponent = node.input(1)->scalar();
  if (!isFloat(base->element()) || base->element() == node.input(1)->element()) return false;
  if (!holdsEveryValue(base->element(), node.input(1)->element()) &&
      !(exponent && roundTo(base->element(), *exponent) == *exponent)) {
    return false;
  }
  return patch.replace(node, patch.rebuildWith(node, 1, castForOlderOpset(patch, node.input(1), base->element())));
}

bool selectTriangle(const Node& node, Patch& patch) {
  Value* x = node.input(0);
  if (!isReal(x->element())) return false;
  const auto number = [&patch](double value) { return patch.scalar(ElementType::Int64, value); };
  const auto positions = [&](double axis) {
    return patch.op("Range", {number(0), patch.op("Gather", {patch.op("Shape", {x}), number(axis)}), number(1)});
  };
  Value* diagonal = patch.op("Sub", {positions(-1), unsqueeze(patch, positions(-2), {1})});
  Value* outside = patch.op(node.intAttribute("upper", 1) != 0 ? "Less" : "Greater",
                            {diagonal, node.input(1) ? node.input(1) : number(0)});
  return patch.replace(node.output(), x->element() == ElementType::Bool
                                          ? patch.op("And", {x, patch.op("Not", {outside})})
                                          : patch.op("Where", {outside, patch.scalar(x->element(), 0), x}));
}

bool scaleElu(const Node& node, Patch& patch) {
  if (!isFloat(node.input(0)->element())) return false;
  Value* alpha = patch.scalar(node.input(0)->element(), node.floatAttribute("alpha", 1));
  return patch.replace(node.output(),
                       patch.op("Mul", {patch.op("Elu", {patch.op("Div", {node.input(0), alpha})}), alpha}));
}

/// For the operators that no fusion makes. The pass "decompose" has the others.
constexpr std::array kOlderFormRules{
    Rule{"older-comparison", Exactness::Exact, "a <= b is a < b or a = b", "LessOrEqual GreaterOrEqual",
         splitComparison},
    Rule{"older-cast", Exactness::Exact, "CastLike is a Cast to the type of its second operand", "CastLike",
         nameCastType},
    Rule{"older-extreme", Exactness::Exact, "The larger or smaller of two integers is a Where", "Clip Max Min",
         selectIntegerExtreme},
    Rule{"older-power", Exactness::Rounding, "An exponent takes the type of the base, which holds it", "Pow",
         matchExponentType},
    Rule{"older-triangle", Exactness::Exact, "Trilu selects by the difference of column and row", "Trilu",
         selectTriangle},
    Rule{"older-celu", Exactness::Rounding, "Celu(x) = a * Elu(x / a)", "Celu", scaleElu},
};

bool isMissingIn(const Node& node, int64_t opset) {
  // ONNX Runtime runs Swish only in the opset that brought it.
  if (node.is("Swish")) return node.version() != opset;
  if (!node.op().isStandard || node.isOpaque() || !node.op().signature || node.version() <= opset) return false;
  const Signature* older = findSignature(kStandardDomain, node.op().type, opset);
  return !older || (fitsSignature(node, *older) && !typesFitSignature(node, *older));
}

bool trySpellingOut(Rewriter& rewriter, const Node& node, std::span<const Rule> rules) {
  for (const Rule& rule : rules) {
    if (std::ranges::count(splitWords(rule.operators), node.op().type) == 0) continue;
    Patch patch = rewriter.startPatch(node.graph());
    patch.allowMoreNodes();
    if (rule.apply(node, patch)) return rewriter.commit(rule, patch);
    rewriter.discard(patch);
  }
  return false;
}

}  // namespace

void spellOutMissingOperators(Rewriter& rewriter, int64_t opset) {
  // New nodes get the next numbers, so the loop reaches them too.
  const Model& model = rewriter.model();
  for (uint32_t number = 0; number < model.nodeLimit(); ++number) {
    const Node& node = *model.node(NodeId{number});
    if (!node.isAlive() || !isMissingIn(node, opset) || trySpellingOut(rewriter, node, kOlderFormRules)) continue;
    trySpellingOut(rewriter, node, kDecomposePass.rules);
  }
}

}  // namespace onnx

Strings fusionsBeyond(int64_t opset) {
  Strings names;
  for (const Rule& rule : kDecomposePass.rules) {
    if (onnx::findSignature(onnx::kStandardDomain, rule.operators, opset)) continue;
    for (const std::string_view name : splitWords(rule.undoes)) names.emplace_back(name);
  }
  return names;
}

}  // namespace netlathe
