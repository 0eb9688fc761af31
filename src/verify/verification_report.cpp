// A verification as every front end shows it.

#include <algorithm>
#include <array>
#include <map>

#include "base/json.h"
#include "base/text.h"
#include "verify/verification.h"

namespace netlathe {
namespace {

void takeWorst(Deviation& worst, const Deviation& other) {
  worst.largestError = std::max(worst.largestError, other.largestError);
  worst.relativeError = std::max(worst.relativeError, other.relativeError);
  worst.cosine = std::min(worst.cosine, other.cosine);
  worst.signalToNoise = std::min(worst.signalToNoise, other.signalToNoise);
  worst.choices += other.choices;
  worst.sameChoices += other.sameChoices;
}

Json deviationJson(const Deviation& deviation) {
  Json json;
  json["largestError"] = deviation.largestError;
  json["relativeError"] = deviation.relativeError;
  json["cosine"] = deviation.cosine;
  json["signalToNoise"] = deviation.signalToNoise;
  if (deviation.choices > 0) {
    json["topAgreement"] = static_cast<double>(deviation.sameChoices) / static_cast<double>(deviation.choices);
  }
  return json;
}

Json outputsJson(const std::vector<OutputCheck>& checks) {
  Json list = Json::array();
  for (const OutputCheck& check : checks) {
    Json& output = list.emplace_back(deviationJson(check.deviation));
    output["name"] = check.name;
    output["verdict"] = verdictLabel(check.verdict);
    output["noise"] = deviationJson(check.noise);
  }
  return list;
}

Json timingJson(const Timing& timing) {
  Json json;
  json["loadSeconds"] = timing.loadSeconds;
  json["runSeconds"] = timing.runSeconds;
  json["lowSeconds"] = timing.lowSeconds;
  json["highSeconds"] = timing.highSeconds;
  return json;
}

}  // namespace

std::string_view verdictLabel(Verdict verdict) {
  constexpr std::array kLabels{"identical", "close", "within noise", "approximate", "unstable", "differs"};
  return kLabels[static_cast<size_t>(verdict)];
}

std::string_view conclusionLabel(Conclusion conclusion) {
  constexpr std::array kLabels{"passed", "differs", "fails", "not checked"};
  return kLabels[static_cast<size_t>(conclusion)];
}

Verdict RunCheck::verdict() const {
  Verdict worst = Verdict::Identical;
  for (const OutputCheck& check : outputs) worst = std::max(worst, check.verdict);
  return worst;
}

std::vector<OutputCheck> Verification::outputs() const {
  std::vector<OutputCheck> worst;
  std::map<std::string, size_t> places;
  for (const RunCheck& run : runs) {
    for (const OutputCheck& check : run.outputs) {
      const std::string name = run.signature.empty() ? check.name : cat(run.signature, '/', check.name);
      const auto [place, isNew] = places.try_emplace(name, worst.size());
      if (isNew) worst.push_back({.name = name, .verdict = Verdict::Identical});
      OutputCheck& sum = worst[place->second];
      takeWorst(sum.deviation, check.deviation);
      takeWorst(sum.noise, check.noise);
      sum.verdict = std::max(sum.verdict, check.verdict);
    }
  }
  return worst;
}

std::string Verification::message() const {
  if (failure) return *failure;
  return cat("Passed in ", runtimeName, ' ', printable(runtime), " with ", printable(provider), ", ",
             minSnr ? cat("as a lossy change with a signal to noise of ", *minSnr, " dB or more")
                    : cat("at a tolerance of ", tolerance),
             '.');
}

std::string toJson(const Verification& verification) {
  Json json;
  json["passed"] = !verification.failure;
  json["verdict"] = conclusionLabel(verification.conclusion);
  json["message"] = verification.message();
  if (verification.failure) json["failure"] = *verification.failure;
  json["runtimeName"] = verification.runtimeName;
  json["runtime"] = verification.runtime;
  json["provider"] = verification.provider;
  json["tolerance"] = verification.tolerance;
  if (verification.minSnr) json["minSnr"] = *verification.minSnr;
  json["notes"] = verification.notes;
  json["outputs"] = outputsJson(verification.outputs());
  json["runs"] = Json::array();
  for (const RunCheck& run : verification.runs) {
    Json& entry = json["runs"].emplace_back();
    if (!run.signature.empty()) entry["signature"] = run.signature;
    entry["inputs"] = run.inputs;
    entry["purpose"] = run.purpose;
    entry["verdict"] = verdictLabel(run.verdict());
    entry["outputs"] = outputsJson(run.outputs);
  }
  if (verification.latency) {
    json["original"] = timingJson(verification.latency->original);
    json["changed"] = timingJson(verification.latency->changed);
    json["latency"] = verification.latency->change;
  }
  return dumpJson(json, 2);
}

}  // namespace netlathe
