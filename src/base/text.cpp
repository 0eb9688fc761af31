#include "base/text.h"

#include <algorithm>
#include <array>
#include <cstdio>
#include <cstdlib>
#include <limits>
#include <numeric>
#include <vector>

namespace netlathe {
namespace {

// std::to_chars would do this, but its tables add 100 KB of WebAssembly.
template <typename Number>
std::string shortestDigits(Number number, Number (*parse)(const char*, char**)) {
  std::array<char, 32> buffer{};
  using Limits = std::numeric_limits<Number>;
  for (int digits = Limits::digits10; digits <= Limits::max_digits10; ++digits) {
    std::snprintf(buffer.data(), buffer.size(), "%.*g", digits, static_cast<double>(number));
    if (parse(buffer.data(), nullptr) == number) break;
  }
  return buffer.data();
}

/// The length of the printable UTF-8 character that starts `text`, or 0.
size_t printableLength(std::string_view text) {
  const auto lead = static_cast<uint8_t>(text[0]);
  if (lead < 0x80) return lead >= 0x20 && lead != 0x7f ? 1 : 0;
  if (lead < 0xc2 || lead > 0xf4) return 0;
  const size_t length = 2 + size_t{lead >= 0xe0} + size_t{lead >= 0xf0};
  if (text.size() < length) return 0;
  uint32_t code = lead & (0x7fU >> length);
  for (size_t i = 1; i < length; ++i) {
    const auto next = static_cast<uint8_t>(text[i]);
    if ((next & 0xc0) != 0x80) return 0;
    code = code << 6 | (next & 0x3fU);
  }
  constexpr std::array<uint32_t, 5> kSmallest{0, 0, 0xa0, 0x800, 0x10000};
  const bool surrogate = code >= 0xd800 && code <= 0xdfff;
  const bool reordersText = (code >= 0x202a && code <= 0x202e) || (code >= 0x2066 && code <= 0x2069);
  return code < kSmallest[length] || code > 0x10ffff || surrogate || reordersText ? 0 : length;
}

/// People mix up the cases, and "_" with "-".
char plainLetter(char letter) {
  if (letter == '_') return '-';
  return letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter;
}

size_t editDistance(std::string_view a, std::string_view b) {
  std::vector<size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), size_t{0});
  for (const char letter : a) {
    size_t diagonal = row[0]++;
    for (size_t j = 0; j < b.size(); ++j) {
      const size_t best =
          std::min({row[j] + 1, row[j + 1] + 1, diagonal + size_t{plainLetter(letter) != plainLetter(b[j])}});
      diagonal = row[j + 1];
      row[j + 1] = best;
    }
  }
  return row.back();
}

constexpr size_t kLongestQuotedName = 200;

}  // namespace

std::string formatNumber(double number) { return shortestDigits<double>(number, std::strtod); }
std::string formatNumber(float number) { return shortestDigits<float>(number, std::strtof); }

std::string joinParts(std::initializer_list<TextPart> parts) {
  std::string text;
  for (const TextPart& part : parts) part.appendTo(text);
  return text;
}

std::vector<std::string_view> splitWords(std::string_view text) {
  std::vector<std::string_view> words;
  while (!text.empty()) {
    words.push_back(text.substr(0, text.find(' ')));
    text.remove_prefix(std::min(words.back().size() + 1, text.size()));
  }
  return words;
}

bool hasWord(std::string_view words, std::string_view word) {
  for (size_t at = words.find(word); at != std::string_view::npos; at = words.find(word, at + 1)) {
    if ((at == 0 || words[at - 1] == ' ') && words.substr(at, words.find(' ', at) - at) == word) return true;
  }
  return false;
}

std::string printable(std::string_view text) {
  constexpr std::string_view kHex = "0123456789abcdef";
  std::string result;
  while (!text.empty()) {
    const size_t length = printableLength(text);
    const auto byte = static_cast<uint8_t>(text[0]);
    result += length > 0 ? std::string(text.substr(0, length)) : cat("\\x", kHex[byte >> 4], kHex[byte & 15]);
    text.remove_prefix(std::max<size_t>(length, 1));
  }
  return result;
}

std::string quote(std::string_view name) {
  return cat('\'', printable(name.substr(0, kLongestQuotedName)), name.size() > kLongestQuotedName ? "...'" : "'");
}

std::string suggestion(std::string_view name, std::span<const std::string> candidates) {
  if (name.size() > kLongestQuotedName) return {};
  const std::string* closest = nullptr;
  size_t bound = 2 + (name.size() / 4);
  for (const std::string& candidate : candidates) {
    if (candidate.size() >= name.size() + bound) continue;
    if (const size_t distance = editDistance(name, candidate); distance < bound) {
      bound = distance;
      closest = &candidate;
    }
  }
  return closest ? cat("; did you mean ", quote(*closest), '?') : std::string();
}

}  // namespace netlathe
