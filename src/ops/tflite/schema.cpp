#include "ops/tflite/schema.h"

#include <algorithm>
#include <utility>

#include "base/error.h"

namespace netlathe::tflite {
namespace {
namespace derived {
#include "ops/tflite/schema.inc"
}  // namespace derived

constexpr std::span<const Table> kAllTables = derived::kTables;

std::span<const uint8_t> membersOf(const Field& field) { return std::span(derived::kUnions)[field.target]; }

}  // namespace

const Field* Table::field(std::string_view fieldName) const {
  const auto found = std::ranges::find(fields, fieldName, &Field::name);
  return found == fields.end() ? nullptr : &*found;
}

const Table& tableNamed(std::string_view name) {
  const auto found = std::ranges::find(kAllTables, name, &Table::name);
  if (found == kAllTables.end()) fail("TFLite's schema has no table ", quote(name));
  return *found;
}

const Table& targetOf(const Field& field) { return kAllTables[field.target]; }

const Table* unionMember(const Field& field, int64_t type) {
  if (type < 1 || std::cmp_greater(type, membersOf(field).size())) return nullptr;
  return &kAllTables[membersOf(field)[static_cast<size_t>(type - 1)]];
}

int64_t unionType(const Field& field, const Table& member) {
  const std::span<const uint8_t> members = membersOf(field);
  const auto found = std::ranges::find(members, &member - kAllTables.data());
  return found == members.end() ? 0 : found - members.begin() + 1;
}

std::span<const Builtin> builtins() { return derived::kBuiltins; }

std::optional<int32_t> builtinCode(std::string_view name) {
  const auto found = std::ranges::find(builtins(), name, &Builtin::name);
  return found == builtins().end() ? std::nullopt : std::optional(static_cast<int32_t>(found - builtins().begin()));
}

const Table* optionsOf(const Builtin& builtin) {
  return builtin.options < 0 ? nullptr : &kAllTables[static_cast<size_t>(builtin.options)];
}

}  // namespace netlathe::tflite
