#include "verify/branch_probe.h"

#include <algorithm>

#include "ir/clone.h"
#include "ir/names.h"
#include "ir/traversal.h"
#include "passes/finish.h"
#include "passes/optimizer.h"
#include "verify/branch_flags.h"
#include "verify/input_uses.h"

namespace netlathe {
namespace {

/// Of the nodes that choose what runs.
std::vector<const Value*> conditionsIn(const Model& model) {
  std::vector<const Value*> conditions;
  for (const Graph* graph : allGraphs(model)) {
    for (const Node* node : graph->nodes()) {
      if (node->op().isStandard && hasWord("If IF Loop", node->op().type)) conditions.push_back(node->input(0));
    }
  }
  return conditions;
}

}  // namespace

BranchProbe::BranchProbe(const Contest& contest, const RunnableModel& side) : contest_(contest), probe_(side.copy()) {
  if (conditionsIn(probe_.model()).empty()) return;
  if (probe_.model().dialect().statesTypes()) {
    watchTfliteBranches();
  } else {
    watchOnnxBranches();
  }
  Strings outputs;
  for (const Branch& branch : branches_) outputs.push_back(branch.output);
  if (!outputs.empty()) open_ = std::make_unique<OpenModel>(contest, probe_, outputs);
}

void BranchProbe::watchOnnxBranches() {
  Model& model = probe_.model();
  // `keep` must not hide a branch.
  for (const Graph* graph : allGraphs(model)) {
    for (Node* node : graph->nodes()) node->kept = false;
  }
  if (!model.functions().empty()) {
    RewriteLog log;
    optimizeModel(model, {.passes = {"inline-functions"}}, log).finish();
  }
  const std::unique_ptr<Model> prepared = cloneModel(model);
  prepareModel(*prepared);
  constants_ = constantsBehind(conditionsIn(*prepared));
  const std::vector<BranchFlag> flags = addBranchFlags(model, model.mainGraph());
  assignNames(model);
  for (const BranchFlag& flag : flags) {
    branches_.push_back({flag.label, flag.value->name});
    probe_.expose({&flag.value, 1});
  }
}

void BranchProbe::watchTfliteBranches() {
  const std::vector<const Value*> conditions = conditionsIn(probe_.model());
  constants_ = constantsBehind(conditions);
  size_t watched = 0;
  for (const Node* node : probe_.graph().nodes()) {
    Value* condition = node->op().type == "IF" ? node->input(0) : nullptr;
    if (!condition) continue;
    ++watched;
    if (condition->constant()) continue;
    if (condition->name.empty()) condition->name = cat("condition ", watched);
    probe_.expose({&condition, 1});
    branches_.push_back({cat("the then branch of ", node->describe()), condition->name});
    branches_.push_back({cat("the else branch of ", node->describe()), condition->name, true});
  }
  if (watched < conditions.size() && probe_.entryPoints().size() == 1) {
    contest_.result.notes.push_back(cat("Which way an IF inside a subgraph of ", printable(probe_.name()),
                                        " went cannot be seen, so a branch of it may not have run."));
  }
}

bool BranchProbe::isComplete() const { return !open_ || std::ranges::all_of(branches_, &Branch::isTaken); }

Steps BranchProbe::findNew(std::span<const Feed> feeds, Reply& reply, std::vector<size_t>& found) {
  reply = {};
  found.clear();
  if (isComplete()) co_return;
  for (Steps run = open_->run(feeds, reply, contest_.patienceFor(1)); run.step();) co_yield 0;
  for (size_t place = 0; place < branches_.size() && reply.failure.empty(); ++place) {
    const auto takes = [&](const Outputs& outputs) {
      const Tensors& flag = outputs[place];
      return !flag.empty() && flag[0].count() > 0 && (flag[0].toDoubles()[0] == 0) == branches_[place].ranIfZero;
    };
    if (!branches_[place].isTaken && std::ranges::any_of(reply.outputs, takes)) found.push_back(place);
  }
}

void BranchProbe::markTaken(const std::vector<size_t>& branches) {
  for (const size_t place : branches) branches_[place].isTaken = true;
}

Steps BranchProbe::excuseImpossible() {
  if (isComplete() || probe_.model().dialect().statesTypes()) co_return;
  const std::unique_ptr<Model> copy = cloneModel(probe_.model());
  Model& model = *copy;
  RewriteLog log;
  for (Steps run = optimizeModel(model, {.settings = {.exact = true}}, log); run.step();) co_yield 0;
  for (const Value* output : model.mainGraph()->outputs()) {
    const auto found = std::ranges::find(branches_, output->name, &Branch::output);
    if (found != branches_.end() && isNeverSet(output)) found->isTaken = true;
  }
}

Strings BranchProbe::missed() const {
  Strings labels;
  for (const Branch& branch : branches_) {
    if (!branch.isTaken) labels.push_back(cat(branch.label, " in ", printable(probe_.name())));
  }
  return labels;
}

}  // namespace netlathe
