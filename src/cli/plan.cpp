#include <algorithm>
#include <optional>
#include <span>
#include <vector>

#include "base/failure.h"
#include "cli/command.h"
#include "cli/saving.h"
#include "cli/table.h"
#include "io/path.h"
#include "plan/buffer_table.h"
#include "report/html_report.h"

namespace netlathe {
namespace {

constexpr Operand kPlanOperands[] = {{"IN", "A model, or a CSV table with the columns id, lower, upper and size"}};
constexpr Flag kPlanOutputFlag{"output", "FILE", "Write the plan as .json or .csv, or with the model as .nlg"};
constexpr Flag kPlanPageFlag{"report", "FILE.html", "Write a page with charts of the plan"};
constexpr Flag kPlanFlags[] = {
    {"strategy", "NAME", "search (the default), best-fit, first-fit or no-reuse"},
    {"alignment", "N", "Of offsets and sizes; 16 for a model and 1 for a table"},
    {"time-limit", "SECONDS", "Search for up to this long"},
    {"capacity", "N", "Stop at the first plan that fits in N bytes, and fail without one"},
    kPlanOutputFlag,
    kPlanPageFlag,
    kJsonFlag,
    {"input-shape", "NAME:SIZES", "Fix the sizes of an input, as in x:1,3,224,224"},
    {"bound", "NAME=N", "The most that a size can be, such as one that depends on data"},
    {"schedule", "ORDER", "Of the operators: file (the default), memory, bfs or dfs"},
    {"no-in-place", "", "Never write a result over an operand"},
    {"no-views", "", "Give the result of a reshape bytes of its own"},
};
constexpr auto kModelPlanFlags = std::span(kPlanFlags).last<5>();

PlanOptions planOptionsOf(const Arguments& arguments) {
  PlanOptions options;
  for (const Flag& flag : kPlanFlags) {
    try {
      for (const std::string& word : arguments.values(flag)) options.read(flag.name, word);
    } catch (const UsageError& error) {
      failUsage("--", flag.name, ": ", error.what());
    }
  }
  return options;
}

/// The input may be replaced only by a file that still holds it: a table by CSV, and a model by .nlg.
void checkPlanPaths(const Arguments& arguments, bool isTable, Host& host) {
  const auto check = [&](const Flag& flag, const std::vector<std::string_view>& endings) {
    const std::optional<std::string> path = arguments.value(flag);
    if (!path) return;
    if (std::ranges::none_of(endings, [&](std::string_view ending) { return hasEnding(*path, ending); })) {
      failUsage("--", flag.name, ": the name '", printable(*path), "' must end in ", join(endings, " or "));
    }
    requireFolderOf(*path, host);
    if (!hasEnding(*path, isTable ? ".csv" : ".nlg") && isSameFile(*path, arguments.operands[0], host)) {
      failUsage("--", flag.name, " would overwrite the input '", printable(*path), '\'');
    }
  };
  std::vector<std::string_view> endings = {".json", ".csv"};
  if (!isTable) endings.emplace_back(".nlg");
  check(kPlanOutputFlag, endings);
  check(kPlanPageFlag, {".html"});
}

PlanReport planTableFile(const Source& source, const PlanOptions& options, const Arguments& arguments, Host& host) {
  for (const Flag& flag : kModelPlanFlags) {
    if (arguments.has(flag)) failUsage("--", flag.name, " is for a model, but the input is a table of buffers");
  }
  std::optional<BufferTable> table;
  PlanReport plan;
  namingFile(source.name(), [&] { plan = table.emplace(source).plan(options); });
  const std::string output = arguments.value(kPlanOutputFlag).value_or("");
  if (hasEnding(output, ".csv")) saveText(table->withOffsets(plan), output, host);
  return plan;
}

PlanReport planModelFile(const SourceRef& source, const PlanOptions& options, const Arguments& arguments, Host& host) {
  const ModelFile file = readModel(source, folderOpener(host.files(), source->name()));
  PlanReport plan;
  namingFile(source->name(), [&] { plan = planMemoryOf(*file.model, options); });
  const std::string output = arguments.value(kPlanOutputFlag).value_or("");
  if (hasEnding(output, ".csv")) saveText(toCsv(plan), output, host);
  if (hasEnding(output, ".nlg")) saveFile(nlgWithPlan(*file.model, plan), host.files(), output);
  return plan;
}

std::string planText(const PlanReport& plan) {
  Table table("lrrl");
  const auto addBytes = [&](const char* label, uint64_t bytes, const std::string& remark) {
    table.addRow({label, formatCount(bytes), formatBytes(bytes), remark});
  };
  const PlanReport::Step* peak = plan.peakStep();
  addBytes("Arena", plan.arenaBytes, plan.verdict());
  addBytes("Lower bound", plan.lowerBound, peak ? cat("at ", peak->op, ' ', quote(peak->node)) : "");
  addBytes("Without reuse", plan.bytesWithoutReuse, "");
  if (plan.schedule) addBytes("Weights", plan.weightBytes, "outside the arena");
  std::string text = table.toString() + '\n';
  if (plan.schedule) text += cat("Tensors: ", formatCount(plan.tensors.size()), ". ");
  text += cat("Buffers: ", formatCount(plan.buffers.size()), ". Planned with ", plan.method(), ".\n");
  for (const std::string& note : plan.notes) text += note + '\n';
  return text;
}

void runPlan(const Arguments& arguments, Host& host) {
  const PlanOptions options = planOptionsOf(arguments);
  const SourceRef source = openFile(host.files(), arguments.operands[0]);
  const bool isTable = BufferTable::isTable(*source);
  checkPlanPaths(arguments, isTable, host);
  const PlanReport plan =
      isTable ? planTableFile(*source, options, arguments, host) : planModelFile(source, options, arguments, host);
  const std::string output = arguments.value(kPlanOutputFlag).value_or("");
  if (hasEnding(output, ".json")) saveText(toJson(plan) + '\n', output, host);
  if (const auto path = arguments.value(kPlanPageFlag)) saveText(toHtml(plan, fileName(source->name())), *path, host);
  host.print(arguments.has(kJsonFlag) ? toJson(plan) + '\n' : planText(plan));
}

}  // namespace

const Command kPlanCommand{
    .name = "plan",
    .summary = "Place a model's tensors in the smallest arena",
    .operands = kPlanOperands,
    .flags = kPlanFlags,
    .run = runPlan,
};

}  // namespace netlathe
