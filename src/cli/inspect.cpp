#include "base/failure.h"
#include "cli/command.h"
#include "cli/inspection_text.h"
#include "cli/targets.h"
#include "files/model_file.h"

namespace netlathe {
namespace {

constexpr Flag kInspectShapeFlag{"input-shape", "NAME:SIZES", "Fix or name the sizes of an input, as in x:1,3,224,224"};
constexpr Flag kShowFlag{"show", "PARTS", "Also list any of pairs, components, adjacency and constants"};
constexpr Flag kStepsFlag{"steps", "ORDER", "List what each step creates and frees, in the order file, bfs or dfs"};
constexpr Flag kCacheableFlag{"cacheable", "NAMES", "List the values that depend only on these inputs and constants"};
constexpr Flag kBetweenFlag{"between", "NODE,NODE", "Say whether one node must run before the other"};
constexpr Flag kInspectTargetFlag{"target", "NAME",
                                  "Instead, list what this back end leaves to the CPU, before and after optimizing"};
constexpr Flag kInspectFlags[] = {kInspectShapeFlag, kShowFlag,          kStepsFlag, kCacheableFlag,
                                  kBetweenFlag,      kInspectTargetFlag, kJsonFlag};
constexpr Operand kInspectOperands[] = {kInputOperand};

InspectOptions inspectOptionsOf(const Arguments& arguments) {
  const auto namesOf = [&](const Flag& flag) { return splitAt(join(arguments.values(flag), ","), ","); };
  InspectOptions options{.show = namesOf(kShowFlag),
                         .steps = arguments.value(kStepsFlag).value_or(""),
                         .cacheable = namesOf(kCacheableFlag),
                         .between = namesOf(kBetweenFlag)};
  for (const std::string& word : arguments.values(kInspectShapeFlag)) {
    for (const Assignment& shape : parseAssignments(word)) options.inputShapes.push_back(shape);
  }
  options.check();
  return options;
}

void runInspect(const Arguments& arguments, Host& host) {
  const std::string& input = arguments.operands[0];
  const InspectOptions options = inspectOptionsOf(arguments);
  if (const auto target = arguments.value(kInspectTargetFlag)) {
    for (const Flag& flag : {kShowFlag, kStepsFlag, kCacheableFlag, kBetweenFlag}) {
      if (arguments.has(flag)) failUsage("--target cannot be combined with --", flag.name);
    }
    return host.print(inspectForTarget(input, {.inputShapes = options.inputShapes, .target = *target},
                                       arguments.has(kJsonFlag), host));
  }
  const ModelFile file = loadModel(host.files(), input);
  Inspection inspection;
  namingFile(input, [&] { inspection = inspectModel(*file.model, options); });
  inspection.summary.fileBytes = file.byteSize();
  host.print(arguments.has(kJsonFlag) ? toJson(inspection) + '\n' : inspectionText(inspection, options));
}

}  // namespace

const Command kInspectCommand{
    .name = "inspect",
    .summary = "Explain what a model holds, what it costs and how it is linked",
    .operands = kInspectOperands,
    .flags = kInspectFlags,
    .run = runInspect,
};

}  // namespace netlathe
