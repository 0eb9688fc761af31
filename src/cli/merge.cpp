#include "cli/command.h"
#include "cli/files.h"
#include "cli/report_text.h"

namespace netlathe {
namespace {

constexpr Operand kMergeOperands[] = {
    {"A", "The ONNX model that runs first"},
    {"B", "The ONNX model that takes its outputs"},
    {"OUT", "The file to write"},
};
constexpr Flag kMergeFlags[] = {kJsonFlag, kQuietFlag};

void runMerge(const Arguments& arguments, Host& host) {
  const std::string& output = arguments.operands[2];
  outputFormat(output);
  const auto session = openSession(arguments.operands[0], host);
  const Strings notes = session->merge(*openSession(arguments.operands[1], host), arguments.options);
  session->checkOutput(host.files(), output, arguments.options);
  ProgressLine progress(host, arguments.has(kQuietFlag));
  for (Steps run = session->optimize(arguments.options, {.files = &host.files()}); run.step();) {
    progress.update("Optimizing", run.progress());
  }
  saveWithProgress(*session, output, arguments.options, host, progress);
  Report report = session->report();
  report.hints.insert(report.hints.begin(), notes.begin(), notes.end());
  if (arguments.has(kJsonFlag)) {
    host.print(toJson(report) + '\n');
  } else if (!arguments.has(kQuietFlag)) {
    host.print(reportText(report));
  }
}

}  // namespace

const Command kMergeCommand{
    .name = "merge",
    .summary = "Join two models into one, and optimize it",
    .operands = kMergeOperands,
    .flags = kMergeFlags,
    .examples = "merge encoder.onnx head.onnx whole.onnx --connect features=x",
    .run = runMerge,
};

}  // namespace netlathe
