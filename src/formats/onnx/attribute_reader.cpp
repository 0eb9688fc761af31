#include "formats/onnx/attribute_reader.h"

#include <bit>
#include <cstring>
#include <memory>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "base/error.h"
#include "formats/onnx/fields.h"
#include "formats/onnx/value_info.h"

namespace netlathe::wire {
namespace {

template <typename List>
List& listIn(AttributeValue& value) {
  auto* list = std::get_if<List>(&value);
  return list ? *list : value.emplace<List>();
}

void appendFloats(const Reader& field, Floats& floats) {
  if (kindOf(field.key()) == Kind::Fixed32) {
    floats.push_back(std::bit_cast<float>(static_cast<uint32_t>(field.bits())));
    return;
  }
  const std::string_view run = field.text();
  if (run.size() % sizeof(float) != 0) field.failDamaged();
  if (run.empty()) return;
  const size_t start = floats.size();
  floats.resize(start + (run.size() / sizeof(float)));
  std::memcpy(&floats[start], run.data(), run.size());
}

/// The key of a value's field, without packing.
Key unpackedValueKey(Key key) {
  if (key == packed(attribute_field::kInts)) return attribute_field::kInts;
  return key == packed(attribute_field::kFloats) ? attribute_field::kFloats : key;
}

bool isScalarField(Key key) {
  return key == attribute_field::kFloat || key == attribute_field::kInt || key == attribute_field::kString;
}

void readValueField(const Reader& field, AttributeValue& value, TensorReader& tensors,
                    const SubgraphReader& readSubgraph) {
  switch (unpackedValueKey(field.key())) {
    case attribute_field::kFloat:
      value = std::bit_cast<float>(static_cast<uint32_t>(field.bits()));
      break;
    case attribute_field::kInt:
      value = field.number();
      break;
    case attribute_field::kString:
      value = std::string(field.text());
      break;
    case attribute_field::kTensor:
      value = TensorRef(tensors.readDense(field.message()));
      break;
    case attribute_field::kSparseTensor:
      value = TensorRef(tensors.readSparse(field.message()));
      break;
    case attribute_field::kGraph:
      if (std::holds_alternative<Graph*>(value)) field.failDamaged();
      value = readSubgraph(field.message());
      break;
    case attribute_field::kType:
      value = std::make_shared<const DeclaredType>(readType(field.message()));
      break;
    case attribute_field::kFloats:
      appendFloats(field, listIn<Floats>(value));
      break;
    case attribute_field::kInts:
      field.appendInts(listIn<Ints>(value));
      break;
    case attribute_field::kStrings:
      listIn<Strings>(value).emplace_back(field.text());
      break;
    case attribute_field::kTensors:
      listIn<std::vector<TensorRef>>(value).push_back(tensors.readDense(field.message()));
      break;
    case attribute_field::kSparseTensors:
      listIn<std::vector<TensorRef>>(value).push_back(tensors.readSparse(field.message()));
      break;
    case attribute_field::kGraphs:
      listIn<std::vector<Graph*>>(value).push_back(readSubgraph(field.message()));
      break;
    default:
      listIn<std::vector<DeclaredTypeRef>>(value).push_back(
          std::make_shared<const DeclaredType>(readType(field.message())));
  }
}

/// What an attribute means when the field that its type names is missing; the empty alternative if nothing.
AttributeValue valueOfMissingField(Key field) {
  switch (field) {
    case attribute_field::kFloat:
      return 0.0F;
    case attribute_field::kInt:
      return int64_t{0};
    case attribute_field::kString:
      return std::string();
    case attribute_field::kFloats:
      return Floats();
    case attribute_field::kInts:
      return Ints();
    case attribute_field::kStrings:
      return Strings();
    case attribute_field::kTensors:
      return std::vector<TensorRef>();
    case attribute_field::kGraphs:
      return std::vector<Graph*>();
    case attribute_field::kTypes:
      return std::vector<DeclaredTypeRef>();
    default:
      return {};
  }
}

/// For a reference to a caller's attribute, and for one whose type and fields disagree or are unknown.
Attribute readCarriedAttribute(Reader message, bool isReference) {
  Attribute attribute;
  std::string reference;
  int64_t kind = 0;
  while (message.next()) {
    if (message.key() == attribute_field::kName) {
      message.take(attribute.name, attribute.extra);
    } else if (isReference && message.key() == attribute_field::kReference) {
      reference = message.text();
    } else if (isReference && message.key() == attribute_field::kKind) {
      message.take(kind, attribute.extra);
    } else if (message.key() == attribute_field::kGraph || message.key() == attribute_field::kGraphs) {
      // As bytes, it would hide which outer values it reads.
      fail("the attribute ", quote(attribute.name), " holds a graph, but is not of that type alone");
    } else {
      message.carry(attribute.extra);
    }
  }
  if (isReference) attribute.value = AttributeReference{std::move(reference), static_cast<int32_t>(kind)};
  return attribute;
}

/// The field that an attribute of this type has its value in; 0 for an unknown type.
Key valueFieldOf(uint64_t kind) {
  return kind < kAttributeValueFields.size() ? kAttributeValueFields[static_cast<size_t>(kind)] : 0;
}

}  // namespace

Attribute readAttribute(const Reader& message, TensorReader& tensors, const SubgraphReader& readSubgraph) {
  Attribute attribute;
  uint64_t kind = 0;
  Key valueField = 0;
  // Some exporters set every scalar field, so a zero says nothing of the type. There is a bit for each number.
  uint32_t zeroFields = 0;
  bool isReference = false;
  bool hasTwoValues = false;
  for (Reader field = message; field.next();) {
    const Key key = unpackedValueKey(field.key());
    if (key == attribute_field::kName) {
      field.take(attribute.name, attribute.extra);
    } else if (key == attribute_field::kKind && field.bits() != 0) {
      kind = field.bits();
    } else if (key == attribute_field::kReference && field.bits() != 0) {
      isReference = true;
    } else if (isScalarField(key) && field.bits() == 0) {
      zeroFields |= 1U << numberOf(key);
    } else if (attributeKindOf(key) == 0) {
      field.carry(attribute.extra);
    } else if (valueField != 0 && valueField != key) {
      hasTwoValues = true;
    } else {
      valueField = key;
      readValueField(field, attribute.value, tensors, readSubgraph);
    }
  }

  Key expected = valueFieldOf(kind);
  if (kind == 0) {
    // The first IR version had no type field.
    markAbsent(attribute.extra, attribute_field::kKind);
    expected = valueField;
  }
  for (const Key scalar : {attribute_field::kFloat, attribute_field::kInt, attribute_field::kString}) {
    const bool isZero = (zeroFields & (1U << numberOf(scalar))) != 0;
    if (isZero && kind == 0 && expected == 0) expected = scalar;
    if (isZero && scalar != expected) appendHeader(attribute.extra, scalar, 0);
    if (!isZero && scalar == expected && valueField == 0) markAbsent(attribute.extra, scalar);
  }
  if (valueField == 0) attribute.value = valueOfMissingField(expected);

  const bool isUnderstood = valueField == 0 ? attribute.value.index() != 0 : valueField == expected && !hasTwoValues;
  return isUnderstood && !isReference ? std::move(attribute) : readCarriedAttribute(message, isReference);
}

}  // namespace netlathe::wire
