#include "cli/plan.h"

#include <algorithm>
#include <optional>
#include <vector>

#include "base/failure.h"
#include "cli/command.h"
#include "cli/files.h"
#include "cli/table.h"
#include "files/paths.h"
#include "io/path.h"
#include "options/option_table.h"
#include "plan/buffer_table.h"
#include "report/html_report.h"

namespace netlathe {
namespace {

constexpr Operand kPlanOperands[] = {{"IN", "A model, or a CSV table with the columns id, lower, upper and size"}};
constexpr Flag kPlanOutputFlag{"output", "FILE", "Write the plan as .json or .csv, or with the model as .nlg"};
constexpr Flag kPlanPageFlag{"report", "FILE.html", "Write a page with charts of the plan"};
constexpr Flag kPlanFlags[] = {kPlanOutputFlag, kPlanPageFlag, kJsonFlag};

/// The input may be replaced only by a file that still holds it: a table by CSV, and a model by .nlg.
void checkPlanPaths(const Arguments& arguments, bool isTable, Host& host) {
  const auto check = [&](const Flag& flag, const std::vector<std::string_view>& endings) {
    const std::optional<std::string> path = arguments.value(flag);
    if (!path) return;
    if (std::ranges::none_of(endings, [&](std::string_view ending) { return hasEnding(*path, ending); })) {
      failUsage("--", flag.name, ": the name '", printable(*path), "' must end in ", join(endings, " or "));
    }
    requireFolderOf(host.files(), *path);
    if (!hasEnding(*path, isTable ? ".csv" : ".nlg") && isSameFile(host.files(), *path, arguments.operands[0])) {
      failUsage("--", flag.name, " would overwrite the input '", printable(*path), '\'');
    }
  };
  std::vector<std::string_view> endings = {".json", ".csv"};
  if (!isTable) endings.emplace_back(".nlg");
  check(kPlanOutputFlag, endings);
  check(kPlanPageFlag, {".html"});
}

PlanReport planTableFile(const SourceRef& source, const Arguments& arguments, Host& host) {
  for (const OptionSpec* spec : optionsOf("plan")) {
    if (spec->isGiven(arguments.options) && !hasWord("strategy alignment timeLimit capacity", spec->name)) {
      failUsage("--", spec->flagName(), " is for a model, but the input is a table of buffers");
    }
  }
  std::optional<BufferTable> table;
  PlanReport plan;
  namingFile(source->name(), [&] { plan = table.emplace(*source).plan(PlanOptions(arguments.options)); });
  const std::string output = arguments.value(kPlanOutputFlag).value_or("");
  if (hasEnding(output, ".csv")) saveText(table->withOffsets(plan), output, host, {source});
  return plan;
}

PlanReport planModelFile(const SourceRef& source, const Arguments& arguments, Host& host) {
  Session session(readModel(source, folderOpener(host.files(), source->name())));
  session.worksInPlace = true;
  const std::vector<SourceRef>& sources = session.file().sources;
  const Strings dataFiles = pathsNamedBy({}, {sources.begin() + 1, sources.end()});
  for (const Flag& flag : {kPlanOutputFlag, kPlanPageFlag}) {
    if (const auto path = arguments.value(flag))
      refuseOverwriting(host.files(), cat("--", flag.name), *path, dataFiles);
  }
  PlanReport plan = session.planMemory(arguments.options);
  const std::string output = arguments.value(kPlanOutputFlag).value_or("");
  if (hasEnding(output, ".csv")) saveText(toCsv(plan), output, host);
  if (hasEnding(output, ".nlg")) saveFile(nlgWithPlan(*session.file().model, plan), host.files(), output, sources);
  return plan;
}

void runPlan(const Arguments& arguments, Host& host) {
  const SourceRef source = openFile(host.files(), arguments.operands[0]);
  const bool isTable = BufferTable::isTable(*source);
  checkPlanPaths(arguments, isTable, host);
  const PlanReport plan = isTable ? planTableFile(source, arguments, host) : planModelFile(source, arguments, host);
  const std::string output = arguments.value(kPlanOutputFlag).value_or("");
  if (hasEnding(output, ".json")) saveText(toJson(plan) + '\n', output, host);
  if (const auto path = arguments.value(kPlanPageFlag)) saveText(toHtml(plan, fileName(source->name())), *path, host);
  host.print(arguments.has(kJsonFlag) ? toJson(plan) + '\n' : planText(plan));
}

}  // namespace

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

const Command kPlanCommand{
    .name = "plan",
    .summary = "Place a model's tensors in the smallest arena",
    .operands = kPlanOperands,
    .flags = kPlanFlags,
    .examples = "plan model.tflite --report plan.html\nplan model.onnx --input-shape x:1,3,224,224 --schedule memory",
    .run = runPlan,
};

}  // namespace netlathe
