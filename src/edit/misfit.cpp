#include "edit/misfit.h"

#include <algorithm>

#include "analysis/size_clash.h"
#include "base/text.h"
#include "ops/tflite/schema.h"

namespace netlathe {
namespace {

constexpr std::string_view kTfliteComparisons = "EQUAL GREATER GREATER_EQUAL LESS LESS_EQUAL NOT_EQUAL";

/// TFLite's signatures say nothing of element types.
bool mixesStatedTypes(const Node& node) {
  if (node.isOpaque() || !node.op().definition->infer || !node.input(0) || !node.output()) return false;
  const bool compares = hasWord(kTfliteComparisons, node.op().type);
  if (!compares && choosesResultType(node)) return false;
  const auto operands = node.inputs().subspan(size_t{node.is("SELECT_V2")});
  const ElementType element = operands[0]->element();
  const ElementType result = node.output()->element();
  if (node.has(kBroadcasting) || node.is("CONCATENATION") || node.is("PACK")) {
    if (std::ranges::any_of(operands, [element](const Value* each) { return each->element() != element; })) return true;
  }
  if (compares) return result != ElementType::Bool;
  if (node.op().definition->multiplyAdds) {
    const bool hasFloatWeights = isFloat(node.input(1)->element());
    if (isFloat(element) ? node.input(2) && !isFloat(node.input(2)->element()) : hasFloatWeights) return true;
  }
  return node.has(kRoundsFreely) && !node.has(kElementwise) ? isFloat(result) != isFloat(element) : result != element;
}

/// An enumeration takes only its names.
const Attribute* findUnknownChoice(const Node& node) {
  const std::optional<int32_t> code = node.isOpaque() ? std::nullopt : tflite::builtinCode(node.op().type);
  const tflite::Table* options = code ? tflite::optionsOf(tflite::builtins()[static_cast<size_t>(*code)]) : nullptr;
  for (const Attribute& attribute : node.attributes) {
    const tflite::Field* field = options ? options->field(attribute.name) : nullptr;
    const auto* choice = attribute.as<std::string>();
    if (field && choice && !field->enumeration.empty() && !hasWord(field->enumeration, *choice)) return &attribute;
  }
  return nullptr;
}

std::string findStatedMisfit(const Node& node) {
  for (const Value* result : node.outputs()) {
    if (result && (result->element() == ElementType::Undefined || (!result->declaration && choosesResultType(node)))) {
      return "has a result whose type must be stated";
    }
  }
  if (const Attribute* attribute = findUnknownChoice(node)) {
    return cat("cannot have ", quote(*attribute->as<std::string>()), " as its ", attribute->name);
  }
  if (!mixesStatedTypes(node)) return {};
  return cat("cannot make ", elementName(node.output()->element()), " of ", describeOperands(node));
}

}  // namespace

std::string describeOperands(const Node& node) {
  Strings types;
  for (const Value* operand : node.inputs()) types.push_back(operand ? operand->type.toString() : "nothing");
  return join(types);
}

bool choosesResultType(const Node& node) {
  return node.isOpaque() || !node.op().definition->infer || node.has(kQuantizes) || node.has(kReadsShapeOnly) ||
         node.is("CAST") || hasWord(kTfliteComparisons, node.op().type);
}

std::string findMisfit(const Model& model, const Node& node) {
  if (node.malformed) return "would lack an operand, result or attribute, or have one that its operator does not take";
  const Signature* signature = node.op().signature;
  if (signature && !typesFitSignature(node, *signature)) return cat("cannot take ", describeOperands(node));
  if (hasSizeClash(node)) {
    return cat("cannot take ", describeOperands(node), node.attributes.empty() ? "" : " with its attributes");
  }
  return model.dialect().statesTypes() ? findStatedMisfit(node) : "";
}

}  // namespace netlathe
