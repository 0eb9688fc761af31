#include "plan/csv.h"

#include <algorithm>
#include <utility>

#include "base/text.h"

namespace netlathe {
namespace {

std::string_view withoutPadding(std::string_view cell) {
  for (size_t before = 0; before != cell.size();) {
    before = cell.size();
    for (const std::string_view space : {" ", "\t", "\xC2\xA0"}) {
      if (cell.starts_with(space)) cell.remove_prefix(space.size());
      if (cell.ends_with(space)) cell.remove_suffix(space.size());
    }
  }
  return cell;
}

/// A spreadsheet would run it. A number with a sign stays a number.
bool looksLikeFormula(std::string_view cell) {
  cell.remove_prefix(std::min(cell.size(), cell.find_first_not_of(" \t\r\n")));
  const bool isNumber = cell.find_first_of("+-") == 0 && cell.find_first_not_of("0123456789.,", 1) == cell.npos;
  return cell.find_first_of("=+-@") == 0 && !isNumber;
}

class CsvReader {
 public:
  CsvReader(std::string_view text, char separator) : text_(text), stops_{separator, '\r', '\n'} {}

  std::vector<CsvRow> rows() {
    std::vector<CsvRow> rows;
    while (!text_.empty()) {
      CsvRow row{.line = line_++};
      do {
        row.cells.push_back(cell());
      } while (skip(stops_[0]));
      skip('\r');
      skip('\n');
      if (!std::ranges::all_of(row.cells, &std::string::empty)) rows.push_back(std::move(row));
    }
    return rows;
  }

 private:
  bool skip(char c) {
    if (!text_.starts_with(c)) return false;
    text_.remove_prefix(1);
    return true;
  }

  std::string_view takeUntil(std::string_view stops) {
    const std::string_view taken = text_.substr(0, text_.find_first_of(stops));
    text_.remove_prefix(taken.size());
    return taken;
  }

  std::string cell() {
    while (skip(' ')) {
    }
    std::string text;
    for (bool isDoubled = false; skip('"'); isDoubled = true) {
      if (isDoubled) text += '"';
      text += takeUntil("\"");
      skip('"');
    }
    line_ += static_cast<size_t>(std::ranges::count(text, '\n'));
    return text.append(withoutPadding(takeUntil(stops_)));
  }

  std::string_view text_;
  std::string stops_;
  size_t line_ = 1;
};

}  // namespace

std::vector<CsvRow> parseCsv(std::string_view text, char separator) {
  constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
  return CsvReader(text.substr(text.starts_with(kByteOrderMark) ? kByteOrderMark.size() : 0), separator).rows();
}

std::string csvLine(const Strings& cells) {
  Strings fields;
  for (const std::string& text : cells) {
    const std::string cell = cat(looksLikeFormula(text) ? "'" : "", text);
    std::string& field = fields.emplace_back();
    for (const char c : cell) field.append(c == '"' ? 2 : 1, c);
    if (cell.find_first_of(",\"\r\n") != std::string::npos || withoutPadding(cell) != cell)
      field = cat('"', field, '"');
  }
  return join(fields, ",") + '\n';
}

}  // namespace netlathe
