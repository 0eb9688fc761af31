#pragma once

// What a file says about a value, kept as it was said. Each `extra` holds fields that are carried as bytes.

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "ir/type.h"

namespace netlathe {

struct DeclaredDim {
  std::optional<int64_t> number;
  std::optional<std::string> name;
  std::string extra;
  friend bool operator==(const DeclaredDim&, const DeclaredDim&) = default;
};

struct DeclaredType {
  TypeKind kind = TypeKind::Unknown;
  ElementType element = ElementType::Undefined;
  std::optional<std::vector<DeclaredDim>> shape;
  std::shared_ptr<const DeclaredType> inner;
  /// Of the type as a whole, of the message for its kind (an opaque type's domain and name), and of the shape.
  std::string extra;
  std::string kindExtra;
  std::string shapeExtra;
};

bool operator==(const DeclaredType& a, const DeclaredType& b);

struct Declaration {
  std::optional<DeclaredType> type;
  std::string extra;
};

/// Sizes that are not numbers are declared by the text of their expression.
DeclaredType declare(const Type& type);
/// Keeps numbers that can be sizes. Every other size is unknown.
Type typeOf(const DeclaredType& declared);

}  // namespace netlathe
