#include <algorithm>
#include <nlohmann/json.hpp>
#include <utility>

#include "base/limits.h"
#include "formats/outline/fields.h"
#include "formats/text/elements.h"
#include "formats/text/json.h"
#include "formats/text/syntax.h"

namespace netlathe {
namespace {

/// Each level of nesting takes a graph's nodes, a node's attributes and an attribute's graphs, each with an index.
constexpr size_t kLongestJsonPath = 6 * (kMaxNesting + 2);
constexpr size_t kLongestJsonMessage = 300;

struct JsonInput {
  const InputDocument& document;
  ElementReader elements;
  /// To the value that is being read. After an error, to the one at fault.
  Strings path;
};

class ObjectReader {
 public:
  static constexpr bool kReads = true;
  using Json = nlohmann::json;

  template <typename T>
  static void read(JsonInput& in, const Json& json, T& field) {
    if constexpr (requires { convert(in, json, field); }) {
      convert(in, json, field);
    } else if constexpr (kIsOptional<T>) {
      read(in, json, field.emplace());
    } else if constexpr (kIsList<T>) {
      require(json.is_array(), "a list", json);
      field.resize(json.size());
      for (size_t i = 0; i < field.size(); ++i) {
        in.path.push_back(cat('[', i, ']'));
        read(in, json[i], field[i]);
        in.path.pop_back();
      }
    } else {
      if constexpr (std::is_same_v<T, DeclarationOutline>) {
        if (json.is_string()) return convert(in, json, field.name);
      }
      ObjectReader reader(in, json);
      visitFields(reader, field);
      reader.refuseOtherFields();
    }
  }

  bool has(std::string_view name) { return find(name) != nullptr; }

  template <typename T>
  void operator()(std::string_view name, T& field, Written /*written*/ = Written::IfSet) {
    const Json* json = find(name);
    if (!json) return;
    in_.path.push_back(cat('.', name));
    read(in_, *json, field);
    in_.path.pop_back();
  }

  void bytes(std::string_view name, std::string& field) {
    (*this)(name, field);
    field = fromBase64(field);
  }

  void elements(Tensor& tensor) {
    if (has("values") && has("base64")) fail("a tensor has both 'values' and 'base64'");
    if (const Json* values = find("values")) {
      require(values->is_array(), "a list of values", *values);
      Strings words;
      for (const Json& value : *values) words.push_back(numberWord(value));
      in_.elements.read(tensor, std::move(words));
    } else if (const Json* base64 = find("base64")) {
      tensor.payload = in_.document.decode(text(*base64));
    }
  }

 private:
  ObjectReader(JsonInput& in, const Json& object) : in_(in), object_(object) {
    require(object.is_object(), "an object", object);
    if (in.path.size() > kLongestJsonPath) fail("it is nested more than ", kMaxNesting, " deep");
  }

  /// Null is as good as absent.
  const Json* find(std::string_view name) {
    known_.push_back(name);
    const auto found = object_.find(name);
    return found == object_.end() || found->is_null() ? nullptr : &*found;
  }

  void refuseOtherFields() const {
    for (auto field = object_.begin(); field != object_.end(); ++field) {
      if (std::ranges::find(known_, field.key()) != known_.end()) continue;
      fail("the field ", quote(field.key()), " does not belong here",
           suggestion(field.key(), Strings(known_.begin(), known_.end())));
    }
  }

  static void require(bool holds, std::string_view what, const Json& found) {
    if (!holds) fail("expected ", what, " but found a JSON ", found.type_name());
  }

  static const std::string& text(const Json& json) {
    require(json.is_string(), "a string", json);
    return json.get_ref<const std::string&>();
  }

  static std::string numberWord(const Json& json) {
    require(json.is_string() || json.is_number() || json.is_boolean(), "a number", json);
    if (json.is_number_float()) return formatNumber(json.get<double>());
    return json.is_string() ? text(json) : json.dump();
  }

  static void convert(JsonInput& in, const Json& json, std::string& field) {
    if (!json.contains("base64")) {
      field = text(json);
      return;
    }
    const PayloadRef bytes = in.document.decode(text(json["base64"]));
    field.resize(static_cast<size_t>(bytes->size()));
    bytes->read(0, {reinterpret_cast<uint8_t*>(field.data()), field.size()});
  }
  static void convert(JsonInput& /*in*/, const Json& json, bool& field) {
    require(json.is_boolean(), "true or false", json);
    field = json.get<bool>();
  }
  static void convert(JsonInput& /*in*/, const Json& json, int64_t& field) { field = readInteger(numberWord(json)); }
  static void convert(JsonInput& /*in*/, const Json& json, float& field) { field = readFloat(numberWord(json)); }
  static void convert(JsonInput& /*in*/, const Json& json, ElementType& field) {
    const std::optional<ElementType> type = readElementType(text(json));
    if (!type) fail(quote(text(json)), " is not an element type such as f32");
    field = *type;
  }
  static void convert(JsonInput& /*in*/, const Json& json, Encoding& field) { field = readEncoding(text(json)); }
  static void convert(JsonInput& /*in*/, const Json& json, AttributeKind& field) {
    field = AttributeKind{readAttributeKind(numberWord(json))};
  }
  static void convert(JsonInput& /*in*/, const Json& json, DeclaredType& field) { field = readType(text(json)); }
  static void convert(JsonInput& /*in*/, const Json& json, DeclaredTypeRef& field) {
    field = std::make_shared<const DeclaredType>(readType(text(json)));
  }

  JsonInput& in_;
  const Json& object_;
  std::vector<std::string_view> known_;
};

nlohmann::json parseJson(std::string_view text) {
  try {
    return nlohmann::json::parse(text);
  } catch (const nlohmann::json::exception& error) {
    // The library's own code for the error comes first, in brackets.
    const std::string_view message = error.what();
    fail("the JSON is malformed: ", printable(message.substr(message.find(' ') + 1, kLongestJsonMessage)));
  }
}

}  // namespace

bool looksLikeJson(std::string_view start) { return withoutLeadingSpace(start).starts_with('{'); }

Outline readJson(const SourceRef& source) {
  const InputDocument document(source, R"("base64": ")");
  const nlohmann::json json = parseJson(document.text());
  if (!json.contains("graph")) fail("it is JSON, but not a model: it has no field 'graph'");
  JsonInput in{.document = document};
  Outline outline;
  try {
    ObjectReader::read(in, json, outline);
  } catch (const Error& error) {
    if (in.path.empty()) throw;
    fail(join(in.path, "").substr(1, kLongestJsonMessage), ": ", error.what());
  }
  return outline;
}

}  // namespace netlathe
