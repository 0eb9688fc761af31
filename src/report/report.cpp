#include "report/report.h"

#include <cmath>

#include "analysis/summary_json.h"
#include "base/json.h"
#include "verify/verification.h"

namespace netlathe {
namespace {

double toMicrosecond(double seconds) { return std::round(seconds * 1e6) / 1e6; }

Json nodeLabelJson(const NodeLabel& label) {
  Json json;
  json["name"] = label.name;
  json["operator"] = label.op;
  json["outputs"] = label.outputs;
  return json;
}

Json provenanceJson(const std::vector<Origin>& origins) {
  Json list = Json::array();
  for (const Origin& origin : origins) {
    Json& entry = list.emplace_back(nodeLabelJson(origin.node));
    entry["rule"] = origin.rule;
    Json& from = entry["from"] = Json::array();
    for (const NodeLabel& original : origin.from) from.push_back(nodeLabelJson(original));
  }
  return list;
}

Json quantizationJson(const QuantizationRecord& record) {
  Json json;
  json["mode"] = record.mode;
  json["samples"] = record.samples;
  if (record.error) json["error"] = *record.error;
  uint64_t bytesBefore = 0;
  uint64_t bytesAfter = 0;
  Json layers = Json::array();
  for (const QuantizedLayer& layer : record.layers) {
    Json& entry = layers.emplace_back();
    entry["name"] = layer.name;
    entry["operator"] = layer.op;
    entry["scheme"] = layer.scheme;
    entry["bytesBefore"] = layer.bytesBefore;
    entry["bytesAfter"] = layer.bytesAfter;
    entry["errorShare"] = layer.errorShare;
    bytesBefore += layer.bytesBefore;
    bytesAfter += layer.bytesAfter;
  }
  json["bytesBefore"] = bytesBefore;
  json["bytesAfter"] = bytesAfter;
  json["layers"] = std::move(layers);
  return json;
}

}  // namespace

std::string toJson(const Report& report) {
  Json json;
  json["before"] = summaryJson(report.before);
  json["after"] = summaryJson(report.after);
  json["inputs"] = Json::array();
  json["outputs"] = Json::array();
  for (const Port& port : report.ports) {
    Json& entry = json[port.isOutput ? "outputs" : "inputs"].emplace_back();
    entry["name"] = port.name;
    if (!port.before.empty()) entry["before"] = port.before;
    if (!port.after.empty()) entry["after"] = port.after;
  }
  json["seconds"] = toMicrosecond(report.seconds);
  Json& passes = json["passes"] = Json::array();
  for (const PassRecord& pass : report.passes) {
    Json& entry = passes.emplace_back();
    entry["name"] = pass.name;
    entry["seconds"] = toMicrosecond(pass.seconds);
    entry["rewrites"] = pass.rewrites;
  }
  json["rules"] = objectJson(report.rules);
  if (report.checks) {
    json["checks"]["checked"] = report.checks->checked;
    json["checks"]["unchecked"] = objectJson(report.checks->uncheckedByReason);
  }
  if (report.provenance) json["provenance"] = provenanceJson(*report.provenance);
  if (const auto& record = report.halfPrecision) {
    Json& half = json["halfPrecision"];
    half["nodes"] = record->nodes;
    half["constants"] = record->constants;
    half["casts"] = record->casts;
    half["kept"] = objectJson(record->keptByReason);
  }
  if (report.quantization) json["quantization"] = quantizationJson(*report.quantization);
  if (report.verification) json["verification"] = Json::parse(toJson(*report.verification));
  json["hints"] = report.hints;
  return dumpJson(json, 2);
}

}  // namespace netlathe
