#include "edit/edit_literals.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstdlib>

#include "base/error.h"
#include "formats/text/text_form.h"
#include "inspect/operator_form.h"
#include "ir/traversal.h"

namespace netlathe {
namespace {

/// With ONNX's numbers for them.
enum class LiteralKind : uint8_t { Float = 1, Int, String, Tensor, Floats = 6, Ints, Strings };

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

/// 0 if the function's body does not tell.
int32_t kindInFunction(const Function& function, const std::string& name) {
  const bool isKnown = std::ranges::count(function.attributeNames, name) > 0 ||
                       std::ranges::count(function.attributeDefaults, name, &Attribute::name) > 0;
  if (!isKnown) fail("the function ", quote(function.name), " has no attribute ", quote(name));
  for (const Node* node : nodesWithin(function.body)) {
    for (const Attribute& attribute : node->attributes) {
      const auto* reference = attribute.as<AttributeReference>();
      if (reference && reference->name == name) return reference->kind;
    }
  }
  return 0;
}

std::optional<LiteralKind> specifiedKind(const Operator& op, const std::string& name) {
  const Signature* signature = signatureOf(op);
  if (!signature) {
    const int32_t kind = op.function ? kindInFunction(*op.function, name) : 0;
    return kind == 0 ? std::nullopt : std::optional(static_cast<LiteralKind>(kind));
  }
  Strings names;
  for (const AttributeSignature& attribute : signature->attributes) {
    if (attribute.name == name) return static_cast<LiteralKind>(attribute.kind);
    names.emplace_back(attribute.name);
  }
  fail(op.type, " has no attribute ", quote(name), suggestion(name, names));
}

LiteralKind namedKind(const std::string& name) {
  using enum LiteralKind;
  static constexpr std::pair<std::string_view, LiteralKind> kKinds[] = {
      {"float", Float}, {"int", Int}, {"string", String}, {"floats", Floats}, {"ints", Ints}, {"strings", Strings}};
  for (const auto& [each, kind] : kKinds) {
    if (each == name) return kind;
  }
  failUsage(quote(name), " is not a kind of attribute, such as float or ints");
}

LiteralKind apparentKind(const Attribute* old, const Json& json) {
  if (json.is_object()) return LiteralKind::Tensor;
  const bool isList = json.is_array();
  const Json items = isList ? json : Json::array({json});
  const bool wasReal = old && (old->as<float>() || old->as<Floats>());
  const bool wasInteger = old && (old->as<int64_t>() || old->as<Ints>());
  if (wasReal || (!wasInteger && std::ranges::any_of(items, &Json::is_number_float))) {
    return isList ? LiteralKind::Floats : LiteralKind::Float;
  }
  if (!wasInteger && std::ranges::any_of(items, &Json::is_string))
    return isList ? LiteralKind::Strings : LiteralKind::String;
  return isList ? LiteralKind::Ints : LiteralKind::Int;
}

std::string readTextLiteral(const Json& json) {
  if (!json.is_string()) fail(dumpJson(json), " is not text");
  return json.get<std::string>();
}

AttributeValue readLiteral(LiteralKind kind, const Json& json, const std::vector<PayloadRef>& buffers) {
  const Json items = json.is_array() ? json : Json::array({json});
  Floats numbers;
  Strings texts;
  switch (kind) {
    case LiteralKind::Float:
      return static_cast<float>(readRealLiteral(json));
    case LiteralKind::Int:
      return readIntegerLiteral(json);
    case LiteralKind::String:
      return readTextLiteral(json);
    case LiteralKind::Tensor:
      if (!json.is_object()) fail(dumpJson(json), " is not a tensor");
      return readEditTensor(json, buffers);
    case LiteralKind::Floats:
      for (const Json& item : items) numbers.push_back(static_cast<float>(readRealLiteral(item)));
      return numbers;
    case LiteralKind::Ints:
      return readIntegerLiterals(items);
    case LiteralKind::Strings:
      for (const Json& item : items) texts.push_back(readTextLiteral(item));
      return texts;
  }
  fail("an edit cannot make a graph, a type, a sparse tensor or a list of tensors");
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
  const bool hasKind = json.is_object() && json.contains("kind");
  const Json& value = hasKind ? json.at("value") : json;
  if (value.is_string() && namesElementType(op, name)) {
    if (const auto type = parseElementType(value.get<std::string>())) return static_cast<int64_t>(*type);
  }
  const std::optional<LiteralKind> specified = specifiedKind(op, name);
  const LiteralKind kind = specified ? *specified
                           : hasKind ? namedKind(json.at("kind").get<std::string>())
                                     : apparentKind(old, value);
  try {
    return readLiteral(kind, value, buffers);
  } catch (const Error& error) {
    fail("the attribute ", quote(name), " of ", printable(op.type), ": ", error.what());
  }
}

std::shared_ptr<const Quantization> readEditQuantization(const Json& json) {
  Quantization quantization{.zeroPoints = readIntegerLiterals(json.at("zeroPoints"))};
  for (const Json& item : json.at("scales")) quantization.scales.push_back(static_cast<float>(readRealLiteral(item)));
  if (json.contains("axis")) quantization.axis = readIntegerLiteral(json.at("axis"));
  if (quantization.scales.empty() || quantization.scales.size() != quantization.zeroPoints.size()) {
    fail("a quantization takes one or more scales, and as many zero points");
  }
  if (!std::ranges::all_of(quantization.scales, [](float scale) { return scale > 0 && std::isfinite(scale); })) {
    fail("a scale must be above 0, and finite");
  }
  return std::make_shared<const Quantization>(std::move(quantization));
}

std::string causeOf(const Json::exception& error) {
  const std::string_view message = error.what();
  return printable(message.substr(message.find(' ') + 1));
}

}  // namespace netlathe
