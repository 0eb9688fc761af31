#include "cli/targets.h"

#include "api/target.h"
#include "cli/table.h"
#include "files/model_file.h"

namespace netlathe {
namespace {

constexpr Flag kTargetsFlags[] = {kJsonFlag};

void runTargets(const Arguments& arguments, Host& host) {
  if (arguments.has(kJsonFlag)) return host.print(describeTargets() + '\n');
  Table table("llrll");
  table.addRow({"Target", "For", "Operators", "Source", "Version"});
  table.addRule();
  for (const BuiltInProfile& entry : builtInProfiles()) {
    const Profile profile = findProfile(entry.name);
    table.addRow({profile.name, profile.summary, profile.operators ? formatCount(profile.operators->size()) : "all",
                  profile.source, profile.version});
  }
  host.print(table.toString());
}

std::string fallbackText(std::string_view when, const Support& support) {
  if (support.fallbacks.empty()) return {};
  Table table("lll");
  for (const Fallback& fallback : support.fallbacks) table.addRow({fallback.node, fallback.op, fallback.reason});
  return cat("Left to the CPU ", when, " optimizing\n", table.toString(), '\n');
}

}  // namespace

std::string inspectForTarget(const std::string& path, const Options& options, bool asJson, Host& host) {
  const ModelFile file = loadModel(host.files(), path);
  const auto open = [&host](const std::string& profile) { return openFile(host.files(), profile); };
  const TargetFit fit = fitToTarget(*file.model, path, options, open);
  if (asJson) return toJson(fit) + '\n';
  Table table("lrr");
  table.addRow({fit.profile.name, "Before", "After"});
  table.addRule();
  table.addRow({"Nodes", formatCount(fit.before.nodes), formatCount(fit.after.nodes)});
  table.addRow({"Left to the CPU", formatCount(fit.before.fallbacks.size()), formatCount(fit.after.fallbacks.size())});
  table.addRow({"Partitions", formatCount(fit.before.partitions), formatCount(fit.after.partitions)});
  table.addRow({"Transposes", formatCount(fit.before.transposes), formatCount(fit.after.transposes)});
  return cat(fallbackText("before", fit.before), fallbackText("after", fit.after), table.toString());
}

const Command kTargetsCommand{
    .name = "targets",
    .summary = "List the profiles that --target takes",
    .flags = kTargetsFlags,
    .run = runTargets,
};

}  // namespace netlathe
