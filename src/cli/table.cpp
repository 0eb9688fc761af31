#include "cli/table.h"

#include <algorithm>

#include "base/text.h"

namespace netlathe {
namespace {

/// One very long name overflows its cell, and does not widen every row.
constexpr size_t kWidestColumn = 60;
constexpr std::string_view kColumnGap = "  ";

size_t characterCount(std::string_view text) {
  return static_cast<size_t>(std::count_if(text.begin(), text.end(), [](char c) { return (c & 0xC0) != 0x80; }));
}

}  // namespace

void Table::addRow(Strings cells) {
  for (std::string& cell : cells) cell = printable(cell);
  cells.resize(alignment_.size());
  rows_.push_back(std::move(cells));
}

std::string Table::toString() const {
  std::vector<size_t> widths(alignment_.size());
  for (const Strings& row : rows_) {
    for (size_t i = 0; i < row.size(); ++i) widths[i] = std::clamp(characterCount(row[i]), widths[i], kWidestColumn);
  }
  size_t total = kColumnGap.size() * (widths.size() - 1);
  for (const size_t width : widths) total += width;

  std::string text;
  for (const Strings& row : rows_) {
    std::string line(row.empty() ? total : 0, '-');
    for (size_t i = 0; i < row.size(); ++i) {
      const std::string padding(widths[i] - std::min(widths[i], characterCount(row[i])), ' ');
      line += alignment_[i] == 'r' ? cat(padding, row[i], kColumnGap) : cat(row[i], padding, kColumnGap);
    }
    line.erase(line.find_last_not_of(' ') + 1);
    text += line + '\n';
  }
  return text;
}

}  // namespace netlathe
