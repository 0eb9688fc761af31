#include "cli/command.h"
#include "cli/table.h"
#include "inspect/catalogue.h"
#include "passes/optimizer.h"

namespace netlathe {
namespace {

constexpr Flag kPassesFlags[] = {kJsonFlag};

std::string passText(const Pass& pass) {
  Strings notes;
  if (!pass.dialect.empty()) notes.push_back(cat(pass.dialect, " only"));
  if (pass.needsStaticShapes) notes.emplace_back("needs static shapes");
  if (!pass.changesGraph) notes.emplace_back("leaves the graph as it is");
  Table rules("lll");
  for (const Rule& rule : pass.rules) {
    rules.addRow({cat("  ", rule.name), cat(exactnessLabel(rule.exactness), rule.onRequest ? ", on request" : ""),
                  std::string(rule.identity)});
  }
  return cat(pass.name, ": ", pass.summary, notes.empty() ? "" : cat(" (", join(notes), ')'), '\n', rules.toString());
}

void runPasses(const Arguments& arguments, Host& host) {
  if (arguments.has(kJsonFlag)) return host.print(describePasses() + '\n');
  std::string text = "Pipelines\n\n";
  for (const Pipeline& pipeline : passCatalogue().pipelines) {
    text += cat(pipeline.name, ": ", pipeline.summary, "\n  ", join(passNamesOf(pipeline)), '\n');
  }
  text += "\nPasses and their rules\n";
  for (const Pass* pass : passCatalogue().passes) text += cat('\n', passText(*pass));
  host.print(text);
}

}  // namespace

const Command kPassesCommand{
    .name = "passes",
    .summary = "List the pipelines, passes and rules that --passes and --skip take",
    .flags = kPassesFlags,
    .run = runPasses,
};

}  // namespace netlathe
