#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "base/element_type.h"

namespace netlathe {

class Node;

/// One bit for tensors of each ElementType, and one for everything that is not a tensor.
using TypeSet = uint64_t;
inline constexpr TypeSet kNonTensorTypes = TypeSet{1} << 63;
constexpr TypeSet typeBit(ElementType type) {
  return static_cast<int>(type) < 63 ? TypeSet{1} << static_cast<int>(type) : 0;
}

enum class Presence : uint8_t { Required, Optional, Variadic };

struct Parameter {
  TypeSet types;
  Presence presence;
  /// Parameters with the same nonzero group have the same type.
  uint8_t group;
};

struct AttributeSignature {
  std::string_view name;
  /// ONNX's number for the attribute's type.
  uint8_t kind;
  bool required;
};

/// The form of one version of an operator, derived from its specification by a script in schemas/.
struct Signature {
  std::string_view domain;
  std::string_view name;
  int since;
  std::span<const Parameter> inputs;
  std::span<const Parameter> outputs;
  std::span<const AttributeSignature> attributes;
};

/// Every required operand, result and attribute is there, nothing else is, and attributes have their types.
/// Shape rules, kernels and rewrite rules rely on this.
bool fitsSignature(const Node& node, const Signature& signature);

/// The known types of the node's operands and results are allowed, and agree where they must.
bool typesFitSignature(const Node& node, const Signature& signature);

}  // namespace netlathe
