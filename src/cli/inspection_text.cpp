#include "cli/inspection_text.h"

#include <algorithm>
#include <cstddef>
#include <span>

#include "analysis/labels.h"
#include "base/text.h"
#include "base/units.h"
#include "cli/table.h"

namespace netlathe {
namespace {

constexpr size_t kPairsShown = 5;
constexpr size_t kIsolatedShown = 10;
constexpr size_t kWidestFigure = 32;

using NumberFormat = std::string (*)(uint64_t);

std::string amountText(Dim amount, NumberFormat format) {
  return amount.isNumber() ? format(static_cast<uint64_t>(amount.number())) : amount.toString();
}

/// Keeps the first terms, which have the highest degree: one, and as many more as fit.
std::string leadingTerms(const std::string& sum, size_t width) {
  if (sum.size() <= width) return sum;
  size_t cut = 0;
  int depth = 0;
  for (size_t index = 0; index < sum.size() && (index <= width || cut == 0); ++index) {
    if (sum[index] == '(' || sum[index] == ')') depth += sum[index] == '(' ? 1 : -1;
    if (depth == 0 && sum.compare(index, 3, " + ") == 0) cut = index;
  }
  return cut == 0 ? sum : sum.substr(0, cut) + " + ...";
}

std::string totalText(const CostTotal& total, NumberFormat format, size_t width) {
  if (total.uncountedNodes > 0 && total.known == 0) return "?";
  return cat(leadingTerms(amountText(total.known, format), width), total.uncountedNodes > 0 ? " + ?" : "");
}

std::string headerText(const Header& header) {
  constexpr size_t kLongestValue = 80;
  Strings opsets;
  for (const Opset& opset : header.opsets) {
    opsets.push_back(cat(opset.domain.empty() ? "ai.onnx" : opset.domain, ' ', opset.version));
  }
  Table table("ll");
  if (!opsets.empty()) table.addRow({"Opsets", join(opsets)});
  if (header.irVersion > 0) table.addRow({"IR version", cat(header.irVersion)});
  if (!header.producerName.empty()) table.addRow({"Producer", cat(header.producerName, ' ', header.producerVersion)});
  for (const auto& [key, value, extra] : header.metadata) {
    const bool isLong = value.size() > kLongestValue;
    table.addRow({"Metadata", cat(key, " = ", isLong ? cat('(', formatBytes(value.size()), ')') : value)});
  }
  return table.toString();
}

std::string portsText(const Inspection& inspection) {
  Table table("llll");
  for (const PortDescription& input : inspection.inputs) {
    Strings notes;
    if (input.hasDefault) notes.emplace_back("has a default");
    if (input.sizesDecide) notes.emplace_back("its sizes decide shapes");
    if (input.valuesDecide) notes.emplace_back("its values decide shapes");
    table.addRow({"Input", input.name, input.type, join(notes)});
  }
  for (const PortDescription& output : inspection.outputs) table.addRow({"Output", output.name, output.type});
  return table.toString();
}

std::string totalsText(const Inspection& inspection) {
  const Summary& summary = inspection.summary;
  const Statistics& statistics = inspection.statistics;
  Table table("ll");
  table.addRow({"Nodes", formatCount(summary.nodes)});
  table.addRow({"Parameters", formatCount(summary.parameters)});
  table.addRow({"Weights", formatBytes(summary.weightBytes)});
  if (summary.fileBytes) table.addRow({"File", formatBytes(*summary.fileBytes)});
  table.addRow({"Multiply-adds", totalText(statistics.multiplyAdds, formatCount, 3 * kWidestFigure)});
  table.addRow({"Traffic", totalText(statistics.trafficBytes, formatBytes, 3 * kWidestFigure)});
  table.addRow({"Components", formatCount(inspection.componentCount)});
  if (inspection.cycles.empty()) table.addRow({"Order", inspection.hasUniqueOrder ? "unique" : "one of several"});
  table.addRow({"Constant results", formatCount(inspection.constantValueCount)});
  return table.toString();
}

std::string operatorsText(const Statistics& statistics) {
  Table table("lrrrrr");
  table.addRow({"Operator", "Nodes", "Parameters", "Weights", "Multiply-adds", "Traffic"});
  table.addRule();
  for (const OperatorStatistics& op : statistics.operators) {
    table.addRow({op.name, formatCount(op.nodes), formatCount(op.parameters), formatBytes(op.weightBytes),
                  totalText(op.multiplyAdds, formatCount, kWidestFigure),
                  totalText(op.trafficBytes, formatBytes, kWidestFigure)});
  }
  return table.toString();
}

std::string pairsText(std::span<const OperatorPair> pairs, bool showsAll) {
  Table table("llr");
  table.addRow({"Producer", "User", "Pairs"});
  table.addRule();
  const size_t shown = showsAll ? pairs.size() : std::min(pairs.size(), kPairsShown);
  for (const OperatorPair& pair : pairs.first(shown)) table.addRow({pair.producer, pair.user, formatCount(pair.count)});
  return cat(table.toString(), shown < pairs.size() ? cat("and ", pairs.size() - shown, " more: --show pairs\n") : "");
}

std::string namesLine(std::string_view title, std::span<const std::string> names) {
  return cat(title, ": ", names.empty() ? "none" : printable(join(names)), '\n');
}

std::string problemsText(const Inspection& inspection) {
  std::string text = inspection.fault ? cat("This model cannot run: ", *inspection.fault, '\n') : "";
  for (const Strings& cycle : inspection.cycles) text += namesLine("Cycle", cycle);
  for (const TypeConflict& conflict : inspection.conflicts) {
    text += cat("Conflict: ", quote(conflict.name), " is declared as ", printable(typeLabel(conflict.first)),
                " and as ", printable(typeLabel(conflict.second)), '\n');
  }
  Strings isolated = inspection.isolated;
  if (isolated.size() > kIsolatedShown) {
    isolated.resize(kIsolatedShown);
    isolated.push_back(cat("and ", inspection.isolated.size() - kIsolatedShown, " more"));
  }
  return isolated.empty() ? text : text + namesLine("Isolated", isolated);
}

std::string relationText(const Relation& relation) {
  const std::string first = quote(relation.first);
  const std::string second = quote(relation.second);
  if (relation.answer == "neither") return cat(first, " and ", second, " may run in either order\n");
  if (relation.answer == "cycle") return cat(first, " and ", second, " wait for each other\n");
  return cat(first, " must run ", relation.answer, ' ', second, '\n');
}

std::string answersText(const Inspection& inspection) {
  std::string text;
  if (inspection.components) {
    for (const Strings& component : *inspection.components) text += namesLine("Component", component);
  }
  if (inspection.constantValues) text += namesLine("Constant results", *inspection.constantValues);
  if (inspection.caching) {
    text +=
        namesLine("Cacheable results", inspection.caching->values) + namesLine("To keep", inspection.caching->toKeep);
  }
  return inspection.relation ? text + relationText(*inspection.relation) : text;
}

std::string adjacencyText(const std::vector<Neighbours>& adjacency) {
  Table table("lll");
  table.addRow({"Node", "Predecessors", "Successors"});
  table.addRule();
  for (const Neighbours& entry : adjacency)
    table.addRow({entry.node, join(entry.predecessors), join(entry.successors)});
  return table.toString();
}

std::string stepsText(const std::vector<StepDescription>& steps) {
  std::string text;
  for (size_t index = 0; index < steps.size(); ++index) {
    const StepDescription& step = steps[index];
    text += cat("Step ", index, ": ", printable(cat(step.node, " = ", step.op, '(', join(step.reads), ')')), '\n');
    for (const PortDescription& value : step.creates)
      text += cat("  + ", printable(cat(value.name, ": ", value.type)), '\n');
    for (const std::string& name : step.frees) text += cat("  - ", printable(name), '\n');
  }
  return text;
}

}  // namespace

std::string inspectionText(const Inspection& inspection, const Options& options) {
  const Statistics& statistics = inspection.statistics;
  Strings sections = {problemsText(inspection), headerText(inspection.header), portsText(inspection),
                      totalsText(inspection)};
  if (!statistics.operators.empty()) sections.push_back(operatorsText(statistics));
  if (!statistics.pairs.empty())
    sections.push_back(pairsText(statistics.pairs, std::ranges::count(options.show, "pairs") > 0));
  if (inspection.adjacency) sections.push_back(adjacencyText(*inspection.adjacency));
  if (inspection.steps) sections.push_back(stepsText(*inspection.steps));
  sections.push_back(answersText(inspection));
  std::erase(sections, "");
  return join(sections, "\n");
}

}  // namespace netlathe
