#include "plan/csv.h"

#include <algorithm>
#include <cstdint>
#include <utility>

#include "base/text.h"

namespace netlathe {
namespace {

void appendCodePoint(std::string& text, uint32_t point) {
  constexpr uint32_t kLeads[] = {0, 0xC0, 0xE0, 0xF0};
  const int rest = point < 0x80 ? 0 : point < 0x800 ? 1 : point < 0x10000 ? 2 : 3;
  text += static_cast<char>(kLeads[rest] | point >> (6 * rest));
  for (int i = rest; i-- > 0;) text += static_cast<char>(0x80 | (point >> (6 * i) & 0x3F));
}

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

std::string decodedText(std::string_view bytes) {
  const bool isBigEndian = bytes.starts_with("\xFE\xFF");
  if (!isBigEndian && !bytes.starts_with("\xFF\xFE")) {
    return std::string(bytes.substr(bytes.starts_with("\xEF\xBB\xBF") ? 3 : 0));
  }
  const auto unitAt = [&](size_t at) {
    const uint32_t first = static_cast<uint8_t>(bytes[at]);
    const uint32_t second = static_cast<uint8_t>(bytes[at + 1]);
    return isBigEndian ? first << 8 | second : second << 8 | first;
  };
  std::string text;
  for (size_t at = 2; at + 1 < bytes.size(); at += 2) {
    uint32_t point = unitAt(at);
    if (point >> 10 == 0xD800 >> 10 && at + 3 < bytes.size()) {
      at += 2;
      point = 0x10000 + ((point & 0x3FF) << 10 | (unitAt(at) & 0x3FF));
    }
    appendCodePoint(text, point);
  }
  return text;
}

std::vector<CsvRow> parseCsv(std::string_view text, char separator) { return CsvReader(text, separator).rows(); }

std::string csvLine(const Strings& cells) {
  Strings fields;
  for (const std::string& cell : cells) {
    std::string& field = fields.emplace_back();
    for (const char c : cell) field.append(c == '"' ? 2 : 1, c);
    if (cell.find_first_of(",\"\r\n") != std::string::npos || withoutPadding(cell) != cell)
      field = cat('"', field, '"');
  }
  return join(fields, ",") + '\n';
}

}  // namespace netlathe
