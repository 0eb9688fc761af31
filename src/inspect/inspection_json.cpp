#include <algorithm>

#include "analysis/labels.h"
#include "base/error.h"
#include "base/json.h"
#include "inspect/inspection.h"
#include "options/options.h"

namespace netlathe {
namespace {

/// A number, an expression, or null.
Json amountJson(Dim amount) {
  if (amount.isUnknown()) return nullptr;
  return amount.isNumber() ? Json(amount.number()) : Json(amount.toString());
}

void addCostTotals(Json& json, const CostTotal& multiplyAdds, const CostTotal& trafficBytes) {
  json["multiplyAdds"]["total"] = amountJson(multiplyAdds.known);
  json["multiplyAdds"]["uncountedNodes"] = multiplyAdds.uncountedNodes;
  json["trafficBytes"]["total"] = amountJson(trafficBytes.known);
  json["trafficBytes"]["uncountedNodes"] = trafficBytes.uncountedNodes;
}

Json portsJson(const std::vector<PortDescription>& ports, bool areInputs) {
  Json list = Json::array();
  for (const PortDescription& port : ports) {
    Json& entry = list.emplace_back();
    entry["name"] = port.name;
    entry["type"] = port.type;
    if (!areInputs) continue;
    entry["hasDefault"] = port.hasDefault;
    entry["sizesDecideShapes"] = port.sizesDecide;
    entry["valuesDecideShapes"] = port.valuesDecide;
  }
  return list;
}

void addStatistics(Json& json, const Statistics& statistics) {
  addCostTotals(json, statistics.multiplyAdds, statistics.trafficBytes);
  Json& operators = json["operators"] = Json::array();
  for (const OperatorStatistics& op : statistics.operators) {
    Json& entry = operators.emplace_back();
    entry["name"] = op.name;
    entry["nodes"] = op.nodes;
    entry["parameters"] = op.parameters;
    entry["weightBytes"] = op.weightBytes;
    addCostTotals(entry, op.multiplyAdds, op.trafficBytes);
  }
  Json& pairs = json["pairs"] = Json::array();
  for (const OperatorPair& pair : statistics.pairs) {
    Json& entry = pairs.emplace_back();
    entry["producer"] = pair.producer;
    entry["user"] = pair.user;
    entry["count"] = pair.count;
  }
}

Json conflictsJson(const std::vector<TypeConflict>& conflicts) {
  Json list = Json::array();
  for (const TypeConflict& conflict : conflicts) {
    Json& entry = list.emplace_back();
    entry["name"] = conflict.name;
    entry["types"] = Strings{typeLabel(conflict.first), typeLabel(conflict.second)};
  }
  return list;
}

Json adjacencyJson(const std::vector<Neighbours>& adjacency) {
  Json list = Json::array();
  for (const Neighbours& neighbours : adjacency) {
    Json& entry = list.emplace_back();
    entry["node"] = neighbours.node;
    entry["predecessors"] = neighbours.predecessors;
    entry["successors"] = neighbours.successors;
  }
  return list;
}

Json stepsJson(const std::vector<StepDescription>& steps) {
  Json list = Json::array();
  for (const StepDescription& step : steps) {
    Json& entry = list.emplace_back();
    entry["node"] = step.node;
    entry["operator"] = step.op;
    entry["reads"] = step.reads;
    entry["creates"] = portsJson(step.creates, false);
    entry["frees"] = step.frees;
    entry["multiplyAdds"] = amountJson(step.cost.multiplyAdds);
    entry["trafficBytes"] = amountJson(step.cost.trafficBytes);
  }
  return list;
}

void addHeader(Json& json, const Header& header) {
  json["irVersion"] = header.irVersion;
  Json& opsets = json["opsets"] = Json::object();
  for (const Opset& opset : header.opsets) opsets[opset.domain.empty() ? "ai.onnx" : opset.domain] = opset.version;
  json["producer"] = trimmed(cat(header.producerName, ' ', header.producerVersion));
  std::map<std::string, std::string> metadata;
  for (const MetadataEntry& entry : header.metadata) metadata[entry.key] = entry.value;
  json["metadata"] = objectJson(metadata);
}

}  // namespace

std::string toJson(const Inspection& inspection) {
  Json json;
  json["fault"] = inspection.fault ? Json(*inspection.fault) : Json();
  addHeader(json, inspection.header);
  json["inputs"] = portsJson(inspection.inputs, true);
  json["outputs"] = portsJson(inspection.outputs, false);
  json["nodes"] = inspection.summary.nodes;
  json["parameters"] = inspection.summary.parameters;
  json["weightBytes"] = inspection.summary.weightBytes;
  if (inspection.summary.fileBytes) json["fileBytes"] = *inspection.summary.fileBytes;
  addStatistics(json, inspection.statistics);
  json["cycles"] = inspection.cycles;
  json["conflicts"] = conflictsJson(inspection.conflicts);
  json["isolated"] = inspection.isolated;
  json["componentCount"] = inspection.componentCount;
  json["hasUniqueOrder"] = inspection.hasUniqueOrder;
  json["constantValueCount"] = inspection.constantValueCount;
  if (inspection.components) json["components"] = *inspection.components;
  if (inspection.adjacency) json["adjacency"] = adjacencyJson(*inspection.adjacency);
  if (inspection.constantValues) json["constantValues"] = *inspection.constantValues;
  if (inspection.caching) {
    json["cacheable"]["values"] = inspection.caching->values;
    json["cacheable"]["toKeep"] = inspection.caching->toKeep;
  }
  if (inspection.relation) json["relation"] = inspection.relation->answer;
  if (inspection.steps) json["steps"] = stepsJson(*inspection.steps);
  return dumpJson(json, 2);
}

}  // namespace netlathe
