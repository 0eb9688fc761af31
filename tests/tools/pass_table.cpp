// Prints docs/passes.md from the catalogue of passes.

#include <cstdio>
#include <string>

#include "base/text.h"
#include "inspect/catalogue.h"
#include "passes/optimizer.h"

namespace {

using netlathe::cat;

constexpr const char* kIntroduction = R"(# Passes and rules

`--passes` and `--skip` take the name of a pipeline, a pass or a single rule. `netlathe passes` lists the same.

| Exactness | Meaning |
| --- | --- |
| exact | Every bit of every result stays, apart from the sign of a zero and the payload of a NaN. `--exact` keeps only these |
| rounding | Equal in real arithmetic; the last bits may differ |
| lossy | It changes results, and runs only on request |

Beyond its own conditions, a rule applies only if the model's opset has the new operators for those types, the graph
gets no larger, and the stored data grows by no more than 4 KiB. A rule that inlines, or adds nodes or data, says so.

`--exact` also leaves a computed weight of a product computed: runtimes pack a constant one, and then sum in another order.

This page is generated: `build/native/tests/pass_table > docs/passes.md`.
)";

std::string cell(std::string_view text) {
  std::string escaped;
  for (const char letter : text) {
    if (std::string_view("|*<_").find(letter) != std::string_view::npos) escaped += '\\';
    escaped += letter;
  }
  return escaped;
}

}  // namespace

int main() {
  const netlathe::PassCatalogue& catalogue = netlathe::passCatalogue();
  std::string page = cat(kIntroduction, "\n## Pipelines\n\n| Pipeline | What it does |\n| --- | --- |\n");
  for (const auto& pipeline : catalogue.pipelines)
    page += cat("| `", pipeline.name, "` | ", cell(pipeline.summary), " |\n");
  for (const netlathe::Pass* pass : catalogue.passes) {
    page += cat("\n## ", pass->name, "\n\n", cell(pass->summary),
                ".\n\n| Rule | Exactness | Identity |\n| --- | --- | --- |\n");
    for (const netlathe::Rule& rule : pass->rules) {
      page += cat("| `", rule.name, "` | ", netlathe::exactnessLabel(rule.exactness),
                  rule.onRequest ? ", on request" : "", " | ", cell(rule.identity), " |\n");
    }
  }
  return std::fputs(page.c_str(), stdout) < 0 ? 1 : 0;
}
