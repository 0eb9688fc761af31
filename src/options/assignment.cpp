#include "options/assignment.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstdlib>

#include "base/error.h"

namespace netlathe {
namespace {

constexpr std::string_view kBlanks = " \t\r\n";
constexpr size_t kNowhere = std::string_view::npos;

bool isAnyOf(char c, std::string_view choices) { return choices.find(c) != kNowhere; }
bool standsForSize(char c) { return isAnyOf(c, "0123456789?"); }

void replaceEach(std::string& text, std::string_view from, std::string_view to) {
  std::string result;
  size_t start = 0;
  for (size_t at = 0; (at = text.find(from, start)) != kNowhere; start = at + from.size()) {
    result.append(text, start, at - start).append(to);
  }
  text = result.append(text, start);
}

/// A shell takes quotes away, but cmd.exe and a field of the page do not.
std::string_view unquoted(std::string_view text) {
  text = trimmed(text);
  const bool isQuoted = text.size() >= 2 && isAnyOf(text[0], "'\"") && text.find(text[0], 1) == text.size() - 1;
  return isQuoted ? text.substr(1, text.size() - 2) : text;
}

/// "1x3" and "Nx3x8" are lists, and "max_length" and "box2" are names.
bool isCrossedList(std::string_view text) {
  for (size_t i = 1; i + 1 < text.size(); ++i) {
    if (isAnyOf(text[i], "xX*") && standsForSize(text[i - 1])) return true;
  }
  return false;
}

Strings splitAtCrosses(std::string text) {
  for (size_t i = 1; i + 1 < text.size(); ++i) {
    if (isAnyOf(text[i], "xX*") && (standsForSize(text[i - 1]) || standsForSize(text[i + 1]))) text[i] = ',';
  }
  return splitAt(text, ",");
}

Strings splitList(std::string list) {
  if (list.find(',') == kNowhere) {
    for (const std::string_view cross : {" x ", " X ", " * ", "\u00d7"}) replaceEach(list, cross, ",");
  }
  Strings items = splitAt(list, cat(kBlanks, ",;[](){}"));
  if (items.size() == 1 && isCrossedList(items[0])) return splitAtCrosses(items[0]);
  for (std::string& item : items) item = std::string(unquoted(item));
  return items;
}

Assignment parseAssignment(std::string_view text) {
  const size_t colon = text.rfind(':');
  const bool named = colon != kNowhere;
  const std::string_view list = named ? text.substr(colon + 1) : text;
  if (list.starts_with(',') || list.find(",,") != kNowhere) failUsage(quote(text), " has an empty entry");
  return {.name = std::string(named ? unquoted(text.substr(0, colon)) : ""), .items = splitList(std::string(list))};
}

/// Turns "x=1,3", "x[1,3]" and "x : 1,3" into "x:1,3". Names may hold "=" and brackets too, so these count only
/// when the last list follows one.
std::string withColons(std::string_view text) {
  const size_t last = text.find_last_of(":=");
  const bool usesEquals = last != kNowhere && text[last] == '=';
  const size_t bracket = trimmed(text.substr(last + 1)).find_first_of("[(");
  const bool usesBrackets = !usesEquals && bracket != kNowhere && bracket > 0;
  std::string result;
  for (const char c : text) {
    if (c == ':' || (usesEquals && c == '=') || (usesBrackets && isAnyOf(c, "[("))) {
      result.erase(result.find_last_not_of(kBlanks) + 1);
      if (c == ':' || (!result.empty() && !isAnyOf(result.back(), ":[(])") && !result.ends_with("],"))) result += ':';
      if (c == ':' || c == '=') continue;
    }
    result += c;
  }
  return result;
}

/// Turns "x:1x3,y:2" and "x:1,3;y:2" into two words. TFLite has names such as "a:0;b", which stay whole.
void separateAssignments(std::string& text) {
  for (size_t start = text.find(':'), end = 0; start != kNowhere && (end = text.find(':', start + 1)) != kNowhere;) {
    const std::string_view between = std::string_view(text).substr(start, end - start);
    const size_t semicolon = between.find(';');
    const bool endsList = semicolon != kNowhere && between.find_first_of(",x])") < semicolon;
    if (const size_t at = endsList ? semicolon : between.rfind(','); at != kNowhere) {
      // "x:1,3 y:2" is two words already, and its last comma belongs to the list.
      if (trimmed(between.substr(at + 1)).find_first_of(kBlanks) == kNowhere) text[start + at] = ' ';
    }
    start = end;
  }
}

DeclaredDim parseDeclaredSize(const std::string& item) {
  if (item == "?" || item == "-1" || item == "*" || item == "None" || item == "null") return {};
  if (!item.empty() && item.find_first_of("0123456789+-.") != 0) return {.name = item};
  int64_t number = 0;
  const char* last = item.data() + item.size();
  const auto [end, error] = std::from_chars(item.data(), last, number);
  if (error != std::errc() || end != last || number < 0) {
    failUsage(quote(item), " is not a size: give a whole number, a name, or ? to leave the size as it is");
  }
  return {.number = number};
}

double parseInputElement(const std::string& item) {
  if (item == "true" || item == "True") return 1;
  if (item == "false" || item == "False") return 0;
  char* end = nullptr;
  const double number = std::strtod(item.c_str(), &end);
  if (item.empty() || end != item.c_str() + item.size()) failUsage(quote(item), " is not a number, true or false");
  // An i64 input would silently get a neighbour of the number that was asked for.
  if (item.find_first_not_of("+-0123456789") == std::string::npos && std::abs(number) >= 0x1p53) {
    failUsage(quote(item), " is too large: a whole number must be below 2^53");
  }
  return number;
}

}  // namespace

std::string_view trimmed(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(kBlanks), text.size()));
  return text.substr(0, text.find_last_not_of(kBlanks) + 1);
}

Strings splitAt(std::string_view text, std::string_view separators) {
  Strings pieces;
  for (size_t start = 0; start < text.size();) {
    const size_t end = std::min(text.find_first_of(separators, start), text.size());
    if (const auto piece = trimmed(text.substr(start, end - start)); !piece.empty()) pieces.emplace_back(piece);
    start = end + 1;
  }
  return pieces;
}

std::vector<Assignment> parseAssignments(std::string_view text) {
  text = unquoted(text);
  if (text.starts_with('{') && text.ends_with('}')) text = text.substr(1, text.size() - 2);
  std::string spelled(text);
  replaceEach(spelled, "\u00a0", " ");
  spelled = withColons(spelled);
  separateAssignments(spelled);
  std::vector<Assignment> assignments;
  std::string current;
  for (const std::string& word : splitAt(spelled, kBlanks)) {
    if (word.find(':') != std::string::npos && current.find(':') != std::string::npos) {
      assignments.push_back(parseAssignment(current));
      current.clear();
    }
    current += current.empty() ? word : " " + word;
  }
  if (current.empty()) failUsage("expected NAME:LIST, such as x:1,3,224,224, but the value is empty");
  assignments.push_back(parseAssignment(current));
  return assignments;
}

std::vector<DeclaredDim> sizesOf(const Assignment& assignment) {
  std::vector<DeclaredDim> sizes;
  for (const std::string& item : assignment.items) sizes.push_back(parseDeclaredSize(item));
  return sizes;
}

std::vector<double> elementsOf(const Assignment& assignment) {
  std::vector<double> elements;
  for (const std::string& item : assignment.items) elements.push_back(parseInputElement(item));
  return elements;
}

}  // namespace netlathe
