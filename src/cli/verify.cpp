#include "cli/verify.h"

#include <cmath>
#include <cstdio>

#include "api/verifying.h"
#include "cli/command.h"
#include "cli/table.h"

namespace netlathe {
namespace {

constexpr Flag kVerifyFlags[] = {kJsonFlag};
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
  const Options& options = arguments.options;
  const auto load = [&](size_t operand, const Options& applied) {
    return originalToVerify(loadModel(host.files(), arguments.operands[operand]), true, applied,
                            {.files = &host.files()});
  };
  const auto original = load(0, {.provider = options.provider});
  const Verification verification = verifyModels(*original, *load(1, options), verifyOptionsOf(options), host.files());
  host.print(arguments.has(kJsonFlag) ? toJson(verification) + '\n' : verificationText(verification));
  if (verification.failure) fail(*verification.failure);
}

}  // namespace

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
