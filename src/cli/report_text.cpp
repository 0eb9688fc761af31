#include "cli/report_text.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/sort.h"
#include "base/text.h"
#include "cli/table.h"

namespace netlathe {
namespace {

void addComparison(Table& table, std::string label, uint64_t before, uint64_t after,
                   std::string (*format)(uint64_t) = formatCount) {
  std::string change;
  if (after != before) change = after < before ? cat('-', format(before - after)) : cat('+', format(after - before));
  table.addRow({std::move(label), format(before), format(after), change});
}

/// A decoder has dozens of like inputs and outputs, so only the first of each side, and those that changed, are shown.
std::string portChangesText(const std::vector<Port>& ports) {
  constexpr size_t kShownOfEachKind = 5;
  Table table("llll");
  table.addRow({"", "", "Before", "After"});
  table.addRule();
  std::map<std::pair<bool, bool>, size_t> seen;
  size_t hidden = 0;
  for (const auto& [isOutput, name, before, after] : ports) {
    if (++seen[{isOutput, before == after}] > kShownOfEachKind) {
      ++hidden;
    } else {
      table.addRow({isOutput ? "Output" : "Input", name, before.empty() ? "-" : before, after.empty() ? "-" : after});
    }
  }
  return cat(table.toString(), hidden > 0 ? cat("and ", formatCount(hidden), " more: --json\n") : "");
}

std::string checksText(const CheckRecord& checks) {
  std::string text = cat("Rewrites checked: ", formatCount(checks.checked), '\n');
  for (const auto& [reason, count] : checks.uncheckedByReason) {
    text += cat("Not checked: ", formatCount(count), " (", printable(reason), ")\n");
  }
  return text;
}

std::string halfPrecisionText(const HalfPrecisionRecord& record) {
  std::string text =
      cat("Nodes in float16: ", formatCount(record.nodes), "\nConstants in float16: ", formatCount(record.constants),
          "\nCasts added: ", formatCount(record.casts), '\n');
  for (const auto& [reason, count] : record.keptByReason) {
    text += cat("Kept in float32: ", formatCount(count), " (", reason, ")\n");
  }
  return text;
}

/// The totals of each scheme, and then the layers that add the most error.
std::string quantizationText(const QuantizationRecord& record) {
  constexpr size_t kShownLayers = 5;
  if (record.layers.empty()) return "";
  const auto percent = [](double share) { return cat(std::llround(100 * share), '%'); };
  std::map<std::string_view, std::pair<uint64_t, QuantizedLayer>> totals;
  for (const QuantizedLayer& layer : record.layers) {
    auto& [count, total] = totals[layer.scheme];
    ++count;
    total.bytesBefore += layer.bytesBefore;
    total.bytesAfter += layer.bytesAfter;
    total.errorShare += layer.errorShare;
  }
  Table table("llrrr");
  const auto addRow = [&](std::string_view scheme, std::string label, const QuantizedLayer& figures) {
    table.addRow({std::string(scheme), std::move(label), formatBytes(figures.bytesBefore),
                  formatBytes(figures.bytesAfter), percent(figures.errorShare)});
  };
  table.addRow({"Scheme", "Layers", "Before", "After", "Share of error"});
  table.addRule();
  for (const auto& [scheme, total] : totals) addRow(scheme, formatCount(total.first), total.second);
  table.addRule();
  std::vector<QuantizedLayer> layers = record.layers;
  sortStably(layers, std::greater{}, &QuantizedLayer::errorShare);
  for (const QuantizedLayer& layer : std::span(layers).first(std::min(layers.size(), kShownLayers))) {
    addRow(layer.scheme, layer.name, layer);
  }
  std::string text = table.toString();
  if (layers.size() > kShownLayers) text += cat("and ", formatCount(layers.size() - kShownLayers), " more: --json\n");
  if (record.error) text += cat("Largest relative error on the samples: ", static_cast<float>(*record.error), '\n');
  return text + '\n';
}

}  // namespace

std::string comparisonTable(const Summary& before, const Summary& after) {
  const auto operators = compareOperators(before, after);
  Table table("lrrr");
  table.addRow({"", "Before", "After", "Change"});
  table.addRule();
  addComparison(table, "Nodes", before.nodes, after.nodes);
  addComparison(table, "Initializers", before.initializers, after.initializers);
  addComparison(table, "Parameters", before.parameters, after.parameters);
  addComparison(table, "Weights", before.weightBytes, after.weightBytes, formatBytes);
  if (before.fileBytes && after.fileBytes)
    addComparison(table, "File", *before.fileBytes, *after.fileBytes, formatBytes);
  if (!operators.empty()) table.addRule();
  for (const auto& [name, counts] : operators) addComparison(table, std::string(name), counts.first, counts.second);
  return table.toString();
}

std::string reportText(const Report& report) {
  std::string notes = report.checks ? checksText(*report.checks) : "";
  if (report.halfPrecision) notes += halfPrecisionText(*report.halfPrecision);
  if (report.quantization) notes += quantizationText(*report.quantization);
  for (const std::string& hint : report.hints) notes += cat(hint, '\n');
  return cat(comparisonTable(report.before, report.after), '\n', portChangesText(report.ports),
             notes.empty() ? "" : "\n", notes);
}

}  // namespace netlathe
