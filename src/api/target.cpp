#include "api/target.h"

#include <algorithm>

#include "analysis/inference.h"
#include "api/optimization.h"
#include "base/error.h"
#include "base/failure.h"
#include "base/json.h"
#include "base/units.h"
#include "ir/verifier.h"
#include "passes/interface.h"
#include "plan/csv.h"
#include "targets/placement.h"

namespace netlathe {
namespace {

constexpr uint64_t kLargestProfile = 1 << 20;

Json supportJson(const Support& support) {
  Json json;
  json["nodes"] = support.nodes;
  json["partitions"] = support.partitions;
  json["transposes"] = support.transposes;
  Json& fallbacks = json["fallbacks"] = Json::array();
  for (const Fallback& fallback : support.fallbacks) {
    Json& entry = fallbacks.emplace_back();
    entry["node"] = fallback.node;
    entry["operator"] = fallback.op;
    entry["reason"] = fallback.reason;
  }
  return json;
}

}  // namespace

Profile loadProfile(const std::string& target, const SourceOpener& open) {
  if (!open || target.starts_with('{') || target.find_first_of("./\\") == std::string::npos) return findProfile(target);
  const SourceRef file = open(target);
  try {
    if (file->size() > kLargestProfile) fail("it is too large to be a profile");
    Bytes text(static_cast<size_t>(file->size()));
    file->read(0, text);
    return parseProfile(decodedText(std::string(text.begin(), text.end())), target);
  } catch (const Error& error) {
    fail(printable(target), ": ", error.what());
  }
}

Strings targetHints(Model& model, const Profile& profile) {
  Strings hints;
  for (const Value* input : model.mainGraph()->inputs()) {
    if (!profile.staticShapes || input->type.staticShape()) continue;
    hints.push_back(cat("The target needs static shapes. --input-shape fixes that of ", quote(input->name), '.'));
    break;
  }
  if (!profile.operators) return hints;
  inferModel(model);
  const std::vector<Obstacle> obstacles = placeNodes(model, profile);
  if (const size_t count = obstacles.size() - static_cast<size_t>(std::ranges::count(obstacles, Obstacle()));
      count > 0) {
    hints.push_back(cat("The target leaves ", formatCount(count), count == 1 ? " node" : " nodes",
                        " to the CPU. netlathe inspect --target says why."));
  }
  return hints;
}

TargetFit fitToTarget(Model& model, const std::string& name, const Options& options, const SourceOpener& open) {
  TargetFit fit{.profile = loadProfile(options.target, open)};
  namingFile(name, [&] {
    verify(model);
    for (const Assignment& shape : options.inputShapes) setInputShape(model, shape.name, sizesOf(shape));
    fit.before = findSupport(model, fit.profile);
  });
  Optimization(model, name, options, open).finish();
  fit.after = findSupport(model, fit.profile);
  return fit;
}

std::string toJson(const Support& support) { return dumpJson(supportJson(support)); }

std::string toJson(const TargetFit& fit) {
  Json json;
  json["target"] = fit.profile.name;
  json["before"] = supportJson(fit.before);
  json["after"] = supportJson(fit.after);
  return dumpJson(json, 2);
}

std::string describeTargets() {
  Json json;
  for (const BuiltInProfile& profile : builtInProfiles()) json[std::string(profile.name)] = Json::parse(profile.json);
  return dumpJson(json, 2);
}

}  // namespace netlathe
