#include "analysis/summary_json.h"

namespace netlathe {

Json summaryJson(const Summary& summary) {
  Json json;
  json["nodes"] = summary.nodes;
  json["initializers"] = summary.initializers;
  json["parameters"] = summary.parameters;
  json["weightBytes"] = summary.weightBytes;
  if (summary.fileBytes) json["fileBytes"] = *summary.fileBytes;
  json["operators"] = objectJson(summary.operators);
  return json;
}

std::string toJson(const Summary& summary) { return dumpJson(summaryJson(summary), 2); }

}  // namespace netlathe
