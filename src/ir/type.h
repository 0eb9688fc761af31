#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <utility>

#include "base/element_type.h"
#include "symbolic/dim.h"

namespace netlathe {

enum class TypeKind : uint8_t { Unknown, Tensor, Sequence, Optional, Map, SparseTensor, Opaque };

/// Scales and zero points that are part of a value's type, as in TFLite.
struct Quantization {
  std::vector<float> scales;
  Ints zeroPoints;
  int64_t axis = 0;
  friend bool operator==(const Quantization&, const Quantization&) = default;
};

/// What inference has proved about a value's type. What a file claims is a DeclaredType.
struct Type {
  TypeKind kind = TypeKind::Unknown;
  /// Of a tensor, or of a map's keys.
  ElementType element = ElementType::Undefined;
  /// Nothing while the rank is unknown.
  std::optional<Dims> shape;
  /// What a sequence, optional or map holds.
  std::shared_ptr<const Type> inner;
  std::shared_ptr<const Quantization> quantization;

  static Type tensor(ElementType element, std::optional<Dims> shape = std::nullopt) {
    return {.kind = TypeKind::Tensor, .element = element, .shape = std::move(shape)};
  }
  static Type holding(TypeKind kind, Type inner) {
    return {.kind = kind, .inner = std::make_shared<const Type>(std::move(inner))};
  }

  bool isTensor() const { return kind == TypeKind::Tensor; }
  std::optional<size_t> rank() const { return shape ? std::optional(shape->size()) : std::nullopt; }
  /// The sizes, if all are numbers.
  std::optional<Ints> staticShape() const { return shape ? toNumbers(*shape) : std::nullopt; }
  /// Such as "f32[batch,3,?]" or "seq<i64[]>"; an unknown rank has no brackets.
  std::string toString() const;
};

bool sameQuantization(const Type& a, const Type& b);
/// Both are tensors with sizes that are proved equal.
inline bool sameShape(const Type& a, const Type& b) { return a.shape && b.shape && *a.shape == *b.shape; }
/// No value can have both types.
bool contradict(const Type& a, const Type& b);

}  // namespace netlathe
