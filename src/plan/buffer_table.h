#pragma once

// Buffers as CSV with the columns id, lower, upper and size, as MiniMalloc reads and writes them.

#include <string>
#include <vector>

#include "io/source.h"
#include "plan/csv.h"
#include "plan/plan_report.h"

namespace netlathe {

class BufferTable {
 public:
  /// By its ending or its first lines.
  static bool isTable(const Source& source);

  /// Throws Error with the line and the cause.
  explicit BufferTable(const Source& source);

  PlanReport plan(const PlanOptions& options) const;
  /// The table with the plan's offsets in its column "offset", which is added if it lacks one.
  std::string withOffsets(const PlanReport& plan) const;

 private:
  /// The number of columns if there is none.
  size_t columnOf(std::string_view name) const;
  int64_t numberAt(const CsvRow& row, std::string_view column) const;

  Strings header_;
  std::vector<CsvRow> rows_;
};

/// The buffers of a model's plan, each with the tensors in it.
std::string toCsv(const PlanReport& plan);

}  // namespace netlathe
