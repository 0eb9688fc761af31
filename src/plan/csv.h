#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "ir/attribute.h"

namespace netlathe {

struct CsvRow {
  /// Where it starts, from 1.
  size_t line = 0;
  Strings cells;
};

/// Takes UTF-8 with any line ending, and drops spaces around cells and rows that hold nothing. A quote that is never
/// closed takes the rest of the text.
std::vector<CsvRow> parseCsv(std::string_view text, char separator);

/// With commas, quotes where needed, and a line ending. A cell that looks like a formula gets a leading apostrophe.
std::string csvLine(const Strings& cells);

}  // namespace netlathe
