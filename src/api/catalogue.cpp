#include "api/catalogue.h"

#include <algorithm>

#include "api/pipeline.h"
#include "base/json.h"
#include "passes/optimizer.h"

namespace netlathe {
namespace {

Json passJson(const Pass& pass) {
  Json json;
  json["name"] = pass.name;
  json["summary"] = pass.summary;
  json["dialect"] = pass.dialect;
  Json& rules = json["rules"] = Json::array();
  for (const Rule& rule : pass.rules) {
    Json& entry = rules.emplace_back();
    entry["name"] = rule.name;
    entry["exactness"] = exactnessLabel(rule.exactness);
    entry["identity"] = rule.identity;
    entry["onRequest"] = rule.onRequest;
  }
  return json;
}

}  // namespace

std::string_view exactnessLabel(Exactness exactness) { return exactness == Exactness::Exact ? "exact" : "rounding"; }

Strings passNamesOf(const Pipeline& pipeline) {
  Strings names;
  for (const auto& stage : pipeline.stages) {
    for (const Pass* pass : stage) {
      if (std::find(names.begin(), names.end(), pass->name) == names.end()) names.emplace_back(pass->name);
    }
  }
  return names;
}

std::string describePasses() {
  Json json;
  for (const Transform& transform : allTransforms()) {
    Json& entry = json["transforms"].emplace_back();
    entry["name"] = transform.name;
    entry["summary"] = transform.summary;
  }
  for (const Pipeline& pipeline : passCatalogue().pipelines) {
    Json& entry = json["pipelines"].emplace_back();
    entry["name"] = pipeline.name;
    entry["summary"] = pipeline.summary;
    entry["passes"] = passNamesOf(pipeline);
  }
  for (const Pass* pass : passCatalogue().passes) json["passes"].push_back(passJson(*pass));
  return dumpJson(json, 2);
}

}  // namespace netlathe
