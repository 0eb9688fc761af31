#include "plan/buffer_table.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <unordered_map>
#include <utility>

#include "base/error.h"
#include "io/path.h"

namespace netlathe {
namespace {

constexpr std::array<std::string_view, 4> kBufferColumns = {"id", "lower", "upper", "size"};
constexpr uint64_t kTableHeadSize = 4096;
constexpr uint64_t kLargestTable = uint64_t{1} << 28;

std::string textOfTable(const Source& source, uint64_t limit) {
  std::string text(static_cast<size_t>(std::min(source.size(), limit)), '\0');
  source.read(0, {reinterpret_cast<uint8_t*>(text.data()), text.size()});
  return text;
}

bool namesColumn(std::string_view cell, std::string_view name) {
  return cell.size() == name.size() && hasEnding(cell, name);
}

struct TableLayout {
  char separator = ',';
  size_t headerRow = 0;
  /// Those of kBufferColumns that the header lacks.
  std::vector<std::string_view> missing{kBufferColumns.begin(), kBufferColumns.end()};
};

/// The header is the row that names the most columns. A title may come before it.
TableLayout layoutOfTable(const Source& source) {
  const std::string head = textOfTable(source, kTableHeadSize);
  TableLayout best;
  for (const char separator : {',', ';', '\t', '|'}) {
    const std::vector<CsvRow> rows = parseCsv(head, separator);
    for (size_t row = 0; row < rows.size(); ++row) {
      TableLayout layout{separator, row};
      for (const std::string& cell : rows[row].cells) {
        std::erase_if(layout.missing, [&](std::string_view name) { return namesColumn(cell, name); });
      }
      if (layout.missing.size() < best.missing.size()) best = std::move(layout);
    }
  }
  return best;
}

}  // namespace

bool BufferTable::isTable(const Source& source) {
  return hasEnding(source.name(), ".csv") || hasEnding(source.name(), ".tsv") || layoutOfTable(source).missing.empty();
}

BufferTable::BufferTable(const Source& source) {
  if (source.size() == 0) fail("the file is empty");
  if (source.size() > kLargestTable) fail("a table of buffers may take up to 256 MiB");
  const TableLayout layout = layoutOfTable(source);
  if (!layout.missing.empty()) {
    fail("the table needs a header in UTF-8 with the columns ", join(kBufferColumns), ", but lacks ",
         join(layout.missing));
  }
  rows_ = parseCsv(textOfTable(source, kLargestTable), layout.separator);
  header_ = std::move(rows_[layout.headerRow].cells);
  rows_.erase(rows_.begin(), rows_.begin() + static_cast<ptrdiff_t>(layout.headerRow) + 1);
  while (header_.back().empty()) header_.pop_back();
  for (const std::string_view name : kBufferColumns) {
    if (std::ranges::count_if(header_, [&](const std::string& cell) { return namesColumn(cell, name); }) > 1) {
      fail("the header has the column ", name, " twice");
    }
  }
  for (CsvRow& row : rows_) {
    while (row.cells.back().empty()) row.cells.pop_back();
    if (row.cells.size() > header_.size()) {
      fail("line ", row.line, " has ", row.cells.size(), " cells, but the header has ", header_.size());
    }
    row.cells.resize(header_.size());
  }
}

size_t BufferTable::columnOf(std::string_view name) const {
  const auto found = std::ranges::find_if(header_, [&](const std::string& cell) { return namesColumn(cell, name); });
  return static_cast<size_t>(found - header_.begin());
}

int64_t BufferTable::numberAt(const CsvRow& row, std::string_view column) const {
  const std::string& cell = row.cells[columnOf(column)];
  if (cell.empty()) fail("line ", row.line, ": ", column, " is missing");
  int64_t number = 0;
  const char* last = cell.data() + cell.size();
  const auto [end, error] = std::from_chars(cell.data() + (cell[0] == '+' ? 1 : 0), last, number);
  // Three zeros may be thousands, so "1.000" is not taken for 1.
  const std::string_view rest(end, last);
  const bool isWhole = rest.empty() || rest == ".0" || rest == ".00" || rest == ",0" || rest == ",00";
  if (error == std::errc::invalid_argument || !isWhole) {
    fail("line ", row.line, ": ", column, " is ", quote(cell), ", but must be a whole number in plain digits");
  }
  constexpr auto kLimit = static_cast<int64_t>(kMaxArenaBytes);
  if (error != std::errc() || number >= kLimit || number <= -kLimit) {
    fail("line ", row.line, ": ", column, " is ", quote(cell), ", which is beyond 2^53");
  }
  return number;
}

PlanReport BufferTable::plan(const PlanOptions& options) const {
  const size_t idColumn = columnOf("id");
  const size_t alignmentColumn = columnOf("alignment");
  std::unordered_map<std::string_view, size_t> lines;
  std::vector<PlanReport::Buffer> buffers;
  uint64_t sum = 0;
  for (const CsvRow& row : rows_) {
    const std::string& id = row.cells[idColumn];
    const int64_t lower = numberAt(row, "lower");
    const int64_t upper = numberAt(row, "upper");
    const int64_t size = numberAt(row, "size");
    if (namesColumn(id, "total") && size > 0 && static_cast<uint64_t>(size) == sum) {
      fail("line ", row.line, " is the total of the rows above it, not a buffer: remove it");
    }
    sum += static_cast<uint64_t>(size);
    if (size < 0) fail("line ", row.line, ": size is ", size, ", but cannot be negative");
    if (upper <= lower) fail("line ", row.line, ": upper (", upper, ") must be above lower (", lower, ')');
    if (const auto [first, isNew] = lines.emplace(id, row.line); !isNew) {
      fail("line ", row.line, ": the id ", quote(id), " is already on line ", first->second);
    }
    if (alignmentColumn < header_.size() && !row.cells[alignmentColumn].empty()) {
      const int64_t alignment = numberAt(row, "alignment");
      if (alignment < 1 || options.alignment.value_or(1) % static_cast<uint64_t>(alignment) != 0) {
        fail("line ", row.line, " asks for the alignment ", alignment, ": give a multiple of it as --alignment");
      }
    }
    buffers.push_back({id, {lower, upper, static_cast<uint64_t>(size)}});
  }
  PlanReport report = planBuffers(std::move(buffers), options);
  if (columnOf("offset") < header_.size()) report.notes.emplace_back("The offsets that the table had are replaced.");
  return report;
}

std::string BufferTable::withOffsets(const PlanReport& plan) const {
  const size_t column = columnOf("offset");
  const auto line = [&](Strings cells, std::string offset) {
    cells.resize(std::max(cells.size(), column + 1));
    cells[column] = std::move(offset);
    return csvLine(cells);
  };
  std::string text = line(header_, "offset");
  for (size_t i = 0; i < rows_.size(); ++i) text += line(rows_[i].cells, cat(plan.buffers[i].offset));
  return text;
}

std::string toCsv(const PlanReport& plan) {
  std::vector<Strings> tenants(plan.buffers.size());
  for (const PlanReport::Tensor& tensor : plan.tensors) tenants[tensor.buffer].push_back(printable(tensor.name));
  std::string text = csvLine({"id", "lower", "upper", "size", "offset", "tensors"});
  for (size_t i = 0; i < plan.buffers.size(); ++i) {
    const auto& [id, block, offset] = plan.buffers[i];
    text += csvLine(
        {printable(id), cat(block.lower), cat(block.upper), cat(block.size), cat(offset), join(tenants[i], " ")});
  }
  return text;
}

}  // namespace netlathe
