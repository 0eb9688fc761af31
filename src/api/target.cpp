#include "api/target.h"

#include "base/json.h"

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

Profile loadProfile(const std::string& target, const Environment& environment) {
  // The dots of a release, as in cpu@1.23, make no file name.
  const size_t stem = target.find_last_not_of("0123456789.");
  const size_t nameEnd = stem != std::string::npos && target[stem] == '@' ? stem : std::string::npos;
  if (target.starts_with('{') || target.find_first_of("./\\") >= nameEnd) return findProfile(target);
  const SourceRef file = environment.open(target);
  try {
    if (file->size() > kLargestProfile) fail("it is too large to be a profile");
    Bytes text(static_cast<size_t>(file->size()));
    file->read(0, text);
    return parseProfile(std::string(text.begin(), text.end()), target);
  } catch (const Error& error) {
    fail(printable(target), ": ", error.what());
  }
}

TargetFit fitToTarget(Session& session, const Options& options, const Environment& environment) {
  TargetFit fit{.profile = loadProfile(options.target, environment)};
  fit.before = session.support(fit.profile, options);
  session.optimize(options, environment).finish();
  fit.after = session.support(fit.profile);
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
