#include "api/catalogue.h"
#include "api/pipeline.h"
#include "cli/command.h"
#include "cli/table.h"
#include "passes/optimizer.h"

namespace netlathe {
namespace {

constexpr Flag kPassesFlags[] = {kJsonFlag};

std::string passText(const Pass& pass) {
  Table rules("lll");
  for (const Rule& rule : pass.rules) {
    rules.addRow({cat("  ", rule.name), cat(exactnessLabel(rule.exactness), rule.onRequest ? ", on request" : ""),
                  std::string(rule.identity)});
  }
  return cat(pass.name, ": ", pass.summary, pass.dialect.empty() ? "" : cat(" (", pass.dialect, " only)"), '\n',
             rules.toString());
}

void runPasses(const Arguments& arguments, Host& host) {
  if (arguments.has(kJsonFlag)) return host.print(describePasses() + '\n');
  Table transforms("ll");
  for (const Transform& transform : allTransforms()) transforms.addRow({cat(transform.name), cat(transform.summary)});
  std::string text = cat("Transforms, in their order\n\n", transforms.toString(), "\nPipelines of passes\n\n");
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
