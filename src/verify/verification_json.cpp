#include "base/json.h"
#include "verify/verification.h"

namespace netlathe {
namespace {

Json deviationJson(const Deviation& deviation) {
  Json json;
  json["largestError"] = deviation.largestError;
  json["relativeError"] = deviation.relativeError;
  json["cosine"] = deviation.cosine;
  json["signalToNoise"] = deviation.signalToNoise;
  return json;
}

Json timingJson(const Timing& timing) {
  Json json;
  json["loadSeconds"] = timing.loadSeconds;
  json["runSeconds"] = timing.runSeconds;
  return json;
}

}  // namespace

std::string toJson(const Verification& verification) {
  Json json;
  json["passed"] = !verification.failure;
  if (verification.failure) json["failure"] = *verification.failure;
  json["runtimeName"] = verification.runtimeName;
  json["runtime"] = verification.runtime;
  json["provider"] = verification.provider;
  json["tolerance"] = verification.tolerance;
  json["notes"] = verification.notes;
  json["runs"] = Json::array();
  for (const RunCheck& run : verification.runs) {
    Json& entry = json["runs"].emplace_back();
    if (!run.signature.empty()) entry["signature"] = run.signature;
    entry["inputs"] = run.inputs;
    for (const OutputCheck& check : run.outputs) {
      Json& output = entry["outputs"].emplace_back(deviationJson(check.deviation));
      output["name"] = check.name;
      output["verdict"] = verdictLabel(check.verdict);
      output["noise"] = deviationJson(check.noise);
    }
  }
  if (!verification.runs.empty()) {
    json["original"] = timingJson(verification.original);
    json["changed"] = timingJson(verification.changed);
  }
  return dumpJson(json, 2);
}

}  // namespace netlathe
