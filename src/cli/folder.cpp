#include "cli/folder.h"

#include "api/folder.h"
#include "cli/progress.h"
#include "cli/table.h"

namespace netlathe {
namespace {

std::string folderText(const FolderReport& folder) {
  Table table("lrrrr");
  table.addRow({"Model", "Nodes", "After", "Size", "After"});
  table.addRule();
  const auto addRow = [&table](const std::string& label, const Summary& before, const Summary& after) {
    table.addRow({label, formatCount(before.nodes), formatCount(after.nodes), formatBytes(before.fileBytes.value_or(0)),
                  formatBytes(after.fileBytes.value_or(0))});
  };
  Summary before{.fileBytes = 0};
  Summary after{.fileBytes = 0};
  std::string notes;
  for (const auto& [path, report, failure] : folder.models) {
    if (!failure.empty()) {
      table.addRow({path, "", "failed", "", ""});
      notes += cat("Not optimized: ", failure, '\n');
      continue;
    }
    addRow(path, report.before, report.after);
    for (const auto& [sum, part] : {std::pair(&before, &report.before), {&after, &report.after}}) {
      sum->nodes += part->nodes;
      *sum->fileBytes += part->fileBytes.value_or(0);
    }
    for (const std::string& hint : report.hints) notes += cat(printable(path), ": ", hint, '\n');
  }
  table.addRule();
  addRow("All", before, after);
  for (const FolderReport::Entry& entry : folder.leftOut)
    notes += cat("Not copied: ", printable(entry.path), ": ", entry.failure, '\n');
  return cat(table.toString(), "\nOther files copied: ", formatCount(folder.copied), '\n', notes);
}

}  // namespace

void runOptimizeFolder(const Arguments& arguments, Host& host) {
  for (const auto& [flag, value] : arguments.flags) {
    if (flag != kJsonFlag.name && flag != kQuietFlag.name)
      failUsage("--", flag, " is for one model, and IN is a folder");
  }
  FolderReport report;
  {
    ProgressLine progress(host, arguments.has(kQuietFlag));
    host.deferInterrupts();
    const FolderHost folderHost{[&host](const std::string& path) { host.makeFolder(path); },
                                [&](double fraction) {
                                  if (host.isInterrupted()) fail("interrupted");
                                  progress.update("Optimizing", fraction);
                                }};
    report = optimizeFolder(
        arguments.operands[0], arguments.operands[1], arguments.options,
        {.files = &host.files(), .runtimes = host.runtimes(), .timesRules = arguments.has(kJsonFlag)}, folderHost);
  }
  if (arguments.has(kJsonFlag)) {
    host.print(toJson(report) + '\n');
  } else if (!arguments.has(kQuietFlag)) {
    host.print(folderText(report));
  }
  Strings failures;
  for (const FolderReport::Entry& entry : report.models) {
    if (!entry.failure.empty()) failures.push_back(entry.failure);
  }
  for (const FolderReport::Entry& entry : report.leftOut)
    failures.push_back(cat(printable(entry.path), ": ", entry.failure));
  if (!failures.empty())
    fail(failures[0], failures.size() > 1 ? cat("; and ", failures.size() - 1, " more failed") : "");
}

}  // namespace netlathe
