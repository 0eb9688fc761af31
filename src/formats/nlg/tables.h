#pragma once

// What the reader and the writer share: where the schema puts a field, and the tables that JSON does not have.

#include <cstddef>
#include <string_view>

#include "base/limits.h"
#include "formats/outline/fields.h"
#include "graph_generated.h"

namespace netlathe {

/// The most bytes of a tensor that are written inside the FlatBuffer, and copied from it on reading.
inline constexpr size_t kInlineTensorBytes = 256;

struct SchemaField {
  flatbuffers::voffset_t slot = 0;
  /// Of a field that holds tables.
  const flatbuffers::TypeTable* table = nullptr;
  bool isList = false;
};

inline SchemaField schemaField(const flatbuffers::TypeTable& table, std::string_view name) {
  for (size_t index = 0; index < table.num_elems; ++index) {
    std::string_view candidate = table.names[index];
    if (candidate.ends_with('_')) candidate.remove_suffix(1);  // flatc marks the keywords of C++ so.
    if (candidate != name) continue;
    const flatbuffers::TypeCode code = table.type_codes[index];
    return {.slot = flatbuffers::FieldIndexToOffset(static_cast<flatbuffers::voffset_t>(index)),
            .table = code.sequence_ref < 0 ? nullptr : table.type_refs[code.sequence_ref](),
            .isList = code.is_repeating != 0};
  }
  fail("the schema has no field ", quote(name));
}

template <typename Io>
void visitFields(Io& io, DeclaredDim& dim) {
  io("size", dim.number);
  io("name", dim.name);
  io.bytes("extra", dim.extra);
}

template <typename Io>
void visitFields(Io& io, DeclaredType& type) {
  if constexpr (Io::kReads) {
    type = {.kind = TypeKind::Tensor, .element = ElementType::Float32, .shape = std::vector<DeclaredDim>()};
  }
  bool unknownRank = !type.shape;
  io("kind", type.kind, Written::Always);
  io("element", type.element, Written::Always);
  io("unknown_rank", unknownRank);
  if (type.kind > TypeKind::Opaque) fail("a type is of an unknown kind");
  const bool isTensor = type.kind == TypeKind::Tensor || type.kind == TypeKind::SparseTensor;
  if (!isTensor && type.kind != TypeKind::Map) type.element = ElementType::Undefined;
  if (!isTensor || unknownRank) type.shape.reset();
  if (type.shape) io("shape", *type.shape);
  io("inner", type.inner);
  io.bytes("extra", type.extra);
  io.bytes("kind_extra", type.kindExtra);
  io.bytes("shape_extra", type.shapeExtra);
  size_t depth = 0;
  for (const DeclaredType* inner = type.inner.get(); inner; inner = inner->inner.get()) ++depth;
  if (depth > kMaxNesting) fail("types are nested more than ", kMaxNesting, " deep");
}

template <typename Io>
void visitFields(Io& io, DeclaredTypeRef& ref) {
  DeclaredType type = Io::kReads ? DeclaredType() : *ref;
  visitFields(io, type);
  if constexpr (Io::kReads) ref = std::make_shared<const DeclaredType>(std::move(type));
}

}  // namespace netlathe
