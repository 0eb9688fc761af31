#include "api/assignment.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstdlib>

#include "base/error.h"

namespace netlathe {
namespace {

bool standsForSize(char c) { return (c >= '0' && c <= '9') || c == '?'; }

/// "1x3" and "Nx3x8" are lists, and "max_length" and "box2" are names.
bool isCrossedList(std::string_view text) {
  for (size_t i = 1; i + 1 < text.size(); ++i) {
    if (text[i] == 'x' && standsForSize(text[i - 1])) return true;
  }
  return false;
}

Strings splitAtCrosses(std::string text) {
  for (size_t i = 1; i + 1 < text.size(); ++i) {
    if (text[i] == 'x' && (standsForSize(text[i - 1]) || standsForSize(text[i + 1]))) text[i] = ',';
  }
  return splitAt(text, ",");
}

Assignment parseAssignment(std::string_view text) {
  const size_t colon = text.rfind(':');
  const bool named = colon != std::string_view::npos;
  const std::string_view list = named ? text.substr(colon + 1) : text;
  if (list.starts_with(',') || list.find(",,") != std::string_view::npos) failUsage(quote(text), " has an empty entry");
  Strings items = splitAt(list, ", []()");
  if (items.size() == 1 && isCrossedList(items[0])) items = splitAtCrosses(items[0]);
  return {.name = std::string(named ? text.substr(0, colon) : ""), .items = std::move(items)};
}

DeclaredDim parseDeclaredSize(const std::string& item) {
  if (item == "?" || item == "-1") return {};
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
  if (item == "true" || item == "false") return item == "true" ? 1 : 0;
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

Strings splitAt(std::string_view text, std::string_view separators) {
  Strings pieces;
  for (size_t start = 0; start < text.size();) {
    const size_t end = std::min(text.find_first_of(separators, start), text.size());
    if (end > start) pieces.emplace_back(text.substr(start, end - start));
    start = end + 1;
  }
  return pieces;
}

std::vector<Assignment> parseAssignments(std::string_view text) {
  std::vector<Assignment> assignments;
  std::string current;
  for (const std::string& word : splitAt(text, " \t\n")) {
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
