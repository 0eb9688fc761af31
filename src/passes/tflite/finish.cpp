#include "passes/tflite/finish.h"

#include <algorithm>
#include <utility>

#include "analysis/stated_types.h"
#include "ir/traversal.h"
#include "ops/tflite/dialect.h"
#include "ops/tflite/layout.h"
#include "passes/tflite/arena_plan.h"

namespace netlathe::tflite {
namespace {

/// A new node has no omitted operand at its end, but older versions of FULLY_CONNECTED demand a place for the bias.
void listOmittedBias(Model& model, Node* node) {
  constexpr int kWithoutBias = 6;
  if (!node->is("FULLY_CONNECTED") || node->derivedFrom.empty() || node->version() >= kWithoutBias) return;
  Values operands = node->inputList();
  operands.resize(3);
  model.setInputs(node, std::move(operands));
}

}  // namespace

void finish(Model& model) {
  for (const Graph* graph : allGraphs(model)) {
    for (Node* node : graph->nodes()) listOmittedBias(model, node);
  }
  if (lacksStatedTypes(model)) stateInferredTypes(model, false);
  const auto plan = std::ranges::find(model.header.metadata, kArenaPlan, &MetadataEntry::key);
  if (plan != model.header.metadata.end() && isStale(*plan, FileLayout(model))) embedArenaPlan(model);
}

}  // namespace netlathe::tflite
