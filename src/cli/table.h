#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "base/units.h"
#include "ir/attribute.h"

namespace netlathe {

/// Columns of text for a terminal. Cells may hold names from a model.
class Table {
 public:
  /// One letter for each column: 'l' aligns it left, and 'r' right.
  explicit Table(std::string_view alignment) : alignment_(alignment) {}

  void addRow(Strings cells);
  /// A line across all columns.
  void addRule() { rows_.emplace_back(); }
  std::string toString() const;

 private:
  std::string alignment_;
  std::vector<Strings> rows_;
};

}  // namespace netlathe
