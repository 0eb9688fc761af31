#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <string>
#include <string_view>

namespace netlathe {

enum class TokenKind : uint8_t { End, Word, Number, String, Symbol };

struct Token {
  TokenKind kind = TokenKind::End;
  /// As it stands in the text, so a string has its quotes.
  std::string_view text;
  bool startsLine = false;
  bool followsSpace = false;

  bool isName() const { return kind == TokenKind::Word || kind == TokenKind::String; }
};

/// The tokens of the text form. Its errors have no position: see `position`.
class Lexer {
 public:
  explicit Lexer(std::string_view text) : text_(text), rest_(text), blamed_(text.data()) {}

  const Token& peek(size_t ahead = 0);
  Token next();
  bool at(std::string_view text, size_t ahead = 0) { return peek(ahead).text == text; }
  bool accept(std::string_view text);
  void expect(std::string_view text);
  [[noreturn]] void expected(std::string_view what);

  /// A word, or what a string holds.
  std::string name();
  int64_t integer();
  /// Takes `@key(`, if it comes next.
  bool acceptNote(std::string_view key);
  /// Takes `@key(name)`, if it comes next.
  bool acceptNote(std::string_view key, std::string& value);

  /// Items with commas between them, and then `closing`.
  template <typename ReadItem>
  void list(std::string_view closing, ReadItem readItem) {
    while (!accept(closing)) {
      readItem();
      if (!at(closing) && !accept(",")) expected("',' or '" + std::string(closing) + "'");
    }
  }

  /// "line 2, column 7": where the last error arose.
  std::string position() const;

 private:
  Token scan();

  std::string_view text_;
  std::string_view rest_;
  const char* blamed_;
  std::deque<Token> ahead_;
};

/// Whether the lexer reads `text` as one word.
bool isWord(std::string_view text);
/// In quotes, with escapes for whatever is not printable.
std::string spellString(std::string_view text);

}  // namespace netlathe
