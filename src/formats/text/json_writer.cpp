#include <algorithm>
#include <nlohmann/json.hpp>
#include <utility>

#include "formats/outline/fields.h"
#include "formats/text/elements.h"
#include "formats/text/json.h"
#include "formats/text/syntax.h"

namespace netlathe {
namespace {

std::string jsonString(const std::string& text) {
  const auto isPlain = [](char c) { return c >= ' ' && c <= '~' && c != '"' && c != '\\'; };
  if (std::ranges::all_of(text, isPlain)) return cat('"', text, '"');
  try {
    return nlohmann::json(text).dump();
  } catch (const nlohmann::json::type_error&) {
    return cat(R"({"base64": ")", toBase64(text), "\"}");
  }
}

/// A number that JSON lacks, or that a trip through JavaScript would change, goes in quotes.
std::string jsonNumber(const std::string& word) {
  constexpr size_t kExactDigits = 15;
  const bool isPlain = word.find_first_not_of("0123456789+-.e") == std::string::npos && word != "-0" &&
                       word != "-0.0" && (!looksLikeInteger(word) || word.size() <= kExactDigits);
  return isPlain ? word : cat('"', word, '"');
}

struct JsonOutput : OutputDocument {
  ElementSpeller speller;
};

/// Writes one object. The model, its graphs and its functions take a line for each field and each record in a list.
class ObjectWriter {
 public:
  static constexpr bool kReads = false;

  template <typename T>
  static void write(JsonOutput& out, T& record, size_t depth) {
    constexpr bool kTall =
        std::is_same_v<T, Outline> || std::is_same_v<T, GraphOutline> || std::is_same_v<T, FunctionOutline>;
    ObjectWriter writer(out, kTall ? depth + 1 : depth, kTall);
    out.text += '{';
    visitFields(writer, record);
    if (kTall) writer.newLine(depth);
    out.text += '}';
  }

  template <typename T>
  void operator()(std::string_view name, T& field, Written written = Written::IfSet) {
    if (written == Written::IfSet && !isSet(field)) return;
    key(name);
    value(field, depth_);
  }

  void bytes(std::string_view name, const std::string& field) {
    std::string base64 = toBase64(field);
    (*this)(name, base64);
  }

  void elements(const Tensor& tensor) {
    if (std::optional<Strings> words = out_.speller.spell(tensor)) {
      for (std::string& word : *words) word = jsonNumber(word);
      key("values");
      out_.text += cat('[', join(*words), ']');
    } else if (tensor.payload) {
      key("base64");
      out_.text += '"';
      out_.appendBase64(tensor.payload);
      out_.text += '"';
    }
  }

 private:
  ObjectWriter(JsonOutput& out, size_t depth, bool tall) : out_(out), depth_(depth), tall_(tall) {}

  void newLine(size_t depth) {
    out_.text += '\n';
    out_.text.append(2 * depth, ' ');
  }

  void separate(bool isFirst, bool tall, size_t depth) {
    if (!isFirst) out_.text += tall ? "," : ", ";
    if (tall) newLine(depth);
  }

  void key(std::string_view name) {
    separate(std::exchange(isEmpty_, false), tall_, depth_);
    out_.text += cat('"', name, "\": ");
  }

  template <typename T>
  void value(T& field, size_t depth) {
    if constexpr (requires { spell(field); }) {
      out_.text += spell(field);
    } else if constexpr (kIsOptional<T>) {
      value(*field, depth);
    } else if constexpr (kIsList<T>) {
      const bool tall = tall_ && !field.empty() && !std::is_same_v<T, Strings>;
      out_.text += '[';
      for (size_t i = 0; i < field.size(); ++i) {
        separate(i == 0, tall, depth + 1);
        value(field[i], tall ? depth + 1 : depth);
      }
      if (tall) newLine(depth);
      out_.text += ']';
    } else {
      write(out_, field, depth);
    }
  }

  static std::string spell(bool flag) { return flag ? "true" : "false"; }
  static std::string spell(int64_t number) { return jsonNumber(cat(number)); }
  static std::string spell(float number) { return jsonNumber(spellFloat(number)); }
  static std::string spell(const std::string& text) { return jsonString(text); }
  static std::string spell(ElementType type) { return jsonString(spellElementType(type)); }
  static std::string spell(const DeclaredType& type) { return jsonString(spellType(type)); }
  static std::string spell(const DeclaredTypeRef& type) { return spell(*type); }
  static std::string spell(Encoding encoding) { return cat('"', spellEncoding(encoding), '"'); }
  static std::string spell(AttributeKind kind) { return cat('"', spellAttributeKind(static_cast<int32_t>(kind)), '"'); }

  JsonOutput& out_;
  size_t depth_;
  bool tall_;
  bool isEmpty_ = true;
};

}  // namespace

OutputPlan writeJson(Outline outline) {
  JsonOutput out;
  ObjectWriter::write(out, outline, 0);
  out.text += '\n';
  return out.toPlan();
}

}  // namespace netlathe
