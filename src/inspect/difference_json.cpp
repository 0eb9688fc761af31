#include <array>
#include <string_view>

#include "analysis/summary_json.h"
#include "base/json.h"
#include "inspect/difference.h"

namespace netlathe {
namespace {

Json changesJson(const Changes& changes) {
  constexpr std::array<std::string_view, 3> kKinds = {"removed", "added", "changed"};
  Json list = Json::array();
  for (const Change& change : changes) {
    Json& entry = list.emplace_back();
    entry["change"] = kKinds[static_cast<size_t>(change.kind)];
    entry["name"] = change.name;
    entry["type"] = change.type;
    entry["detail"] = change.detail;
  }
  return list;
}

}  // namespace

std::string toJson(const Difference& difference) {
  Json json;
  json["equal"] = difference.isEqual();
  json["renamed"] = difference.renamed;
  json["before"] = summaryJson(difference.before);
  json["after"] = summaryJson(difference.after);
  json["interface"] = changesJson(difference.interface);
  json["nodes"] = changesJson(difference.nodes);
  json["weights"] = changesJson(difference.weights);
  return dumpJson(json, 2);
}

}  // namespace netlathe
