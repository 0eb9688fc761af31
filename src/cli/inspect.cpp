#include "cli/command.h"
#include "cli/files.h"
#include "cli/inspection_text.h"
#include "cli/targets.h"
#include "options/option_table.h"

namespace netlathe {
namespace {

constexpr Flag kInspectTargetFlag{"target", "NAME",
                                  "Instead, list what this back end leaves to the CPU, before and after optimizing"};
constexpr Flag kInspectFlags[] = {kInspectTargetFlag, kJsonFlag};
constexpr Operand kInspectOperands[] = {kInputOperand};

void runInspect(const Arguments& arguments, Host& host) {
  Options options = arguments.options;
  options.target = arguments.value(kInspectTargetFlag).value_or("");
  for (const OptionSpec* spec : optionsOf("inspect")) {
    if (arguments.has(kInspectTargetFlag) && spec->isGiven(options) && !hasWord(spec->commands, "optimize")) {
      failUsage("--target cannot be combined with --", spec->flagName());
    }
  }
  const auto session = openSession(arguments.operands[0], host);
  if (arguments.has(kInspectTargetFlag)) {
    const TargetFit fit = fitToTarget(*session, options, {.files = &host.files()});
    return host.print(arguments.has(kJsonFlag) ? toJson(fit) + '\n' : targetFitText(fit));
  }
  const Inspection inspection = session->inspect(options);
  host.print(arguments.has(kJsonFlag) ? toJson(inspection) + '\n' : inspectionText(inspection, options));
}

}  // namespace

const Command kInspectCommand{
    .name = "inspect",
    .summary = "Explain what a model holds, what it costs and how it is linked",
    .operands = kInspectOperands,
    .flags = kInspectFlags,
    .examples = "inspect model.onnx --input-shape x:1,3,224,224\ninspect model.onnx --target webgpu",
    .run = runInspect,
};

}  // namespace netlathe
