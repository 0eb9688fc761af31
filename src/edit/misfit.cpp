#include "edit/misfit.h"

#include <algorithm>

#include "analysis/size_clash.h"
#include "base/text.h"
#include "edit/onnx_fit.h"
#include "edit/tflite_fit.h"
#include "inspect/operator_form.h"

namespace netlathe {
namespace {

std::string findMissingPart(const Node& node, const Signature& signature) {
  for (const AttributeSignature& attribute : signature.attributes) {
    if (attribute.required && !node.attribute(attribute.name)) return cat("would lack the attribute ", attribute.name);
  }
  for (size_t index = 0; index < signature.inputs.size(); ++index) {
    if (signature.inputs[index].presence != Presence::Required || node.input(index)) continue;
    const std::string_view name = operandName(node.op(), index);
    return cat("would lack an operand", name.empty() ? "" : ": ", name);
  }
  return "would lack an operand or result, or have an operand, result or attribute that its operator does not take";
}

std::string findUnknownChoice(const Node& node) {
  for (const Attribute& attribute : node.attributes) {
    const auto* one = attribute.as<std::string>();
    const auto* many = attribute.as<Strings>();
    const std::string_view choices = one || many ? choicesOf(node.op(), attribute.name) : "";
    for (const std::string& word : choices.empty() ? Strings{} : many ? *many : Strings{*one}) {
      if (hasWord(choices, word)) continue;
      return cat("cannot have ", quote(word), " as its ", attribute.name, ": choose from ", join(splitWords(choices)));
    }
  }
  return {};
}

bool hasNegativeSize(const Value* result) {
  return result && result->shape() &&
         std::ranges::any_of(*result->shape(), [](Dim size) { return provablyAtMost(size, -1); });
}

}  // namespace

std::string describeOperands(const Node& node) {
  Strings types;
  for (const Value* operand : node.inputs()) types.push_back(operand ? operand->type.toString() : "nothing");
  return types.empty() ? "nothing" : join(types);
}

std::string findMisfit(const Model& model, const Node& node) {
  if (const Signature* signature = signatureOf(node.op())) {
    if (node.malformed || !fitsSignature(node, *signature)) return findMissingPart(node, *signature);
    if (!typesFitSignature(node, *signature)) return cat("cannot take ", describeOperands(node));
    if (std::string misfit = findUnknownChoice(node); !misfit.empty()) return misfit;
  }
  std::string misfit = model.dialect().statesTypes() ? findStatedMisfit(model, node) : findOnnxMisfit(node);
  if (misfit.empty() && (hasSizeClash(node) || std::ranges::any_of(node.outputs(), hasNegativeSize))) {
    return cat("cannot take ", describeOperands(node), node.attributes.empty() ? "" : " with its attributes");
  }
  return misfit;
}

}  // namespace netlathe
