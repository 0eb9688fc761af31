// Prints docs/operators.md from the registry of operators.

#include <cstdio>
#include <string>
#include <string_view>
#include <vector>

#include "base/text.h"
#include "ops/onnx/dialect.h"

namespace {

using netlathe::cat;
using netlathe::onnx::OperatorEntry;

std::string introduction() {
  using namespace netlathe::onnx;
  return cat(R"(# ONNX operators

netlathe understands standard opsets )",
             kOldestOpset, " to ", newestOpset(), " and `ai.onnx.ml` opsets 1 to ", newestOpset(kMachineLearningDomain),
             R"(.
An operator that is not listed here, is deprecated in the model's opset, or belongs to another opset is opaque: its
nodes are kept as they are, and are never folded, merged or moved.

- A **shape rule** gives the types and sizes of the results, as expressions of the inputs' sizes where it can.
- A **kernel** computes the results, which constant folding and checking need. Convolutions, products and
  normalizations sum in double precision and round once. A kernel declines operands on which runtimes disagree, and
  the node then stays.

## Where sizes follow ONNX Runtime

| Case | Inferred size |
| --- | --- |
| Pooling an operand that is smaller than the window | The division by the stride rounds toward zero, not down |
| Pooling with `ceil_mode` | A last window that would start in the end padding is dropped, in every opset |
| Pooling with dilations and `auto_pad` `SAME_*` | Unknown: the runtime and the specification differ |
| ConvTranspose with `auto_pad` `SAME_*` and a kernel shorter than its stride | Unknown, for the same reason |
| Resize with `keep_aspect_ratio_policy` and a negative axis | Unknown, for the same reason |
| Resize or Upsample of a fixed size by a scale | The product in single precision, rounded down |
| Resize or Upsample of a dynamic size by a scale | An expression if the scale is whole or a short binary fraction, such as 0.5 or 1.25, and otherwise unknown. It assumes that the size times the scale's numerator is below 2^24 |

## Updating

The signatures come from the `onnx` package, and this page from the registry. Tests check that both are current.

```sh
python schemas/onnx_signatures.py > src/ops/onnx/signatures.inc
build/native/tests/operator_table > docs/operators.md
```
)");
}

std::string row(const OperatorEntry& entry) {
  std::vector<std::string> versions;
  for (const auto& version : entry.versions) {
    versions.push_back(cat(version.signature.since, version.deprecated ? " (deprecated)" : ""));
  }
  const netlathe::OpDef* definition = entry.definition;
  return cat("| ", entry.name, " | ", versions.empty() ? "ONNX Runtime 1" : netlathe::join(versions), " | ",
             definition && definition->infer ? "yes" : "no", " | ", definition && definition->evaluate ? "yes" : "no",
             " |\n");
}

}  // namespace

int main() {
  std::string page = introduction();
  std::string_view heading;
  for (const OperatorEntry& entry : netlathe::onnx::allOperators()) {
    const std::string_view domain = entry.domain.empty() ? "ai.onnx" : entry.domain;
    if (domain != heading) {
      page += cat("\n## ", domain, "\n\n| Operator | Versions | Shape rule | Kernel |\n| --- | --- | --- | --- |\n");
      heading = domain;
    }
    page += row(entry);
  }
  return std::fputs(page.c_str(), stdout) < 0 ? 1 : 0;
}
