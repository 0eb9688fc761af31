#include "cli/optimize.h"

#include "cli/files.h"
#include "cli/folder.h"
#include "cli/report_text.h"
#include "cli/verify.h"
#include "files/paths.h"
#include "formats/text/text_form.h"
#include "io/path.h"
#include "report/html_report.h"

namespace netlathe {
namespace {

constexpr Operand kOptimizeOperands[] = {kInputOperand, kOutputOperand};

void checkReportPath(const std::string& path, const Strings& read, const Arguments& arguments, Host& host) {
  if (!hasEnding(path, ".json") && !hasEnding(path, ".html")) {
    failUsage("--report: the name '", printable(path), "' must end in .json or .html");
  }
  requireFolderOf(host.files(), path);
  for (const std::string& model : arguments.operands) {
    if (isSameFile(host.files(), path, model))
      failUsage("--report would overwrite the model '", printable(model), '\'');
  }
  refuseOverwriting(host.files(), "--report", path, read);
}

/// Which passes will be dumped is not known yet, so every name of that form counts.
void checkDumpFolder(const std::string& folder, const Strings& read, FileSystem& files) {
  for (const std::string& path : read) {
    if (files.kind(path) != FileKind::File) continue;
    for (const std::string& alias : {path, files.realPath(path)}) {
      const std::string_view name = fileName(alias);
      const size_t digits = name.find_first_not_of("0123456789");
      if (!name.ends_with(".txt") || digits < 3 || name[digits] != '-') continue;
      refuseOverwriting(files, "--dump-after-each-pass", cat(folder, '/', name), {path});
    }
  }
}

/// Writes 000-start.txt, and then 001-PASS.txt and so on.
auto passDumper(const std::string& folder, const std::vector<SourceRef>& inputs, Host& host) {
  try {
    host.makeFolder(folder);
  } catch (const FileError& error) {
    fail("cannot make the folder '", printable(folder), "': ", error.what());
  }
  return [&host, folder, inputs, count = 0](const Model& model, std::string_view pass) mutable {
    const std::string_view zeros = count < 10 ? "00" : count < 100 ? "0" : "";
    saveText(printText(model), cat(folder, '/', zeros, count++, '-', pass, ".txt"), host, inputs);
  };
}

/// Taking a large graph apart takes long, and the process is about to end.
Session& keptUntilExit(std::unique_ptr<Session> session) {
  static auto* const kept = new std::vector<std::unique_ptr<Session>>;
  return *kept->emplace_back(std::move(session));
}

void optimizeFile(Session& session, const Arguments& arguments, Host& host) {
  const std::string& output = arguments.operands.back();
  const std::optional<std::string> reportPath = arguments.value(kReportFlag);
  session.checkOutput(host.files(), output, arguments.options);
  const Strings read = pathsNamedBy(arguments.options, session.file().sources);
  if (reportPath) checkReportPath(*reportPath, read, arguments, host);

  Environment environment{
      .files = &host.files(), .runtimes = host.runtimes(), .timesRules = reportPath || arguments.has(kJsonFlag)};
  if (const auto folder = arguments.value(kDumpFlag)) {
    checkDumpFolder(*folder, read, host.files());
    environment.afterPass = passDumper(*folder, session.file().sources, host);
  }
  ProgressLine progress(host, arguments.has(kQuietFlag));
  for (Steps run = session.optimize(arguments.options, environment); run.step();) {
    progress.update("Optimizing", run.progress());
  }
  saveWithProgress(session, output, arguments.options, host, progress);
  if (!reportPath) return;
  const Report& report = session.report();
  const bool isPage = hasEnding(*reportPath, ".html");
  saveText(isPage ? toHtml(report, *session.file().model, fileName(session.name())) : toJson(report) + '\n',
           *reportPath, host);
}

void runOptimize(const Arguments& arguments, Host& host) {
  if (host.files().kind(arguments.operands[0]) == FileKind::Folder) return runOptimizeFolder(arguments, host);
  checkOptimizeArguments(arguments);
  optimizeAndReport(openSession(arguments.operands[0], host), arguments, host);
}

}  // namespace

void checkOptimizeArguments(const Arguments& arguments) {
  if (arguments.options.provenance && !hasEnding(arguments.value(kReportFlag).value_or(""), ".json") &&
      !arguments.has(kJsonFlag)) {
    failUsage("--provenance is part of the full report: add --report FILE.json or --json");
  }
  outputFormat(arguments.operands.back());
}

void optimizeAndReport(std::unique_ptr<Session> opened, const Arguments& arguments, Host& host) {
  Session& session = keptUntilExit(std::move(opened));
  const Report& report = session.report();
  const bool printsText = !arguments.has(kJsonFlag) && !arguments.has(kQuietFlag);
  try {
    optimizeFile(session, arguments, host);
  } catch (const Error&) {
    if (printsText && report.verification && report.verification->failure)
      host.print(verificationText(*report.verification));
    throw;
  }
  if (arguments.has(kJsonFlag)) host.print(toJson(report) + '\n');
  if (printsText) host.print(reportText(report));
  if (printsText && report.verification) host.print('\n' + verificationText(*report.verification));
}

const Command kOptimizeCommand{
    .name = "optimize",
    .summary = "Rewrite a model into a smaller one that computes the same",
    .operands = kOptimizeOperands,
    .flags = kOptimizeFlags,
    .examples =
        "model.onnx small.onnx\n"
        "model.onnx small.onnx --input-shape x:1,3,224,224 --verify\n"
        "model.onnx fast.onnx --target cpu\n"
        "model.onnx half.onnx --target webgpu --fp16\n"
        "exported/ optimized/\n"
        "inspect model.onnx",
    .run = runOptimize,
};

}  // namespace netlathe
