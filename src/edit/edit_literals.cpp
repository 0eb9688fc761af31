#include "edit/edit_literals.h"

#include <algorithm>
#include <charconv>
#include <cstdlib>

#include "base/error.h"
#include "formats/text/text_form.h"

namespace netlathe {
namespace {

enum class LiteralKind : uint8_t { Integer, Real, Text };

/// Numbers that JSON cannot hold come as text.
double readRealLiteral(const Json& json) {
  if (json.is_number()) return json.get<double>();
  const std::string text = json.is_string() ? json.get<std::string>() : "";
  char* end = nullptr;
  const double number = std::strtod(text.c_str(), &end);
  if (text.empty() || *end != '\0') fail(dumpJson(json), " is not a number");
  return number;
}

int64_t readIntegerLiteral(const Json& json) {
  if (json.is_boolean()) return int64_t{json.get<bool>()};
  const std::string text = json.is_string() ? json.get<std::string>() : dumpJson(json);
  int64_t number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc() || end != text.data() + text.size()) fail(dumpJson(json), " is not a 64-bit integer");
  return number;
}

Ints readIntegerLiterals(const Json& list) {
  Ints numbers;
  for (const Json& item : list) numbers.push_back(readIntegerLiteral(item));
  return numbers;
}

Array readElementLiterals(ElementType type, const Ints& dims, const Json& list) {
  if (isFloat(type)) {
    std::vector<double> numbers;
    for (const Json& item : list) numbers.push_back(readRealLiteral(item));
    return Array::fromDoubles(type, dims, numbers);
  }
  if (!isInteger(type) && type != ElementType::Bool) fail("give the elements of ", elementName(type), " as bytes");
  const Ints numbers = readIntegerLiterals(list);
  Array array = Array::fromInts(type, dims, numbers);
  if (array.toInts() != numbers) fail(elementName(type), " cannot hold those numbers");
  return array;
}

LiteralKind kindOfLiteral(const Operator& op, const std::string& name, const Attribute* old, const Json& items) {
  if (const Signature* signature = op.signature) {
    const auto found = std::ranges::find(signature->attributes, name, &AttributeSignature::name);
    if (found == signature->attributes.end()) fail(op.type, " has no attribute ", quote(name));
    // ONNX numbers float, int and string from 1, and their lists from 6.
    if (found->kind == 1 || found->kind == 6) return LiteralKind::Real;
    return found->kind == 3 || found->kind == 8 ? LiteralKind::Text : LiteralKind::Integer;
  }
  if (old && (old->as<float>() || old->as<Floats>())) return LiteralKind::Real;
  if (old && (old->as<int64_t>() || old->as<Ints>())) return LiteralKind::Integer;
  for (const Json& item : items) {
    if (item.is_string()) return LiteralKind::Text;
    if (item.is_number_float()) return LiteralKind::Real;
  }
  return LiteralKind::Integer;
}

}  // namespace

std::shared_ptr<const Declaration> readDeclaration(const std::string& type) {
  try {
    const auto holder = parseText(cat("graph(x: ", type, ") { return x }"));
    if (holder->mainGraph()->inputs().size() == 1) return holder->mainGraph()->inputs()[0]->declaration;
  } catch (const Error&) {
    fail(quote(type), " is not a type, such as f32[n,3]");
  }
  fail(quote(type), " is more than one type");
}

TensorRef readEditTensor(const Json& json, const std::vector<PayloadRef>& buffers) {
  const auto typeName = json.at("type").get<std::string>();
  const std::optional<ElementType> type = parseElementType(typeName);
  if (!type || elementBits(*type) == 0) fail(quote(typeName), " is not a type of numbers, such as f32");
  const Ints dims = readIntegerLiterals(json.at("shape"));
  const std::string label = cat(typeName, '[', join(dims, ","), ']');
  const std::optional<int64_t> count = checkedCount(dims);
  if (!count || *count > INT32_MAX) fail("a new tensor cannot be ", label);
  if (json.contains("buffer")) {
    const auto index = json.at("buffer").get<size_t>();
    const uint64_t given = index < buffers.size() ? buffers[index]->size() : 0;
    const uint64_t needed = packedBytes(*type, *count);
    if (index >= buffers.size() || given != needed) fail(label, " takes ", needed, " bytes, not ", given);
    return makeTensor(*type, dims, buffers[index]);
  }
  const Json& elements = json.at("elements");
  if (std::ssize(elements) != *count) fail(label, " has ", *count, " elements, not ", elements.size());
  return makeTensor(readElementLiterals(*type, dims, elements));
}

AttributeValue readAttributeValue(const Operator& op, const std::string& name, const Attribute* old, const Json& json,
                                  const std::vector<PayloadRef>& buffers) {
  if (json.is_object()) return readEditTensor(json, buffers);
  const bool isList = json.is_array();
  const Json items = isList ? json : Json::array({json});
  const LiteralKind kind = kindOfLiteral(op, name, old, items);
  if (kind == LiteralKind::Text) {
    return isList ? AttributeValue(items.get<Strings>()) : AttributeValue(json.get<std::string>());
  }
  if (kind == LiteralKind::Integer) {
    return isList ? AttributeValue(readIntegerLiterals(items)) : AttributeValue(readIntegerLiteral(json));
  }
  Floats numbers;
  for (const Json& item : items) numbers.push_back(static_cast<float>(readRealLiteral(item)));
  return isList ? AttributeValue(numbers) : AttributeValue(numbers[0]);
}

std::shared_ptr<const Quantization> readEditQuantization(const Json& json) {
  Quantization quantization{.zeroPoints = readIntegerLiterals(json.at("zeroPoints"))};
  for (const Json& item : json.at("scales")) quantization.scales.push_back(static_cast<float>(readRealLiteral(item)));
  if (json.contains("axis")) quantization.axis = readIntegerLiteral(json.at("axis"));
  if (quantization.scales.empty() || quantization.scales.size() != quantization.zeroPoints.size()) {
    fail("a quantization takes one or more scales, and as many zero points");
  }
  return std::make_shared<const Quantization>(std::move(quantization));
}

const Operator* findLabelledOperator(const Model& model, const std::string& label, const Graph* graph) {
  while (graph->parent()) graph = graph->parent();
  const auto holder = std::ranges::find(model.functions(), graph, &Function::body);
  const size_t dot = label.rfind('.');
  return model.findOperator(dot == std::string::npos ? "" : label.substr(0, dot), label.substr(dot + 1), {},
                            holder == model.functions().end() ? nullptr : *holder);
}

std::string causeOf(const Json::exception& error) {
  const std::string_view message = error.what();
  return printable(message.substr(message.find(' ') + 1));
}

}  // namespace netlathe
