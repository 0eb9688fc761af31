#include "api/optimization.h"
#include "cli/command.h"
#include "cli/report_text.h"
#include "cli/saving.h"
#include "cli/verify.h"
#include "formats/text/text_form.h"
#include "io/path.h"
#include "report/html_report.h"

namespace netlathe {
namespace {

constexpr Flag kReportFlag{"report", "FILE", "Write the full report as .json, or a page with the memory plan as .html"};
constexpr Flag kQuietFlag{"quiet", "", "Print neither the table nor progress"};
constexpr Flag kDumpFlag{"dump-after-each-pass", "DIR", "Write the graph as text after each pass that changes it"};
constexpr Flag kUnusedOutputFlag{"unused-output", "NAME", "Drop this output, and all that only it needs"};
constexpr Flag kVerifyFlag{"verify", "", "Run both models in their runtime, and write OUT only if they agree"};
constexpr Flag kOptimizeFlags[] = {kVerifyFlag,       kProviderFlag, kToleranceFlag, kExternalDataFlag, kReuseDataFlag,
                                   kUnusedOutputFlag, kReportFlag,   kJsonFlag,      kQuietFlag,        kDumpFlag};
constexpr Operand kOptimizeOperands[] = {kInputOperand, kOutputOperand};

void checkReportPath(const std::string& path, const Arguments& arguments, Host& host) {
  if (!hasEnding(path, ".json") && !hasEnding(path, ".html")) {
    failUsage("--report: the name '", printable(path), "' must end in .json or .html");
  }
  requireFolderOf(path, host);
  for (const std::string& model : arguments.operands) {
    if (isSameFile(path, model, host)) failUsage("--report would overwrite the model '", printable(model), '\'');
  }
}

/// Writes 000-start.txt now, and 001-PASS.txt and so on later.
void dumpEachPass(Optimization& optimization, const Model& model, const std::string& folder, Host& host) {
  try {
    host.makeFolder(folder);
  } catch (const FileError& error) {
    fail("cannot make the folder '", printable(folder), "': ", error.what());
  }
  auto dump = [&model, &host, folder, count = 0](std::string_view pass) mutable {
    const std::string_view zeros = count < 10 ? "00" : count < 100 ? "0" : "";
    saveText(printText(model), cat(folder, '/', zeros, count++, '-', pass, ".txt"), host);
  };
  dump("start");
  optimization.afterEachPass(dump);
}

Options withoutUnusedOutputs(const Arguments& arguments, const Model& model) {
  Options options = arguments.options;
  if (!arguments.has(kUnusedOutputFlag)) return options;
  if (options.outputs.empty()) {
    for (const Value* output : model.mainGraph()->outputs()) options.outputs.push_back(output ? output->name : "");
  }
  for (const std::string& name : arguments.values(kUnusedOutputFlag)) {
    if (std::erase(options.outputs, name) == 0)
      fail("the model has no output ", quote(name), suggestion(name, options.outputs));
  }
  if (options.outputs.empty()) failUsage("--unused-output would leave no output");
  return options;
}

/// Fails unless the optimized model agrees with the input.
Verification verifyOptimized(const Model& model, const Options& applied, const VerifyOptions& options,
                             const Arguments& arguments, Host& host) {
  Verification verification = verifyModels(loadRunnable(arguments.operands[0], applied, host),
                                           {model, "the optimized model", false, host.files()}, options, host.files());
  if (!verification.failure) return verification;
  if (!arguments.has(kJsonFlag) && !arguments.has(kQuietFlag)) host.print(verificationText(verification));
  fail(*verification.failure, "; nothing was written");
}

/// Taking a large graph apart takes long, and the process is about to end.
void keepUntilExit(std::unique_ptr<Model> model) {
  static auto* const kept = new std::vector<std::unique_ptr<Model>>;
  kept->push_back(std::move(model));
}

Report optimizeFile(const Arguments& arguments, Host& host) {
  const std::string& input = arguments.operands[0];
  const std::string& output = arguments.operands[1];
  ProgressLine progress(host, arguments.has(kQuietFlag));
  outputFormat(output);
  ModelFile file = loadModel(host.files(), input);
  requireFolderOf(output, host);
  if (const auto path = arguments.value(kReportFlag)) checkReportPath(*path, arguments, host);

  Options options = withoutUnusedOutputs(arguments, *file.model);
  options.timesRules = arguments.has(kReportFlag) || arguments.has(kJsonFlag);
  std::optional<VerifyOptions> verifying;
  if (arguments.has(kVerifyFlag)) verifying = verifyOptionsOf(arguments, options.inputsFrom);
  if (verifying) requireRuntime(*file.model, *verifying);
  if (verifying && !options.fp16 && !options.fp16Io) options.inputsFrom.clear();

  const auto open = [&host](const std::string& path) { return openFile(host.files(), path); };
  Optimization optimization(*file.model, input, options, open);
  if (const auto folder = arguments.value(kDumpFlag)) dumpEachPass(optimization, *file.model, *folder, host);
  while (optimization.step()) progress.update("Optimizing", optimization.progress());

  Report report = optimization.report();
  if (verifying) {
    report.verification =
        std::make_shared<Verification>(verifyOptimized(*file.model, options, *verifying, arguments, host));
  }
  report.before.fileBytes = file.byteSize();
  placeWeights(file, arguments, host);
  report.after.fileBytes = saveWithProgress(file, output, host, progress);
  if (const auto path = arguments.value(kReportFlag)) {
    const bool isPage = hasEnding(*path, ".html");
    saveText(isPage ? toHtml(report, *file.model, fileName(input)) : toJson(report) + '\n', *path, host);
  }
  keepUntilExit(std::move(file.model));
  return report;
}

void runOptimize(const Arguments& arguments, Host& host) {
  if (arguments.options.provenance && !hasEnding(arguments.value(kReportFlag).value_or(""), ".json") &&
      !arguments.has(kJsonFlag)) {
    failUsage("--provenance is part of the full report: add --report FILE.json or --json");
  }
  if (!arguments.has(kVerifyFlag) && (arguments.has(kProviderFlag) || arguments.has(kToleranceFlag))) {
    failUsage("--provider and --tolerance have no effect without --verify");
  }
  const Report report = optimizeFile(arguments, host);
  if (arguments.has(kJsonFlag)) {
    host.print(toJson(report) + '\n');
  } else if (!arguments.has(kQuietFlag)) {
    host.print(reportText(report));
    if (report.verification) host.print('\n' + verificationText(*report.verification));
  }
}

}  // namespace

const Command kOptimizeCommand{
    .name = "optimize",
    .summary = "Rewrite a model into a smaller one that computes the same",
    .operands = kOptimizeOperands,
    .flags = kOptimizeFlags,
    .takesOptions = true,
    .run = runOptimize,
};

}  // namespace netlathe
