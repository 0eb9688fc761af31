#include "cli/targets.h"

#include <map>
#include <utility>

#include "cli/command.h"
#include "cli/table.h"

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
  std::map<std::pair<std::string, std::string>, Strings> groups;
  for (const Fallback& fallback : support.fallbacks) groups[{fallback.op, fallback.reason}].push_back(fallback.node);
  Table table("lrll");
  for (const auto& [kind, nodes] : groups) {
    table.addRow({kind.first, formatCount(nodes.size()), kind.second, cat(nodes[0], nodes.size() > 1 ? ", ..." : "")});
  }
  return cat("Left to the CPU ", when, " optimizing\n", table.toString(), '\n');
}

}  // namespace

std::string targetFitText(const TargetFit& fit) {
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
