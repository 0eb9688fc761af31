#include "base/element_type.h"

#include <array>
#include <cstddef>
#include <limits>

namespace netlathe {
namespace {

enum class Family : uint8_t { Other, Bool, Signed, Unsigned, Float };

struct ElementFacts {
  std::string_view name;
  int bits;
  Family family;
  /// For the IEEE-like floats alone: bits of precision and of exponent.
  int precision = 0;
  int exponent = 0;
};

constexpr std::array<ElementFacts, 29> kElements{{
    {"?", 0, Family::Other},          {"f32", 32, Family::Float, 24, 8}, {"u8", 8, Family::Unsigned},
    {"i8", 8, Family::Signed},        {"u16", 16, Family::Unsigned},     {"i16", 16, Family::Signed},
    {"i32", 32, Family::Signed},      {"i64", 64, Family::Signed},       {"string", 0, Family::Other},
    {"bool", 8, Family::Bool},        {"f16", 16, Family::Float, 11, 5}, {"f64", 64, Family::Float, 53, 11},
    {"u32", 32, Family::Unsigned},    {"u64", 64, Family::Unsigned},     {"c64", 64, Family::Other},
    {"c128", 128, Family::Other},     {"bf16", 16, Family::Float, 8, 8}, {"f8e4m3fn", 8, Family::Float},
    {"f8e4m3fnuz", 8, Family::Float}, {"f8e5m2", 8, Family::Float},      {"f8e5m2fnuz", 8, Family::Float},
    {"u4", 4, Family::Unsigned},      {"i4", 4, Family::Signed},         {"f4e2m1", 4, Family::Float},
    {"f8e8m0", 8, Family::Float},     {"u2", 2, Family::Unsigned},       {"i2", 2, Family::Signed},
    {"f6e2m3", 6, Family::Float},     {"f6e3m2", 6, Family::Float},
}};

const ElementFacts& factsOf(ElementType type) {
  const auto index = static_cast<size_t>(type);
  return kElements[index < kElements.size() ? index : 0];
}

}  // namespace

std::string_view elementName(ElementType type) { return factsOf(type).name; }

std::optional<ElementType> parseElementType(std::string_view name) {
  for (size_t index = 0; index < kElements.size(); ++index) {
    if (kElements[index].name == name) return static_cast<ElementType>(index);
  }
  return std::nullopt;
}

int elementBits(ElementType type) { return factsOf(type).bits; }

uint64_t packedBytes(ElementType type, int64_t count) {
  return ((static_cast<uint64_t>(count) * static_cast<uint64_t>(elementBits(type))) + 7) / 8;
}

bool isFloat(ElementType type) { return factsOf(type).family == Family::Float; }

bool isInteger(ElementType type) {
  const Family family = factsOf(type).family;
  return family == Family::Signed || family == Family::Unsigned;
}

bool isSigned(ElementType type) { return factsOf(type).family == Family::Signed || isFloat(type); }

IntegerRange integerRange(ElementType type) {
  if (type == ElementType::Bool) return {0, 1};
  using Limits = std::numeric_limits<int64_t>;
  const int valueBits = elementBits(type) - int{isSigned(type)};
  const int64_t max = valueBits >= Limits::digits ? Limits::max() : (int64_t{1} << valueBits) - 1;
  return {isSigned(type) ? -max - 1 : 0, max};
}

bool holdsEveryValue(ElementType wide, ElementType narrow) {
  if (wide == narrow) return true;
  const ElementFacts& to = factsOf(wide);
  const ElementFacts& from = factsOf(narrow);
  if (from.family == Family::Bool) return isInteger(wide) || to.precision > 0;
  if (from.family == Family::Float) {
    return from.precision > 0 && to.precision >= from.precision && to.exponent >= from.exponent;
  }
  if (!isInteger(narrow)) return false;
  const int valueBits = from.bits - int{isSigned(narrow)};
  if (to.family == Family::Float) return to.precision >= valueBits;
  return isInteger(wide) && (isSigned(wide) || !isSigned(narrow)) && to.bits - int{isSigned(wide)} >= valueBits;
}

}  // namespace netlathe
