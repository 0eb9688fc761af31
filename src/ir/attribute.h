#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include "ir/declaration.h"
#include "tensor/tensor.h"

namespace netlathe {

class Graph;

using Floats = std::vector<float>;
using Strings = std::vector<std::string>;
using DeclaredTypeRef = std::shared_ptr<const DeclaredType>;

/// In a function's body: the value of the caller's attribute `name`. `kind` is ONNX's number for its type.
struct AttributeReference {
  std::string name;
  int32_t kind = 0;
  friend bool operator==(const AttributeReference&, const AttributeReference&) = default;
};

/// The empty alternative is an attribute that is carried whole in `extra`.
using AttributeValue =
    std::variant<std::monostate, int64_t, float, std::string, TensorRef, Graph*, DeclaredTypeRef, Ints, Floats, Strings,
                 std::vector<TensorRef>, std::vector<Graph*>, std::vector<DeclaredTypeRef>, AttributeReference>;

struct Attribute {
  std::string name;
  AttributeValue value;
  std::string extra;

  /// Null unless it holds a T.
  template <typename T>
  const T* as() const {
    return std::get_if<T>(&value);
  }
  /// Empty unless it holds one or more graphs.
  std::span<Graph* const> graphs() const;
};

using Attributes = std::vector<Attribute>;

/// Floats and tensors compare bit for bit. Graphs are equal only to themselves.
bool sameAttributeValue(const AttributeValue& a, const AttributeValue& b);

/// `attributes` with `name` set to `value`.
Attributes withAttribute(Attributes attributes, std::string_view name, AttributeValue value);
Attributes withoutAttribute(Attributes attributes, std::string_view name);

}  // namespace netlathe
