#include "formats/onnx/value_info.h"

#include <algorithm>
#include <array>
#include <limits>
#include <memory>
#include <vector>

#include "base/error.h"
#include "base/limits.h"
#include "formats/onnx/fields.h"

namespace netlathe::wire {
namespace {

/// The message for one kind of type. A key is 0 where it has no such field.
struct TypeLayout {
  TypeKind kind;
  Key key;
  Key element = 0;
  Key shape = 0;
  Key inner = 0;
};

constexpr std::array<TypeLayout, 6> kTypeLayouts{{
    {.kind = TypeKind::Tensor, .key = type_field::kTensor, .element = varintKey(1), .shape = bytesKey(2)},
    {.kind = TypeKind::SparseTensor, .key = type_field::kSparseTensor, .element = varintKey(1), .shape = bytesKey(2)},
    {.kind = TypeKind::Sequence, .key = type_field::kSequence, .inner = bytesKey(1)},
    {.kind = TypeKind::Optional, .key = type_field::kOptional, .inner = bytesKey(1)},
    {.kind = TypeKind::Map, .key = type_field::kMap, .element = varintKey(1), .inner = bytesKey(2)},
    {.kind = TypeKind::Opaque, .key = type_field::kOpaque},
}};

DeclaredDim readDeclaredDim(Reader message) {
  DeclaredDim dim;
  while (message.next()) {
    if (message.key() == dim_field::kNumber) {
      dim.number = message.number();
      dim.name.reset();
    } else if (message.key() == dim_field::kName) {
      dim.name = message.text();
      dim.number.reset();
    } else {
      message.carry(dim.extra);
    }
  }
  return dim;
}

std::vector<DeclaredDim> readDeclaredShape(Reader message, std::string& extra) {
  std::vector<DeclaredDim> shape;
  while (message.next()) {
    if (message.key() != shape_field::kDim) {
      message.carry(extra);
      continue;
    }
    if (shape.size() == kMaxRank) fail("a value is declared with more than ", kMaxRank, " dimensions");
    if (shape.empty()) shape.reserve(4);
    shape.push_back(readDeclaredDim(message.message()));
  }
  return shape;
}

DeclaredType readNestedType(Reader message, size_t depth) {
  if (depth > kMaxNesting) fail("a type is nested more than ", kMaxNesting, " deep");
  DeclaredType type;
  while (message.next()) {
    const auto layout = std::ranges::find(kTypeLayouts, message.key(), &TypeLayout::key);
    if (layout == kTypeLayouts.end()) {
      message.carry(type.extra);
      continue;
    }
    type = {.kind = layout->kind, .extra = std::move(type.extra)};
    for (Reader field = message.message(); field.next();) {
      if (field.key() == layout->element) {
        type.element = takeElementType(field, type.kindExtra);
      } else if (field.key() == layout->shape) {
        type.shape = readDeclaredShape(field.message(), type.shapeExtra);
      } else if (field.key() == layout->inner) {
        type.inner = std::make_shared<const DeclaredType>(readNestedType(field.message(), depth + 1));
      } else {
        field.carry(type.kindExtra);
      }
    }
  }
  return type;
}

void writeDeclaredShape(Writer& out, Key key, const std::vector<DeclaredDim>& shape, std::string_view extra) {
  out.begin(key);
  for (const DeclaredDim& dim : shape) {
    out.begin(shape_field::kDim);
    if (dim.number) {
      out.integer(dim_field::kNumber, *dim.number);
    } else if (dim.name) {
      out.text(dim_field::kName, *dim.name);
    }
    out.end(dim.extra);
  }
  out.end(extra);
}

}  // namespace

ElementType takeElementType(const Reader& field, std::string& extra) {
  if (field.bits() > 0 && field.bits() <= std::numeric_limits<uint8_t>::max()) {
    return static_cast<ElementType>(field.bits());
  }
  field.carry(extra);
  return ElementType::Undefined;
}

DeclaredType readType(const Reader& message) { return readNestedType(message, 0); }

std::pair<std::string, Declaration> readValueInfo(Reader message) {
  std::pair<std::string, Declaration> info;
  auto& [name, declaration] = info;
  while (message.next()) {
    if (message.key() == value_info_field::kName) {
      message.take(name, declaration.extra);
    } else if (message.key() == value_info_field::kType) {
      declaration.type = readType(message.message());
    } else {
      message.carry(declaration.extra);
    }
  }
  return info;
}

void writeType(Writer& out, Key key, const DeclaredType& type) {
  out.begin(key);
  const auto layout = std::ranges::find(kTypeLayouts, type.kind, &TypeLayout::kind);
  if (layout != kTypeLayouts.end()) {
    out.begin(layout->key);
    if (layout->element != 0) out.integerIfSet(layout->element, static_cast<int64_t>(type.element));
    if (layout->shape != 0 && type.shape) writeDeclaredShape(out, layout->shape, *type.shape, type.shapeExtra);
    if (layout->inner != 0 && type.inner) writeType(out, layout->inner, *type.inner);
    out.end(type.kindExtra);
  }
  out.end(type.extra);
}

void writeValueInfo(Writer& out, Key key, std::string_view name, const Declaration& declaration) {
  out.begin(key);
  out.textIfSet(value_info_field::kName, name);
  if (declaration.type) writeType(out, value_info_field::kType, *declaration.type);
  out.end(declaration.extra);
}

}  // namespace netlathe::wire
