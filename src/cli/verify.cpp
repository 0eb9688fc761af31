#include "cli/verify.h"

#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <utility>

#include "api/optimization.h"
#include "base/failure.h"
#include "cli/table.h"
#include "ir/verifier.h"
#include "passes/interface.h"

namespace netlathe {
namespace {

constexpr Flag kVerifyInputsFlag{"inputs-from", "FILES", "Run on these .npz or .npy files, and not on made-up inputs"};
constexpr Flag kVerifyShapeFlag{"input-shape", "NAME:SIZES", "Fix the sizes of an input, as in x:1,3,224,224"};
constexpr Flag kVerifyFlags[] = {kVerifyInputsFlag, kVerifyShapeFlag, kProviderFlag, kToleranceFlag, kJsonFlag};
constexpr Operand kVerifyOperands[] = {{"A", "The original model"}, {"B", "The model that should compute the same"}};

std::string withDigits(double number, int digits) {
  char text[32];
  std::snprintf(text, sizeof text, "%.*g", digits, number);
  return text;
}

std::string decibels(const Deviation& deviation) {
  return std::isfinite(deviation.signalToNoise) ? withDigits(deviation.signalToNoise, 3) + " dB" : "-";
}

std::string runText(const RunCheck& run) {
  Table table("lrrrrrl");
  table.addRow({"Output", "Largest error", "Cosine", "SNR", "Own noise", "Own SNR", "Verdict"});
  table.addRule();
  for (const auto& [name, deviation, noise, verdict] : run.outputs) {
    table.addRow({name, withDigits(deviation.largestError, 2), withDigits(deviation.cosine, 7), decibels(deviation),
                  withDigits(noise.largestError, 2), decibels(noise), std::string(verdictLabel(verdict))});
  }
  const std::string start = run.signature.empty() ? "On " : cat("The signature ", quote(run.signature), " on ");
  return cat(start, printable(run.inputs), '\n', table.toString(), '\n');
}

std::string timingText(const Timing& original, const Timing& changed) {
  const auto milliseconds = [](double seconds) { return withDigits(std::round(seconds * 1e5) / 100, 7) + " ms"; };
  Table table("lrr");
  table.addRow({"", "Before", "After"});
  table.addRule();
  table.addRow({"Load time", milliseconds(original.loadSeconds), milliseconds(changed.loadSeconds)});
  table.addRow({"Latency", milliseconds(original.runSeconds), milliseconds(changed.runSeconds)});
  return table.toString() + '\n';
}

void runVerify(const Arguments& arguments, Host& host) {
  Options shapes;
  for (const std::string& word : arguments.values(kVerifyShapeFlag)) {
    for (const Assignment& shape : parseAssignments(word)) shapes.inputShapes.push_back(shape);
  }
  const VerifyOptions options =
      verifyOptionsOf(arguments, splitAt(join(arguments.values(kVerifyInputsFlag), ","), ","));
  const RunnableModel original = loadRunnable(arguments.operands[0], {}, host);
  const Verification verification =
      verifyModels(original, loadRunnable(arguments.operands[1], shapes, host), options, host.files());
  host.print(arguments.has(kJsonFlag) ? toJson(verification) + '\n' : verificationText(verification));
  if (verification.failure) fail(*verification.failure);
}

}  // namespace

VerifyOptions verifyOptionsOf(const Arguments& arguments, Strings inputsFrom) {
  VerifyOptions options{.provider = arguments.value(kProviderFlag).value_or("cpu"),
                        .inputsFrom = std::move(inputsFrom)};
  if (const auto word = arguments.value(kToleranceFlag)) {
    char* end = nullptr;
    const double number = std::strtod(word->c_str(), &end);
    if (word->empty() || *end != '\0' || !std::isfinite(number) || number < 0) {
      failUsage("--tolerance: ", quote(*word), " is not a number of 0 or more");
    }
    options.tolerance = number;
  }
  return options;
}

RunnableModel loadRunnable(const std::string& path, const Options& options, Host& host) {
  const ModelFile file = loadModel(host.files(), path);
  const bool isCut = !options.inputs.empty() || !options.outputs.empty() || !options.inputValues.empty();
  if (isCut) {
    // Without a single rewrite, this only changes the interface and makes the model fit to be written.
    Options cut{.inputs = options.inputs,
                .outputs = options.outputs,
                .inputShapes = options.inputShapes,
                .inputValues = options.inputValues};
    cut.stopAfter = 0;
    Optimization(*file.model, path, cut, {}).finish();
  } else {
    // Sizes only steer the inputs that are made up, so the file itself can run.
    namingFile(path, [&] {
      verify(*file.model);
      for (const Assignment& shape : options.inputShapes) setInputShape(*file.model, shape.name, sizesOf(shape));
    });
  }
  return {*file.model, path, !isCut && file.format == file.model->dialect().name(), host.files()};
}

std::string verificationText(const Verification& verification) {
  std::string text;
  for (const RunCheck& run : verification.runs) text += runText(run);
  if (!verification.runs.empty()) text += timingText(verification.original, verification.changed);
  for (const std::string& note : verification.notes) text += cat(note, '\n');
  if (verification.failure) return text;
  return cat(text, "Passed in ", verification.runtimeName, ' ', printable(verification.runtime), " with ",
             printable(verification.provider), ", at a tolerance of ", withDigits(verification.tolerance, 3), ".\n");
}

const Command kVerifyCommand{
    .name = "verify",
    .summary = "Run two models in ONNX Runtime or LiteRT, and compare their outputs and speed",
    .operands = kVerifyOperands,
    .flags = kVerifyFlags,
    .run = runVerify,
};

}  // namespace netlathe
