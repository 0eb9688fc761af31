#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace netlathe {

/// Numbered as in ONNX. A file may hold a number that is not listed; such a type is carried but never computed with.
enum class ElementType : uint8_t {
  Undefined,
  Float32,
  Uint8,
  Int8,
  Uint16,
  Int16,
  Int32,
  Int64,
  String,
  Bool,
  Float16,
  Float64,
  Uint32,
  Uint64,
  Complex64,
  Complex128,
  BFloat16,
  Float8E4M3FN,
  Float8E4M3FNUZ,
  Float8E5M2,
  Float8E5M2FNUZ,
  Uint4,
  Int4,
  Float4E2M1,
  Float8E8M0,
  Uint2,
  Int2,
  Float6E2M3,
  Float6E3M2,
};

/// The short name of the text form: f32, i64, bool. An unlisted type is "?".
std::string_view elementName(ElementType type);
std::optional<ElementType> parseElementType(std::string_view name);

/// Bits that one element takes in a file; 0 for strings and unlisted types.
int elementBits(ElementType type);

/// Bytes that `count` packed elements take.
uint64_t packedBytes(ElementType type, int64_t count);

bool isFloat(ElementType type);
bool isInteger(ElementType type);
bool isSigned(ElementType type);

struct IntegerRange {
  int64_t min;
  int64_t max;
};

/// The values of an integer or boolean type. That of u64 is cut at the largest i64.
IntegerRange integerRange(ElementType type);

/// Whether every value of `narrow` survives a cast to `wide` and back.
bool holdsEveryValue(ElementType wide, ElementType narrow);

}  // namespace netlathe
