#include "formats/text/lexer.h"

#include <algorithm>
#include <charconv>

#include "base/error.h"
#include "formats/text/elements.h"

namespace netlathe {
namespace {

bool isDigit(char c) { return c >= '0' && c <= '9'; }
bool startsWord(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_' || c == '%'; }
bool continuesWord(char c) { return startsWord(c) || isDigit(c) || c == '.'; }
bool isNumberWord(std::string_view word) { return word == "inf" || word == "nan"; }

size_t wordLength(std::string_view text, bool isNumber) {
  size_t length = 1;
  for (; length < text.size(); ++length) {
    const bool signsExponent =
        (text[length] == '-' || text[length] == '+') && (text[length - 1] == 'e' || text[length - 1] == 'E');
    if (!continuesWord(text[length]) && !(isNumber && signsExponent)) break;
  }
  return length;
}

/// 0 if the string is not closed on its line.
size_t stringLength(std::string_view text) {
  for (size_t i = 1; i < text.size() && text[i] != '\n'; ++i) {
    if (text[i] == '"') return i + 1;
    if (text[i] == '\\') ++i;
  }
  return 0;
}

std::string unescape(std::string_view text) {
  constexpr std::string_view kEscapes = "\"\\nrt";
  constexpr std::string_view kEscaped = "\"\\\n\r\t";
  std::string result;
  for (size_t i = 0; i < text.size(); ++i) {
    if (text[i] != '\\') {
      result += text[i];
    } else if (const size_t known = kEscapes.find(text[++i]); known != std::string_view::npos) {
      result += kEscaped[known];
    } else {
      uint8_t byte = 0;
      const char* digits = text.data() + i + 1;
      if (text[i] != 'x' || text.size() - i < 3 || std::from_chars(digits, digits + 2, byte, 16).ptr != digits + 2) {
        fail("the escape ", quote(text.substr(i - 1, 4)), " is unknown");
      }
      result += static_cast<char>(byte);
      i += 2;
    }
  }
  return result;
}

}  // namespace

Token Lexer::scan() {
  Token token;
  while (!rest_.empty()) {
    const bool comment = rest_.starts_with("//");
    if (!comment && std::string_view(" \t\r\n").find(rest_[0]) == std::string_view::npos) break;
    token.followsSpace = true;
    token.startsLine = token.startsLine || rest_[0] == '\n';
    rest_.remove_prefix(comment ? std::min(rest_.find('\n'), rest_.size()) : 1);
  }
  size_t length = 1;
  if (rest_.empty()) {
    length = 0;
  } else if (rest_[0] == '"') {
    token.kind = TokenKind::String;
    length = stringLength(rest_);
    if (length == 0) {
      blamed_ = rest_.data();
      fail("the string has no closing quote");
    }
  } else if (continuesWord(rest_[0]) || rest_[0] == '-') {
    length = wordLength(rest_, !startsWord(rest_[0]));
    token.kind = startsWord(rest_[0]) && !isNumberWord(rest_.substr(0, length)) ? TokenKind::Word : TokenKind::Number;
  } else {
    token.kind = TokenKind::Symbol;
  }
  token.text = rest_.substr(0, length);
  rest_.remove_prefix(length);
  return token;
}

const Token& Lexer::peek(size_t ahead) {
  while (ahead_.size() <= ahead) ahead_.push_back(scan());
  return ahead_[ahead];
}

Token Lexer::next() {
  const Token token = peek();
  ahead_.pop_front();
  blamed_ = token.text.data();
  return token;
}

bool Lexer::accept(std::string_view text) {
  if (!at(text)) return false;
  next();
  return true;
}

void Lexer::expect(std::string_view text) {
  if (!accept(text)) expected(quote(text));
}

void Lexer::expected(std::string_view what) {
  const Token found = next();
  fail("expected ", what, " but found ", found.kind == TokenKind::End ? "the end of the text" : quote(found.text));
}

std::string Lexer::name() {
  if (!peek().isName()) expected("a name");
  const Token token = next();
  return token.kind == TokenKind::Word ? std::string(token.text)
                                       : unescape(token.text.substr(1, token.text.size() - 2));
}

int64_t Lexer::integer() {
  if (peek().kind != TokenKind::Number) expected("an integer");
  return readInteger(next().text);
}

bool Lexer::acceptNote(std::string_view key) {
  if (!at("@") || !at(key, 1)) return false;
  next();
  next();
  expect("(");
  return true;
}

bool Lexer::acceptNote(std::string_view key, std::string& value) {
  if (!acceptNote(key)) return false;
  value = name();
  expect(")");
  return true;
}

std::string Lexer::position() const {
  const std::string_view before = text_.substr(0, static_cast<size_t>(blamed_ - text_.data()));
  return cat("line ", std::ranges::count(before, '\n') + 1, ", column ", before.size() - before.rfind('\n'));
}

bool isWord(std::string_view text) {
  return !text.empty() && startsWord(text[0]) && std::ranges::all_of(text, continuesWord) && !isNumberWord(text);
}

std::string spellString(std::string_view text) {
  std::string escaped;
  for (const char c : text) {
    if (c == '"' || c == '\\' || c == '\n') escaped += '\\';
    escaped += c == '\n' ? 'n' : c;
  }
  return cat('"', printable(escaped), '"');
}

}  // namespace netlathe
