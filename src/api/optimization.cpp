#include "api/optimization.h"

#include <algorithm>

#include "api/failure.h"
#include "base/stopwatch.h"
#include "base/text.h"
#include "ir/traversal.h"
#include "ir/verifier.h"
#include "passes/interface.h"
#include "passes/optimizer.h"

namespace netlathe {
namespace {

/// Applies the shapes and values either of the inputs that `options.inputs` makes, or of all others.
void assignInputs(Model& model, const Options& options, bool ofCut) {
  const auto isDue = [&](const Assignment& assignment) {
    const Strings& cut = options.inputs;
    return ofCut == (assignment.name.empty() ? !cut.empty() : std::count(cut.begin(), cut.end(), assignment.name) > 0);
  };
  for (const Assignment& shape : options.inputShapes) {
    if (isDue(shape)) setInputShape(model, shape.name, sizesOf(shape));
  }
  for (const Assignment& value : options.inputValues) {
    if (isDue(value)) setInputValue(model, value.name, elementsOf(value));
  }
}

void changeInterface(Model& model, const Options& options) {
  model.distrustDimNames = options.distrustDimNames;
  keepNodes(model, options.keep);
  // The shapes of the original inputs come first, as the shapes at a cut follow from them.
  assignInputs(model, options, false);
  extractSubgraph(model, options.inputs, options.outputs);
  assignInputs(model, options, true);
  if (options.freezeInitializers) model.freezeDefaults(model.mainGraph());
}

NodeLabel labelOfNode(const Node& node) {
  NodeLabel label{.name = node.name, .op = operatorLabel(node.op())};
  for (const Value* result : node.outputs()) {
    if (result) label.outputs.push_back(result->name);
  }
  return label;
}

/// By node id. Taken before any rewrite, as rewrites move names from one value to another.
std::vector<NodeLabel> labelAllNodes(const Model& model) {
  std::vector<NodeLabel> labels(model.nodeLimit());
  for (const Graph* graph : allGraphs(model)) {
    for (const Node* node : graph->nodes()) labels[node->number()] = labelOfNode(*node);
  }
  return labels;
}

std::vector<Origin> traceOrigins(const Model& model, const RewriteLog& log, const std::vector<NodeLabel>& originals) {
  std::vector<std::string_view> madeBy(model.nodeLimit());
  for (const Rewrite& rewrite : log.rewrites) {
    for (const NodeId added : rewrite.added) madeBy[static_cast<uint32_t>(added)] = rewrite.rule;
  }
  std::vector<Origin> origins;
  for (const Graph* graph : allGraphs(model)) {
    for (const Node* node : graph->nodes()) {
      if (node->derivedFrom.empty()) continue;
      Origin& origin = origins.emplace_back(Origin{.node = labelOfNode(*node), .rule = madeBy[node->number()]});
      for (const NodeId id : originalNodes(model, *node)) {
        if (const auto number = static_cast<uint32_t>(id); number < originals.size()) {
          origin.from.push_back(originals[number]);
        }
      }
    }
  }
  return origins;
}

Strings findHints(const Model& model, const Options& options, const RewriteLog& log) {
  Strings hints;
  if (const size_t count = countOverridableDefaults(model); count > 0) {
    hints.push_back(cat(count, count == 1 ? " initializer is also an input" : " initializers are also inputs",
                        ", and so cannot be folded. --freeze-initializers allows it."));
  }
  if (options.stopAfter && log.rewrites.size() >= *options.stopAfter) {
    hints.push_back(log.rewrites.empty()
                        ? "Stopped before the first rewrite."
                        : cat("Stopped after rewrite ", log.rewrites.size(), ", by ", log.rewrites.back().rule, '.'));
  }
  return hints;
}

}  // namespace

Optimization::Optimization(Model& model, std::string name, Options options)
    : model_(&model), name_(std::move(name)), options_(std::move(options)) {
  timed([&] {
    verify(model);
    before_ = summarize(model);
    if (options_.provenance) originals_ = labelAllNodes(model);
    changeInterface(model, options_);
    passes_ = startOptimizing(model, options_.passes, options_.skip, options_);
  });
}

bool Optimization::step() {
  bool more = false;
  timed([&] { more = passes_->step(); });
  return more;
}

Report Optimization::report() const {
  const RewriteLog& log = passes_->log();
  Report report{.before = before_, .after = summarize(*model_), .seconds = seconds_, .passes = log.passes};
  for (const Rewrite& rewrite : log.rewrites) ++report.rules[rewrite.rule];
  if (options_.checkRewrites) report.checks = log.checks;
  if (options_.provenance) report.provenance = traceOrigins(*model_, log, originals_);
  report.hints = findHints(*model_, options_, log);
  return report;
}

void Optimization::timed(const std::function<void()>& work) {
  const Stopwatch watch;
  namingFile(name_, work);
  seconds_ += watch.seconds();
}

}  // namespace netlathe
