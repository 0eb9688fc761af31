#include "report/html_report.h"

#include <algorithm>
#include <functional>
#include <map>
#include <numeric>
#include <utility>

#include "base/error.h"
#include "base/sort.h"
#include "base/units.h"
#include "report/html.h"
#include "report/plan_charts.h"

namespace netlathe {
namespace {

constexpr size_t kMostBufferRows = 200;
constexpr size_t kMostStepRows = 3000;

using Format = std::string (*)(uint64_t);

std::string changeCell(uint64_t before, uint64_t after, Format format) {
  if (before == after) return "";
  return after < before ? cat("<span class=good>&minus;", format(before - after), "</span>")
                        : cat("<span class=bad>+", format(after - before), "</span>");
}

std::string noteParagraphs(const Strings& notes) {
  std::string html;
  for (const std::string& note : notes) html += cat("<p>", escapeHtml(note), "</p>");
  return html;
}

std::string cutRemark(size_t count, size_t shown, std::string_view which) {
  return count > shown ? cat(" Of ", formatCount(count), ", the ", formatCount(shown), ' ', which, " are shown.") : "";
}

std::string planTiles(const PlanReport& plan) {
  std::vector<Tile> tiles = {
      {"Arena", formatBytes(plan.arenaBytes), plan.verdict()},
      {"Lower bound", formatBytes(plan.lowerBound), "alive at the peak"},
      {"Without reuse", formatBytes(plan.bytesWithoutReuse), cat(formatCount(plan.buffers.size()), " buffers")}};
  if (plan.schedule) tiles.push_back({"Weights", formatBytes(plan.weightBytes), "outside the arena"});
  return htmlTiles(tiles);
}

std::string bufferRows(const PlanReport& plan) {
  std::vector<Strings> tenants(plan.buffers.size());
  for (const PlanReport::Tensor& tensor : plan.tensors) tenants[tensor.buffer].push_back(tensor.type);
  std::vector<Strings> rows;
  for (const size_t place : largestBuffers(plan, kMostBufferRows)) {
    const auto& [id, block, offset] = plan.buffers[place];
    const Strings& types = tenants[place];
    const std::string more = types.size() > 1 ? cat(" and ", types.size() - 1, " more") : "";
    rows.push_back({escapeHtml(id), types.empty() ? "" : escapeHtml(types[0]) + more, cat(block.lower),
                    cat(block.upper - block.lower), formatCount(offset),
                    htmlMeter(formatBytes(block.size), shareOf(block.size, plan.arenaBytes))});
  }
  return htmlTable({"Name", plan.schedule ? "Tensors" : "", "Born", "Age", "Offset", "Size"}, rows, 2);
}

std::string stepRows(const PlanReport& plan) {
  std::vector<size_t> places(plan.steps.size());
  std::iota(places.begin(), places.end(), 0);
  sortStably(places, std::greater(), [&](size_t place) { return plan.steps[place].alive; });
  places.resize(std::min(places.size(), kMostStepRows));
  sortStably(places);
  std::vector<Strings> rows;
  for (const size_t place : places) {
    const auto& [node, op, alive, allocated, freed] = plan.steps[place];
    rows.push_back({escapeHtml(op), escapeHtml(node), cat(place), allocated ? formatBytes(allocated) : "",
                    freed ? formatBytes(freed) : "", changeCell(freed, allocated, formatBytes),
                    htmlMeter(formatBytes(alive), shareOf(alive, plan.arenaBytes))});
  }
  return htmlTable({"Operator", "Node", "Step", "Takes", "Frees", "Change", "Alive"}, rows, 2);
}

std::string planSections(const PlanReport& plan) {
  std::string html = planTiles(plan) + noteParagraphs(plan.notes);
  if (plan.buffers.empty()) return html;
  const PlanReport::Step* peak = plan.peakStep();
  const std::string drawn = cutRemark(plan.buffers.size(), kMostBuffersDrawn, "largest");
  html += htmlSection("Memory over time",
                      cat("The bytes that are alive. The dashed line is the arena.",
                          peak ? cat(" The peak is at ", peak->op, ' ', quote(peak->node), '.') : ""),
                      footprintChart(plan));
  html += htmlSection("The arena", "Each box is a buffer: time runs right, and offsets up." + drawn, arenaChart(plan));
  html +=
      htmlSection("Size and age", "Each dot is a buffer: older ones lie further right." + drawn, sizeAndAgeChart(plan));
  html += htmlSection("Sizes", "The number of buffers up to each power of two.", sizeHistogram(plan));
  html += htmlSection("Buffers", "By size, then by age." + cutRemark(plan.buffers.size(), kMostBufferRows, "largest"),
                      bufferRows(plan));
  if (!peak) return html;
  return html + htmlSection("Operators",
                            "What each does to the footprint." + cutRemark(plan.steps.size(), kMostStepRows, "fullest"),
                            stepRows(plan));
}

std::string comparisonSections(const Summary& before, const Summary& after) {
  std::vector<Tile> tiles;
  const auto addTile = [&](const char* label, uint64_t was, uint64_t is, Format format) {
    tiles.push_back({label, format(is), was == is ? "unchanged" : "from " + format(was)});
  };
  addTile("Nodes", before.nodes, after.nodes, formatCount);
  addTile("Initializers", before.initializers, after.initializers, formatCount);
  addTile("Weights", before.weightBytes, after.weightBytes, formatBytes);
  if (before.fileBytes && after.fileBytes) addTile("File", *before.fileBytes, *after.fileBytes, formatBytes);

  std::vector<Strings> rows;
  for (const auto& [name, counts] : compareOperators(before, after)) {
    rows.push_back({escapeHtml(name), formatCount(counts.first), formatCount(counts.second),
                    changeCell(counts.first, counts.second, formatCount)});
  }
  return htmlTiles(tiles) + htmlSection("Before and after", "Nodes by operator.",
                                        htmlTable({"Operator", "Before", "After", "Change"}, rows, 1));
}

std::string ruleSection(const Report& report) {
  std::multimap<uint64_t, std::string_view, std::greater<>> rules;
  for (const auto& [rule, count] : report.rules) rules.emplace(count, rule);
  std::vector<Strings> rows;
  for (const auto& [count, rule] : rules) {
    rows.push_back({escapeHtml(rule), htmlMeter(formatCount(count), shareOf(count, rules.begin()->first))});
  }
  if (rows.empty()) return htmlSection("Changes by rule", "No rule applied.", "");
  return htmlSection("Changes by rule", "netlathe passes describes each.", htmlTable({"Rule", "Rewrites"}, rows, 1));
}

}  // namespace

std::string toHtml(const PlanReport& plan, std::string_view title) {
  return htmlPage(title, cat("Memory plan: ", plan.method()), planSections(plan));
}

std::string toHtml(const Report& report, Model& optimized, std::string_view title) {
  std::string body =
      comparisonSections(report.before, report.after) + noteParagraphs(report.hints) + ruleSection(report);
  try {
    body += planSections(planMemoryOf(optimized, PlanOptions()));
  } catch (const Error& error) {
    body += htmlSection("Memory", cat("Not planned here. With netlathe plan, ", error.what(), '.'), "");
  }
  return htmlPage(title, "Optimized by netlathe", body);
}

}  // namespace netlathe
