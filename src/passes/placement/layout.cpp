// The runtime's work is done on the model itself. A node that will run with channels last gets two Transposes on each
// side. The inner ones stand for the node's other kernel, and are kept as they are. The usual rules then work on the
// outer ones, which are those that cost time.

#include "passes/placement/layout.h"

#include <algorithm>
#include <string_view>
#include <utility>

#include "analysis/inference.h"
#include "base/text.h"
#include "ir/clone.h"
#include "ir/traversal.h"
#include "passes/onnx/build.h"
#include "passes/onnx/match.h"
#include "passes/optimizer.h"
#include "passes/permutation.h"
#include "passes/placement/placement.h"
#include "rewrite/rewriter.h"

namespace netlathe {
namespace {

constexpr Rule kChannelsLast{"channels-last", Exactness::Exact, "The same work is done with the channels last", ""};

constexpr std::string_view kLayoutSensitive =
    "AveragePool BatchNormalization Conv ConvTranspose DepthToSpace GlobalAveragePool GlobalLpPool GlobalMaxPool "
    "GridSample InstanceNormalization LRN LpPool MaxPool QLinearConv SpaceToDepth";
/// What a runtime does by itself, and what only a rewrite of the model can add to that.
constexpr std::string_view kCancellingRules = "common-subexpressions transpose-chain transpose-motion";
constexpr std::string_view kMergingRules =
    "common-subexpressions transpose-chain transpose-motion layout-chain reshape-chain";

Nodes nodesWithChannelsLast(Model& model, const Profile& profile) {
  Nodes nodes;
  if (profile.layout != "nhwc" || model.dialect().name() != "onnx") return nodes;
  inferModel(model);
  const std::vector<Obstacle> obstacles = placeNodes(model, profile);
  for (Node* node : nodesWithin(model.mainGraph())) {
    const bool isSensitive = node->isAnyOf(kLayoutSensitive);
    if (isSensitive && !obstacles[node->number()] && node->outputs().size() == 1 && node->input(0)->rank() >= 3) {
      nodes.push_back(node);
    }
  }
  return nodes;
}

Ints toChannelsLast(size_t rank) {
  Ints order = axisRange(0, rank);
  std::rotate(order.begin() + 1, order.begin() + 2, order.end());
  return order;
}

/// A channel shuffle that ends in `last`, done with the channels last. Null if it is something else.
Value* shuffledWithChannelsLast(Patch& patch, const Node& last) {
  const Node* swap = last.is("Reshape") ? onnx::soleProducer(last.input(0), "Transpose") : nullptr;
  const Node* first =
      permutationOf(swap) == Ints{0, 2, 1, 3, 4} ? onnx::soleProducer(swap->input(0), "Reshape") : nullptr;
  Value* x = first ? first->input(0) : nullptr;
  if (!x || x->rank() != 4 || first->output()->rank() != 5 || !sameShape(x->type, last.output()->type)) return nullptr;
  const Dims& sizes = *x->shape();
  const Dims& groups = *first->output()->shape();
  const auto counts = toNumbers(Dims{groups[1], groups[2], sizes[1]});
  if (!counts || (*counts)[2] < 1 || groups[1] * groups[2] != sizes[1] ||
      groups != Dims{sizes[0], groups[1], groups[2], sizes[2], sizes[3]}) {
    return nullptr;
  }
  x = patch.op("Reshape",
               {onnx::transpose(patch, x, toChannelsLast(4)), patch.ints({0, 0, 0, (*counts)[0], (*counts)[1]})});
  x = patch.op("Reshape", {onnx::transpose(patch, x, {0, 1, 2, 4, 3}), patch.ints({0, 0, 0, (*counts)[2]})});
  return onnx::transpose(patch, x, inverted(toChannelsLast(4)));
}

/// The runtime's transpositions pass its own activations, as they do a Relu.
void standInForActivations(Model& model) {
  for (Node* node : nodesWithin(model.mainGraph())) {
    if (node->op().domain != "com.microsoft" || node->inputs().size() != 1 || node->isOpaque()) continue;
    if (!hasWord("Gelu FastGelu QuickGelu", node->op().type)) continue;
    node->attributes.clear();
    model.setOperator(node, model.findOperator({}, "Relu"));
  }
}

class LayoutWork {
 public:
  LayoutWork(Model& model, PassRequest request, RewriteLog& log)
      : model_(model), request_(std::move(request)), log_(log) {}

  /// Gives the inner Transposes.
  Nodes wrap(const Nodes& nodes) {
    Rewriter rewriter(model_, request_.settings, log_);
    Nodes inner;
    for (const Node* node : nodes) {
      if (rewriter.isStopped()) break;
      const Ints toLast = toChannelsLast(*node->input(0)->rank());
      const Ints toFirst = inverted(toLast);
      Patch patch = rewriter.startPatch(node->graph());
      patch.allowMoreNodes();
      Value* operand = onnx::transpose(patch, onnx::transpose(patch, node->input(0), toLast), toFirst);
      Value* result = onnx::transpose(patch, patch.rebuildWith(*node, 0, operand)->output(), toLast);
      patch.replace(node->output(), onnx::transpose(patch, result, toFirst));
      if (!rewriter.commit(kChannelsLast, patch)) continue;
      for (const Value* value : {operand, result}) inner.emplace_back(value->producer())->kept = true;
    }
    return inner;
  }

  void turnShuffles() {
    Rewriter rewriter(model_, request_.settings, log_);
    for (const Node* node : nodesWithin(model_.mainGraph())) {
      if (!node->isAlive() || rewriter.isStopped()) continue;
      Patch patch = rewriter.startPatch(node->graph());
      patch.allowMoreNodes();
      Value* shuffled = shuffledWithChannelsLast(patch, *node);
      if (shuffled && patch.replace(node->output(), shuffled)) rewriter.commit(kChannelsLast, patch);
    }
  }

  Steps run(std::string_view rules) {
    const auto names = splitWords(rules);
    request_.passes.assign(names.begin(), names.end());
    return optimizeModel(model_, request_, log_);
  }

 private:
  Model& model_;
  PassRequest request_;
  RewriteLog& log_;
};

Steps mergeWithRuntimeTransposes(Model& model, PassRequest request, RewriteLog& log) {
  const Profile& profile = *request.settings.target;
  LayoutWork work(model, std::move(request), log);
  const Nodes inner = work.wrap(nodesWithChannelsLast(model, profile));
  work.turnShuffles();
  for (Steps run = work.run(kCancellingRules); run.step();) co_yield 0;
  for (Steps run = work.run(kMergingRules); run.step();) co_yield 0.3;
  for (Node* node : inner) node->kept = false;
  for (Steps run = work.run(kCancellingRules); run.step();) co_yield 0.6;
}

}  // namespace

uint64_t countTransposes(const Model& model, const Profile& profile) {
  const auto copy = cloneModel(model);
  standInForActivations(*copy);
  inferModel(*copy);
  RewriteLog log;
  LayoutWork work(*copy, {}, log);
  const Nodes inner = work.wrap(nodesWithChannelsLast(*copy, profile));
  if (!inner.empty()) work.run(kCancellingRules).finish();
  const auto isRun = [](const Node* node) {
    const auto permutation = permutationOf(node);
    return permutation && (!node->input(0)->shape() || reordersElements(*node->input(0)->shape(), *permutation));
  };
  return static_cast<uint64_t>(std::ranges::count_if(nodesWithin(copy->mainGraph()), isRun));
}

Steps arrangeForLayout(Model& model, PassRequest request, RewriteLog& log) {
  const Profile& profile = *request.settings.target;
  if (nodesWithChannelsLast(model, profile).empty()) co_return;
  const auto trial = cloneModel(model);
  const PassRequest unwatched{.skip = request.skip, .settings = {.exact = request.settings.exact, .target = &profile}};
  RewriteLog trialLog;
  for (Steps run = mergeWithRuntimeTransposes(*trial, unwatched, trialLog); run.step();) co_yield run.progress() / 2;
  if (countTransposes(*trial, profile) >= countTransposes(model, profile)) co_return;
  for (Steps run = mergeWithRuntimeTransposes(model, request, log); run.step();) co_yield (1 + run.progress()) / 2;
}

}  // namespace netlathe
