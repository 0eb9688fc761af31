#include <algorithm>
#include <cstddef>
#include <span>

#include "base/units.h"
#include "cli/command.h"
#include "cli/files.h"
#include "cli/report_text.h"
#include "cli/table.h"

namespace netlathe {
namespace {

constexpr size_t kChangesShown = 20;
constexpr Flag kAllChangesFlag{"all", "", "List every change, and not only the first 20 of each part"};
constexpr Flag kDiffFlags[] = {kAllChangesFlag, kJsonFlag};
constexpr Operand kDiffOperands[] = {{"A", "The earlier model"}, {"B", "The later model"}};

std::string changesText(std::string_view title, std::span<const Change> changes, bool showsAll) {
  if (changes.empty()) return "";
  const auto count = [&](ChangeKind kind) {
    return formatCount(static_cast<uint64_t>(std::ranges::count(changes, kind, &Change::kind)));
  };
  constexpr std::string_view kMarks = "-+~";
  Table table("llll");
  const size_t shown = showsAll ? changes.size() : std::min(changes.size(), kChangesShown);
  for (const Change& change : changes.first(shown)) {
    table.addRow({cat(kMarks[static_cast<size_t>(change.kind)]), change.type, change.name, change.detail});
  }
  return cat('\n', title, ": ", count(ChangeKind::Removed), " removed, ", count(ChangeKind::Added), " added, ",
             count(ChangeKind::Changed), " changed\n", table.toString(),
             shown < changes.size() ? cat("and ", formatCount(changes.size() - shown), " more: --all\n") : "");
}

std::string differenceText(const Difference& difference, bool showsAll) {
  if (difference.isEqual()) {
    return cat("The models are equal", difference.renamed > 0 ? ", apart from the names of nodes or weights" : "",
               ".\n");
  }
  return cat("The models differ.\n\n", comparisonTable(difference.before, difference.after),
             changesText("Interface", difference.interface, showsAll), changesText("Nodes", difference.nodes, showsAll),
             changesText("Weights", difference.weights, showsAll));
}

void runDiff(const Arguments& arguments, Host& host) {
  const auto before = openSession(arguments.operands[0], host);
  const auto after = openSession(arguments.operands[1], host);
  const Difference difference = before->diff(*after);
  host.print(arguments.has(kJsonFlag) ? toJson(difference) + '\n'
                                      : differenceText(difference, arguments.has(kAllChangesFlag)));
}

}  // namespace

const Command kDiffCommand{
    .name = "diff",
    .summary = "List the inputs, outputs, nodes and weights in which two models differ",
    .operands = kDiffOperands,
    .flags = kDiffFlags,
    .run = runDiff,
};

}  // namespace netlathe
