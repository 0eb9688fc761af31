#include "passes/opset/missing_operators.h"

#include <algorithm>

#include "base/text.h"
#include "ops/onnx/dialect.h"
#include "passes/onnx/decompose/formula.h"
#include "passes/opset/older_forms.h"
#include "passes/pacing.h"
#include "passes/passes.h"

namespace netlathe::onnx {
namespace {

const Parameter& parameterOf(const Signature& signature, size_t index) {
  return signature.inputs[std::min(index, signature.inputs.size() - 1)];
}

/// The types that an operand may have in `opset`. No rule spells an operator out in bf16.
TypeSet olderTypes(const Node& node, size_t index, int64_t opset) {
  const Signature* older = findSignature(kStandardDomain, node.op().type, opset);
  if (!older) return parameterOf(*node.op().signature, index).types & ~typeBit(ElementType::BFloat16);
  // An operand that was an attribute, or that had another place.
  if (index >= older->inputs.size() || (index > 0 && node.is("Resize"))) return ~TypeSet{0};
  // ONNX Runtime has this gap.
  const bool lacksBytes = opset < 11 && node.is("DepthToSpace");
  return older->inputs[index].types & ~(lacksBytes ? typeBit(ElementType::Int8) | typeBit(ElementType::Uint8) : 0);
}

std::optional<size_t> operandOfNewerType(const Node& node, int64_t opset) {
  for (size_t index = 0; index < node.inputs().size(); ++index) {
    const Value* operand = node.input(index);
    const bool isTyped = operand && operand->type.isTensor() && operand->element() != ElementType::Undefined;
    if (isTyped && (olderTypes(node, index, opset) & typeBit(operand->element())) == 0) return index;
  }
  return std::nullopt;
}

/// Undefined if there is none. Integers wrap around alike in a wider integer, but not in a float.
ElementType widerType(const Node& node, ElementType narrow, TypeSet allowed) {
  using enum ElementType;
  const bool onlyChooses = node.has(kMovesData) || node.isAnyOf("ArgMax ArgMin MaxPool ReduceMax ReduceMin Relu TopK");
  for (const ElementType wide : {Int32, Int64, Float32, Float64}) {
    if ((allowed & typeBit(wide)) == 0 || !holdsEveryValue(wide, narrow)) continue;
    // The product of two u16 overflows i32.
    if (onlyChooses || (isFloat(wide) == isFloat(narrow) && !(narrow == Uint16 && wide == Int32))) return wide;
  }
  return Undefined;
}

bool computeInWiderType(const Node& node, Patch& patch) {
  const int64_t opset = patch.remembered<Destination>().opset;
  const auto misfit = operandOfNewerType(node, opset);
  if (!misfit || node.has(kQuantizes) || node.is("BitCast") || !node.subgraphs().empty()) return false;
  const ElementType narrow = node.input(*misfit)->element();
  const ElementType wide = widerType(node, narrow, olderTypes(node, *misfit, opset));
  const TypeSet castable = findSignature(kStandardDomain, "Cast", opset)->inputs[0].types;
  if (wide == ElementType::Undefined || (castable & typeBit(narrow)) == 0) return false;
  const auto groupOf = [&node](size_t index) { return parameterOf(*node.op().signature, index).group; };
  Values operands = node.inputList();
  for (size_t index = 0; index < operands.size(); ++index) {
    const bool follows = index == misfit || (groupOf(index) != 0 && groupOf(index) == groupOf(*misfit));
    if (follows) operands[index] = converted(patch, operands[index], wide);
  }
  Values results;
  for (Value* result : patch.rebuild(node, std::move(operands))->outputs()) {
    const ElementType type = result ? node.output(result->resultIndex())->element() : ElementType::Undefined;
    // The largest of no elements is the lowest number, which is not 0 but means false.
    const bool isTruth = type == ElementType::Bool && result->element() != type;
    results.push_back(isTruth ? patch.op("Greater", {result, patch.scalar(wide, 0)}) : converted(patch, result, type));
  }
  return spellOutAll(node, patch, results);
}

constexpr Rule kWiderTypeRule{"older-type", Exactness::Rounding,
                              "An operator computes in a wider type that the opset has", "", computeInWiderType};

bool isMissingIn(const Node& node, int64_t opset) {
  const Signature* older = findSignature(kStandardDomain, node.op().type, opset);
  // ONNX Runtime runs Swish only in the opset that brought it.
  return !older || node.is("Swish") || (fitsSignature(node, *older) && !typesFitSignature(node, *older));
}

void spellOutFor(Rewriter& rewriter, const Node& node, int64_t opset) {
  if (!node.op().isStandard || node.isOpaque() || !node.op().signature) return;
  if (node.is("Swish") ? node.version() == opset : node.version() <= opset) return;
  const bool isMissing = isMissingIn(node, opset);
  const auto tries = [&](const Rule& rule) {
    return hasWord(rule.operators, node.op().type) && trySpellingOut(rewriter, node, rule);
  };
  for (const auto forms : {olderArithmetic(), olderIndexing(), olderSampling(), olderSignals()}) {
    for (const OlderForm& form : forms) {
      if ((form.since == 0 ? isMissing : opset < form.since) && tries(form.rule)) return;
    }
  }
  if (isMissing && std::ranges::any_of(kDecomposePass.rules, tries)) return;
  trySpellingOut(rewriter, node, kWiderTypeRule);
}

}  // namespace

bool trySpellingOut(Rewriter& rewriter, const Node& node, const Rule& rule) {
  Patch patch = rewriter.startPatch(node.graph());
  patch.allowMoreNodes();
  if (rule.apply(node, patch)) return rewriter.commit(rule, patch);
  rewriter.discard(patch);
  return false;
}

Steps spellOutMissingOperators(Rewriter& rewriter, int64_t opset) {
  rewriter.memory().get<Destination>().opset = opset;
  // New nodes get the next numbers, so the loop reaches them too.
  const Model& model = rewriter.model();
  for (uint32_t number = 0; number < model.nodeLimit(); ++number) {
    if (const Node& node = *model.node(NodeId{number}); node.isAlive()) spellOutFor(rewriter, node, opset);
    if (endsStep(number)) co_yield static_cast<double>(number) / model.nodeLimit();
  }
}

Strings fusionsBeyond(int64_t opset) {
  Strings names;
  for (const Rule& rule : kDecomposePass.rules) {
    if (rule.undoes.empty() || findSignature(kStandardDomain, rule.operators, opset)) continue;
    for (const std::string_view name : splitWords(rule.undoes)) names.emplace_back(name);
  }
  return names;
}

}  // namespace netlathe::onnx
