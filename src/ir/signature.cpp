#include "ir/signature.h"

#include <algorithm>
#include <array>

#include "ir/node.h"

namespace netlathe {
namespace {

const Parameter* parameterAt(std::span<const Parameter> parameters, size_t index) {
  if (index < parameters.size()) return &parameters[index];
  return !parameters.empty() && parameters.back().presence == Presence::Variadic ? &parameters.back() : nullptr;
}

bool fitsParameters(std::span<Value* const> values, std::span<const Parameter> parameters) {
  for (size_t index = 0; index < std::max(values.size(), parameters.size()); ++index) {
    const Parameter* parameter = parameterAt(parameters, index);
    if (!parameter) return false;
    const bool listed = index < values.size();
    // A variadic list may be empty only after other parameters, as a Loop's carried values are.
    const bool needed = parameter->presence == Presence::Required ||
                        (parameter->presence == Presence::Variadic && (listed || index == 0));
    if (needed && !(listed && values[index])) return false;
  }
  return true;
}

bool hasAttributeKind(const Attribute& attribute, uint8_t kind) {
  // ONNX's number for each alternative of AttributeValue.
  constexpr std::array<uint8_t, std::variant_size_v<AttributeValue>> kKinds{0, 2, 1, 3, 4,  5,  13,
                                                                            7, 6, 8, 9, 10, 14, 0};
  constexpr uint8_t kSparseTensor = 11;
  const auto* tensor = attribute.as<TensorRef>();
  return kind == (tensor && (*tensor)->sparse ? kSparseTensor : kKinds[attribute.value.index()]);
}

using GroupTypes = std::array<ElementType, 256>;

bool typesFitParameters(std::span<Value* const> values, std::span<const Parameter> parameters, GroupTypes& groups) {
  for (size_t index = 0; index < values.size(); ++index) {
    const Parameter* parameter = parameterAt(parameters, index);
    if (!parameter) return false;
    if (!values[index] || values[index]->type.kind == TypeKind::Unknown) continue;
    const Type& type = values[index]->type;
    if (type.isTensor() && type.element == ElementType::Undefined) continue;
    if ((parameter->types & (type.isTensor() ? typeBit(type.element) : kNonTensorTypes)) == 0) return false;
    if (parameter->group == 0 || !type.isTensor()) continue;
    ElementType& shared = groups[parameter->group];
    if (shared != ElementType::Undefined && shared != type.element) return false;
    shared = type.element;
  }
  return true;
}

}  // namespace

bool fitsSignature(const Node& node, const Signature& signature) {
  if (!fitsParameters(node.inputs(), signature.inputs) || !fitsParameters(node.outputs(), signature.outputs)) {
    return false;
  }
  size_t matched = 0;
  for (const AttributeSignature& expected : signature.attributes) {
    const Attribute* attribute = node.attribute(expected.name);
    if (attribute ? !hasAttributeKind(*attribute, expected.kind) : expected.required) return false;
    matched += size_t{attribute != nullptr};
  }
  return matched == node.attributes.size();
}

bool typesFitSignature(const Node& node, const Signature& signature) {
  GroupTypes groups{};
  return typesFitParameters(node.inputs(), signature.inputs, groups) &&
         typesFitParameters(node.outputs(), signature.outputs, groups);
}

}  // namespace netlathe
