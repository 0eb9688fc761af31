#include "formats/tflite/operator_table.h"

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <utility>

#include "base/error.h"
#include "formats/tflite/flat_file.h"
#include "ops/tflite/dialect.h"

namespace netlathe::tflite {
namespace {

constexpr std::array<std::string_view, 2> kOptionUnions{"builtin_options", "builtin_options2"};
/// What the old field of one byte holds for every larger code.
constexpr int64_t kLargestOldCode = 127;

const Table* usualOptions(const Operator& op) {
  const std::optional<int32_t> code = op.isStandard ? builtinCode(op.type) : std::nullopt;
  return code ? optionsOf(builtins()[static_cast<size_t>(*code)]) : nullptr;
}

float floatWithBits(int64_t bits) { return std::bit_cast<float>(static_cast<uint32_t>(bits)); }
int64_t bitsOfFloat(float number) { return std::bit_cast<uint32_t>(number); }

AttributeValue valueOfOption(const Record::Entry& entry) {
  const Field& field = *entry.field;
  if (field.form == FieldForm::Text) return entry.bytes;
  if (field.form == FieldForm::Vector) {
    if (!isFloat(field.element)) return entry.numbers();
    Floats numbers;
    for (const int64_t bits : entry.numbers()) numbers.push_back(floatWithBits(bits));
    return numbers;
  }
  if (isFloat(field.element)) return floatWithBits(entry.number);
  const auto names = splitWords(field.enumeration);
  if (entry.number < 0 || entry.number >= std::ssize(names)) return entry.number;
  return std::string(names[static_cast<size_t>(entry.number)]);
}

/// False if the attribute is of the wrong kind.
bool setOption(Record& options, const Field& field, const Attribute& attribute) {
  const bool isScalar = field.form == FieldForm::Scalar;
  const auto* text = attribute.as<std::string>();
  const auto names = splitWords(field.enumeration);
  if (text && field.form == FieldForm::Text) {
    options.entry(field.name).bytes = *text;
  } else if (text && std::ranges::find(names, *text) != names.end()) {
    options.setNumber(field.name, std::ranges::find(names, *text) - names.begin());
  } else if (isScalar && isFloat(field.element) && attribute.as<float>()) {
    options.setNumber(field.name, bitsOfFloat(*attribute.as<float>()));
  } else if (isScalar && !isFloat(field.element) && attribute.as<int64_t>()) {
    options.setNumber(field.name, *attribute.as<int64_t>());
  } else if (field.form == FieldForm::Vector && isFloat(field.element) && attribute.as<Floats>()) {
    Ints bits;
    for (const float number : *attribute.as<Floats>()) bits.push_back(bitsOfFloat(number));
    options.setNumbers(field.name, bits);
  } else if (field.form == FieldForm::Vector && !isFloat(field.element) && attribute.as<Ints>()) {
    options.setNumbers(field.name, *attribute.as<Ints>());
  } else {
    return false;
  }
  return true;
}

void putOptions(Record& table, Record options) {
  for (const std::string_view name : kOptionUnions) {
    const int64_t type = unionType(*table.table().field(name), options.table());
    if (type == 0) continue;
    table.setNumber(cat(name, "_type"), type);
    table.entry(name).records = {std::move(options)};
    return;
  }
  fail("the table ", options.table().name, " holds no options");
}

void putCustomOptions(Record& table, const Tensor& bytes) {
  table.entry(kCustomOptions).payload = bytes.payload;
  if (bytes.encoding == Encoding::External) table.setNumber("large_custom_options_offset", kOutsideOffset);
}

}  // namespace

OperatorName nameOfCode(const Record& code) {
  const int64_t number = std::max(code.number("builtin_code"), code.number("deprecated_builtin_code"));
  const std::string overload = overloadFor(code.number("version"));
  if (number < 0 || number >= std::ssize(builtins())) return {std::string(kNumberedDomain), cat(number), overload};
  const std::string_view name = builtins()[static_cast<size_t>(number)].name;
  if (name == "CUSTOM") return {std::string(kCustomDomain), std::string(code.text("custom_code")), overload};
  return {"", std::string(name), overload};
}

Record codeOfOperator(const Operator& op) {
  Record code(tableNamed("OperatorCode"));
  std::optional<int32_t> number = op.isStandard ? builtinCode(op.type) : std::nullopt;
  if (op.domain == kCustomDomain) {
    number = builtinCode("CUSTOM");
    code.entry("custom_code").bytes = op.type;
  } else if (op.domain == kNumberedDomain) {
    std::from_chars(op.type.data(), op.type.data() + op.type.size(), number.emplace());
  }
  code.setNumber("builtin_code", number.value_or(0));
  code.setNumber("deprecated_builtin_code", std::clamp<int64_t>(number.value_or(0), INT8_MIN, kLargestOldCode));
  code.setNumber("version", op.version);
  const auto [domain, type, overload] = nameOfCode(code);
  if (domain != op.domain || type != op.type) fail("TFLite has no operator ", quote(op.type));
  if (overload != op.overload && op.overload != "v1") fail(quote(op.overload), " is not a version such as 'v2'");
  return code;
}

Attributes takeOptions(Record& table, const Operator& op) {
  Attributes attributes;
  for (const std::string_view name : kOptionUnions) {
    if (!table.find(name)) continue;
    const Record& options = table.records(name)[0];
    const bool isUsual = &options.table() == usualOptions(op);
    if (!isUsual) attributes.push_back({std::string(kOptionsTable), std::string(options.table().name)});
    for (const Record::Entry& entry : options.entries())
      attributes.push_back({std::string(entry.field->name), valueOfOption(entry)});
    // An empty table stays among the notes, as does the second of two.
    if (attributes.empty()) continue;
    table.erase(name);
    table.erase(cat(name, "_type"));
    break;
  }
  const Field& custom = *table.table().field(kCustomOptions);
  if (const PayloadRef payload = table.take(kCustomOptions).payload) {
    Tensor bytes{.type = ElementType::Uint8, .dims = {static_cast<int64_t>(payload->size())}, .payload = payload};
    if (liesOutside(table, custom)) {
      bytes.encoding = Encoding::External;
      table.erase(outsideFieldsOf(custom).offset);
      table.erase(outsideFieldsOf(custom).size);
    }
    attributes.push_back({std::string(kCustomOptions), std::make_shared<const Tensor>(std::move(bytes))});
  }
  return attributes;
}

Record tableOfNode(const Node& node) {
  static const Table& operatorTable = tableNamed("Operator");
  Record table = parseNotes(operatorTable, node.extra);
  const auto* named = node.attributeAs<std::string>(kOptionsTable);
  const Table* kind = named ? &tableNamed(*named) : usualOptions(node.op());
  std::optional<Record> options;
  if (named) options.emplace(*kind);
  for (const Attribute& attribute : node.attributes) {
    const std::string& name = attribute.name;
    if (name == kOptionsTable || name == kIntermediates || name == kQuantizationTensors || name == kUsesVariable)
      continue;
    if (const auto* bytes = attribute.as<TensorRef>(); bytes && (*bytes)->payload && name == kCustomOptions) {
      putCustomOptions(table, **bytes);
      continue;
    }
    const Field* field = kind ? kind->field(name) : nullptr;
    if (!field) fail(node.describe(), " has no option ", quote(name), " in TFLite");
    if (!options) options.emplace(*kind);
    if (!setOption(*options, *field, attribute))
      fail("the option ", quote(name), " of ", node.describe(), " cannot have that value");
  }
  if (options) putOptions(table, std::move(*options));
  return table;
}

}  // namespace netlathe::tflite
