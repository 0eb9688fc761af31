#include "cli/verify.h"

#include <algorithm>
#include <cmath>
#include <cstdio>

#include "api/verifying.h"
#include "base/sort.h"
#include "cli/command.h"
#include "cli/files.h"
#include "cli/progress.h"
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

std::string runsText(const std::vector<RunCheck>& runs) {
  Table table("lll");
  table.addRow({"Run", "Verdict", "Inputs"});
  table.addRule();
  for (const RunCheck& run : runs) {
    table.addRow({run.signature.empty() ? run.purpose : cat(run.signature, ": ", run.purpose),
                  std::string(verdictLabel(run.verdict())), run.inputs});
  }
  return table.toString() + '\n';
}

std::string outputsText(std::vector<OutputCheck> outputs) {
  constexpr size_t kMostRows = 12;
  Table table("lrrrrrl");
  table.addRow({"Output", "Largest error", "Cosine", "SNR", "Same top", "Own SNR", "Verdict"});
  table.addRule();
  if (outputs.size() > kMostRows) sortStably(outputs, std::greater<>(), &OutputCheck::verdict);
  for (const auto& [name, deviation, noise, verdict] : std::span(outputs).first(std::min(outputs.size(), kMostRows))) {
    const double agreement = 100 * static_cast<double>(deviation.sameChoices) / static_cast<double>(deviation.choices);
    table.addRow({name, withDigits(deviation.largestError, 2), withDigits(deviation.cosine, 7), decibels(deviation),
                  deviation.choices > 0 ? withDigits(agreement, 4) + '%' : "-", decibels(noise),
                  std::string(verdictLabel(verdict))});
  }
  const size_t left = outputs.size() - std::min(outputs.size(), kMostRows);
  return cat(table.toString(), left > 0 ? cat("and ", left, " more, which --json lists\n") : "", '\n');
}

std::string latencyText(const Latency& latency) {
  const auto milliseconds = [](double seconds) { return withDigits(seconds * 1e3, seconds < 1 ? 3 : 6); };
  const auto spread = [&](const Timing& timing) {
    return cat(milliseconds(timing.runSeconds), " ms (", milliseconds(timing.lowSeconds), " to ",
               milliseconds(timing.highSeconds), ')');
  };
  Table table("lrrl");
  table.addRow({"", "Before", "After", ""});
  table.addRule();
  table.addRow({"Load time", milliseconds(latency.original.loadSeconds) + " ms",
                milliseconds(latency.changed.loadSeconds) + " ms", ""});
  table.addRow({"Latency", spread(latency.original), spread(latency.changed), std::string(latency.change)});
  return table.toString() + '\n';
}

void runVerify(const Arguments& arguments, Host& host) {
  const std::unique_ptr<Session> original = openSession(arguments.operands[0], host);
  const std::unique_ptr<Session> changed = openSession(arguments.operands[1], host);
  const Environment environment{.files = &host.files(), .runtimes = host.runtimes()};
  Verification verification;
  {
    ProgressLine progress(host, false);
    for (Steps run = verifySessions(*original, *changed, arguments.options, environment, verification); run.step();) {
      progress.update("Verifying", run.progress());
    }
  }
  host.print(arguments.has(kJsonFlag) ? toJson(verification) + '\n' : verificationText(verification));
  if (verification.failure) fail(*verification.failure);
}

}  // namespace

std::string verificationText(const Verification& verification) {
  std::string text;
  if (!verification.runs.empty()) text = runsText(verification.runs) + outputsText(verification.outputs());
  if (verification.latency) text += latencyText(*verification.latency);
  for (const std::string& note : verification.notes) text += cat(note, '\n');
  return verification.failure ? text : cat(text, verification.message(), '\n');
}

const Command kVerifyCommand{
    .name = "verify",
    .summary = "Run two models in ONNX Runtime or LiteRT, and compare their outputs and speed",
    .operands = kVerifyOperands,
    .flags = kVerifyFlags,
    .run = runVerify,
};

}  // namespace netlathe
