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

/// UTF-8 without a byte-order mark, from text that may have one for UTF-8 or UTF-16.
std::string decodedText(std::string_view bytes);

/// Takes any line ending, and drops spaces around cells and rows that hold nothing. A quote that is never closed
/// takes the rest of the text.
std::vector<CsvRow> parseCsv(std::string_view text, char separator);

/// With commas, quotes where needed, and a line ending.
std::string csvLine(const Strings& cells);

}  // namespace netlathe
