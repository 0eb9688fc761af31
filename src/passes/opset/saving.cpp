#include "passes/opset/saving.h"

#include <algorithm>
#include <set>

#include "base/text.h"
#include "ir/clone.h"
#include "ir/traversal.h"
#include "ops/onnx/dialect.h"
#include "passes/opset/convert.h"
#include "passes/optimizer.h"

namespace netlathe {
namespace {

constexpr size_t kLargestOpsetTrial = 5000;
/// No rule makes an operator that is newer.
constexpr int64_t kTrialOpset = 24;

/// Every pattern that a newer operator replaces has one of these.
bool mayBelongToFusion(const Node* node) {
  static const auto kTypes = splitWords("Erf HardSigmoid InstanceNormalization Sigmoid Softmax Sqrt Tanh");
  return std::ranges::count(kTypes, node->op().type) > 0;
}

}  // namespace

std::optional<OpsetSaving> findOpsetSaving(const Model& model, const Strings& skip) {
  const int64_t opset = model.opsetVersion();
  if (&model.dialect() != &onnxDialect() || opset >= kTrialOpset) return std::nullopt;
  const Nodes present = nodesWithin(model.mainGraph());
  if (present.size() > kLargestOpsetTrial || std::ranges::none_of(present, mayBelongToFusion)) return std::nullopt;

  const auto trial = cloneModel(model);
  RewriteLog log;
  if (convertOpset(*trial, kTrialOpset, log)) return std::nullopt;
  const size_t before = nodesWithin(trial->mainGraph()).size();
  const auto passes = makePassManager(*trial, passCatalogue(), fusionsBeyond(opset), skip, {}, [](Model&) {});
  while (passes->step()) {
  }

  OpsetSaving saving{.opset = std::max(opset, kOldestTargetOpset)};
  const Nodes left = nodesWithin(trial->mainGraph());
  std::set<std::string> fused;
  for (const Node* node : left) {
    const std::string& type = node->op().type;
    if (node->derivedFrom.empty() || !node->op().signature || onnx::findSignature({}, type, kOldestTargetOpset) ||
        onnx::findSignature({}, type, opset)) {
      continue;
    }
    fused.insert(type);
    while (!onnx::findSignature({}, type, saving.opset)) ++saving.opset;
  }
  if (fused.empty() || left.size() >= before) return std::nullopt;
  saving.nodes = before - left.size();
  saving.operators.assign(fused.begin(), fused.end());
  return saving;
}

}  // namespace netlathe
