#pragma once

#include <concepts>
#include <cstdint>
#include <initializer_list>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace netlathe {

/// The shortest text that reads back as the same number.
std::string formatNumber(double number);
std::string formatNumber(float number);

inline void appendPart(std::string& text, std::string_view part) { text += part; }
inline void appendPart(std::string& text, char part) { text += part; }
void appendPart(std::string& text, std::integral auto part) { text += std::to_string(part); }
void appendPart(std::string& text, std::floating_point auto part) { text += formatNumber(part); }

/// Refers to a string, character or number. With their types erased, each of the many messages costs little code.
class TextPart {
 public:
  explicit TextPart(const char* part)
      : part_(part), append_([](std::string& text, const void* at) { text += static_cast<const char*>(at); }) {}
  template <typename T>
  explicit TextPart(const T& part)
      : part_(&part),
        append_([](std::string& text, const void* at) { appendPart(text, *static_cast<const T*>(at)); }) {}

  void appendTo(std::string& text) const { append_(text, part_); }

 private:
  const void* part_;
  void (*append_)(std::string&, const void*);
};

std::string joinParts(std::initializer_list<TextPart> parts);

/// Joins strings, characters and numbers. It stands in for std::format, which would add 360 KB of WebAssembly.
template <typename... Parts>
std::string cat(const Parts&... parts) {
  return joinParts({TextPart(parts)...});
}

template <typename Range>
std::string join(const Range& parts, std::string_view separator = ", ") {
  std::string text;
  bool first = true;
  for (const auto& part : parts) {
    if (!first) text += separator;
    first = false;
    appendPart(text, part);
  }
  return text;
}

/// The parts between single spaces.
std::vector<std::string_view> splitWords(std::string_view text);
bool hasWord(std::string_view words, std::string_view word);

/// Text from a model, made safe for a terminal: control characters and invalid UTF-8 become \xNN.
std::string printable(std::string_view text);

/// A name for a message: printable, cut when very long, and in single quotes.
std::string quote(std::string_view name);

/// "; did you mean 'x'?" when a candidate is close to `name`, and otherwise nothing.
std::string suggestion(std::string_view name, std::span<const std::string> candidates);

}  // namespace netlathe
