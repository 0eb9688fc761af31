#pragma once

// TFLite's schema as data. schemas/tflite_schema.py derives it from the LiteRT package.

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "base/element_type.h"

namespace netlathe::tflite {

/// A Blob is a vector of bytes that stays in its file.
enum class FieldForm : uint8_t { Scalar, Vector, Text, Blob, Child, Children, Union };

/// The slot of a field that no file has, for netlathe's own notes.
inline constexpr uint8_t kNoSlot = 255;

struct Field {
  std::string_view name;
  /// The field that says which member a union holds is in the slot before it.
  uint8_t slot;
  FieldForm form;
  ElementType element;
  /// Which table or union it holds.
  uint8_t target = 0;
  int8_t fallback = 0;
  /// The names of its values from 0 on, separated by spaces.
  std::string_view enumeration;

  size_t width() const { return static_cast<size_t>(elementBits(element)) / 8; }
};

struct Table {
  std::string_view name;
  /// Slots below this that have no field are deprecated.
  uint8_t slots;
  std::span<const Field> fields;

  /// Null if there is none.
  const Field* field(std::string_view fieldName) const;
};

struct Builtin {
  std::string_view name;
  /// The table of its options; -1 for none.
  int16_t options;
  /// The newest that LiteRT runs; 0 for none.
  int8_t newestVersion;
};

/// Throws Error if there is none.
const Table& tableNamed(std::string_view name);
/// Of a Child or Children.
const Table& targetOf(const Field& field);
/// Null if the union has no such member.
const Table* unionMember(const Field& field, int64_t type);
/// 0 if the table is not a member.
int64_t unionType(const Field& field, const Table& member);

/// By their codes.
std::span<const Builtin> builtins();
std::optional<int32_t> builtinCode(std::string_view name);
/// Null if it has no options.
const Table* optionsOf(const Builtin& builtin);

}  // namespace netlathe::tflite
