#include "rewrite/rewriter.h"

#include <algorithm>
#include <utility>

#include "analysis/steps.h"
#include "ir/traversal.h"
#include "rewrite/check.h"
#include "rewrite/step_guard.h"
#include "symbolic/symbol_table.h"
#include "targets/operand_limits.h"

namespace netlathe {
namespace {

/// A subgraph reads the graphs around it, but not the results of the node that holds it.
bool canRead(const Graph& graph, const Value& value) {
  if (!value.isAlive() || !graph.isWithin(value.graph())) return false;
  return &graph == value.graph() || ancestorIn(value.graph(), graph.returnNode()) != value.producer();
}

bool isValidDraft(const Node* draft, bool mayBeUnknown) {
  const auto inScope = [draft](const Value* operand) { return !operand || canRead(*draft->graph(), *operand); };
  return (mayBeUnknown ? !draft->malformed : !draft->isOpaque()) && std::ranges::all_of(draft->inputs(), inScope) &&
         (!draft->op().signature || typesFitSignature(*draft, *draft->op().signature));
}

/// Null if there is none.
const char* faultOfReplacements(const Patch& patch) {
  for (const auto& [from, to] : patch.replacements()) {
    if (!canRead(*from->graph(), *to)) return "the new value is out of scope";
    if (contradict(from->type, to->type)) return "the new value has another element type or shape";
    if (!sameQuantization(from->type, to->type)) return "the new value has another quantization";
    if (from->producer() && from->producer()->kept) return "the node is kept";
  }
  return nullptr;
}

/// Runtimes pack a constant weight of a product ahead of time, and then sum in another order.
bool makesWeightConstant(const Patch::Replacement& replacement) {
  const auto& [from, to] = replacement;
  if (from->constant() || !to->constant() || !isFloat(to->element()) || to->rank() < 2) return false;
  return std::ranges::any_of(from->uses(), [](const Use& use) {
    return use.index > 0 && use.node->has(kRoundsFreely) && use.node->op().definition->multiplyAdds;
  });
}

/// Arithmetic on sizes costs no round trip where it stays on the CPU anyway, and none at all once it is folded.
bool computesSizesFreely(const Profile& target, const Node& node) {
  const Value* result = node.output();
  if (!result || !isInteger(result->element())) return false;
  if (result->contents && toNumbers(*result->contents)) return true;
  const auto holdsSizes = [](const Value* value) {
    return value && value->contents && std::ranges::none_of(*value->contents, &Dim::dependsOnData);
  };
  const auto countsSizes = [&](const Value* value) {
    return holdsSizes(value) || (value && value->producedBy("Range"));
  };
  return target.sizesOnCpu && (holdsSizes(result) || std::ranges::all_of(node.inputs(), countsSizes));
}

/// Whether the patch brings in an operator that the target lacks, or leaves it with more nodes that it cannot run.
bool burdensTarget(const Profile& target, const PatchEffect& effect) {
  const auto isFree = [&target](const Node* node) {
    return (target.sizesOnCpu || target.has(profileLabel(node->op()))) && computesSizesFreely(target, *node);
  };
  const auto cannotRun = [&](const Node* node) {
    if (isFree(node)) return false;
    if (operandObstacle(*node, target)) return true;
    const Value* typed = typedValue(*node);
    const bool isTyped = typed && typed->element() != ElementType::Undefined;
    return isTyped ? !target.mayMake(profileLabel(node->op()), typed->element())
                   : !target.has(profileLabel(node->op()));
  };
  const auto isNewAndLacked = [&](const Node* node) {
    const auto isAlike = [node](const Node* old) { return old->op().type == node->op().type; };
    return !target.has(profileLabel(node->op())) && !isFree(node) && std::ranges::none_of(effect.removed, isAlike);
  };
  const auto added = std::ranges::count_if(effect.added, cannotRun);
  return added > 0 && (added > std::ranges::count_if(effect.removed, cannotRun) ||
                       std::ranges::any_of(effect.added, isNewAndLacked));
}

bool hasOrderingEdges(const Node* node) { return !node->runsAfter().empty() || !node->runsBefore().empty(); }

/// Sizes that were proved of the old value hold for the new one, whose own shape rule may know less.
void inheritSizes(const Value& from, Value& to) {
  if (!from.shape() || !to.type.isTensor()) return;
  if (!to.shape()) to.type.shape = from.type.shape;
  for (size_t axis = 0; axis < from.shape()->size(); ++axis) {
    (*to.type.shape)[axis] = moreTelling((*from.shape())[axis], (*to.shape())[axis]);
  }
}

}  // namespace

Rewriter::Rewriter(Model& model, const RewriteSettings& settings, RewriteLog& log,
                   std::unordered_set<const Rule*> rules)
    : model_(model), settings_(settings), rules_(std::move(rules)), log_(log) {
  // Rewrites keep what is proved of sizes true. Whatever changed the model before them may not have.
  model.symbols().forgetEqualities();
  if (!quantizesActivations(model)) return;
  settings_.exact = true;
  std::erase_if(rules_, [this](const Rule* rule) { return mustSpareSteps(*rule); });
}

/// A decomposition, a conversion and the user's own rule were asked for, and have no exact alternative.
bool Rewriter::mustSpareSteps(const Rule& rule) const {
  return rule.exactness != Exactness::Exact && !rule.outside && rule.undoes.empty() && rules_.contains(&rule);
}

/// An output keeps its name, so the value that takes its place must be free to take that name. If not, an Identity
/// stands between them. False if that would only put one Identity in the place of another.
bool Rewriter::protectOutputs(Patch& patch) {
  std::unordered_set<const Value*> claimed;
  for (auto& [from, to] : patch.replacements_) {
    if (!from->isOutput()) continue;
    const bool free = to->kind() != ValueKind::Input && to->graph() == from->graph() && !to->isOutput();
    if (free && claimed.insert(to).second) continue;
    const Node* producer = from->producer();
    const bool copies = producer && producer->is("Identity") && (producer->input(0) == to || patch.isNew(to));
    if (!producer || copies || patch.graph() != from->graph()) return false;
    to = patch.op("Identity", {to});
    patch.mayAddNodes_ = true;
  }
  return true;
}

const char* Rewriter::faultOfEffect(const Rule& rule, const Patch& patch, const PatchEffect& effect) {
  const auto isValid = [&rule](const Node* draft) { return isValidDraft(draft, rule.outside != nullptr); };
  if (!std::ranges::all_of(effect.added, isValid)) return "a new node does not fit its operator";
  if (patch.settings().exact && std::ranges::any_of(patch.replacements(), makesWeightConstant)) {
    return "runtimes round in another way once a weight is constant";
  }
  if (!patch.mayAddNodes_ && effect.added.size() > effect.removed.size()) return "it would leave more nodes";
  if (patch.mustSaveNodes_ && effect.added.size() >= effect.removed.size()) return "it would save no node";
  if (effect.addedBytes > effect.removedBytes + kTinyBytes + patch.extraBytes_) return "it would store more data";
  const bool mayCloseCycle =
      patch.replacements().size() > 1 && !effect.added.empty() && std::ranges::any_of(effect.removed, hasOrderingEdges);
  return mayCloseCycle ? "it merges nodes that are ordered among others" : nullptr;
}

/// A rule outside the selection is part of a conversion that was asked for.
bool Rewriter::mayBurdenTarget(const Rule& rule) const {
  const auto namesRule = [&rule](const std::string& name) { return rule.isCalled(name); };
  return rule.outside || !rules_.contains(&rule) || std::ranges::any_of(settings_.insisted, namesRule);
}

bool Rewriter::commit(const Rule& rule, Patch& patch) {
  std::erase_if(patch.replacements_, [](const Patch::Replacement& each) { return !each.from->isUsed(); });
  refusal_ = patch.spoiled_ || patch.replacements_.empty() ? "it replaces nothing" : nullptr;
  if (!refusal_ && !protectOutputs(patch)) refusal_ = "an output needs this node to keep its name";
  if (!refusal_) refusal_ = faultOfReplacements(patch);
  const PatchEffect effect = refusal_ ? PatchEffect{} : effectOf(patch);
  if (!refusal_) refusal_ = faultOfEffect(rule, patch, effect);
  if (!refusal_ && mustSpareSteps(rule) && touchesStepOperand(patch, effect)) {
    refusal_ = "a changed last bit could become a whole step";
  }
  if (!refusal_ && burdensTarget(*settings_.target, effect) && !mayBurdenTarget(rule)) {
    refusal_ = "the target cannot run a new node";
  }
  if (refusal_) {
    discard(patch);
    return false;
  }
  Nodes added = patch.adopted_;
  added.insert(added.end(), effect.added.begin(), effect.added.end());
  if (settings_.checkRewrites) checkRewrite(rule, patch, effect.removed, added, log_.checks);
  touched_ = added;
  // Nothing goes when a rule only adds nodes, so provenance starts from what is replaced.
  if (const Node* replaced = patch.replacements_[0].from->producer(); replaced && effect.removed.empty()) {
    for (Node* node : added) node->derivedFrom.push_back(replaced->id());
  }
  apply(patch, effect);
  followStepOperands(patch, touched_);
  appendToLog(rule, effect.removed, added);
  return true;
}

/// What had to run before a removed node now runs before what takes its place, and the same for after.
void Rewriter::keepOrderAround(const Node& node) {
  if (node.runsBefore().empty()) return;
  const Nodes seconds(node.runsBefore().begin(), node.runsBefore().end());
  for (Node* first : predecessors(node)) {
    for (Node* second : seconds) model_.addOrderingEdge(first, second);
  }
}

void Rewriter::moveOrderingEdges(const Patch& patch, const PatchEffect& effect) {
  const auto ordered = std::ranges::count_if(effect.removed, hasOrderingEdges);
  if (ordered == 0) return;
  Nodes heirs;
  for (const auto& [from, to] : patch.replacements()) {
    if (ordered == 1 && patch.isNew(to) && to->producer() && from->producer() && hasOrderingEdges(from->producer())) {
      for (Node* second : Nodes(from->producer()->runsBefore().begin(), from->producer()->runsBefore().end())) {
        model_.addOrderingEdge(to->producer(), second);
      }
      heirs.push_back(to->producer());
      continue;
    }
    for (const Use& use : from->uses()) {
      if (Node* user = ancestorIn(from->graph(), use.node); user && !user->isReturn()) heirs.push_back(user);
    }
  }
  for (const Node* removed : effect.removed) {
    keepOrderAround(*removed);
    for (Node* first : Nodes(removed->runsAfter().begin(), removed->runsAfter().end())) {
      for (Node* heir : heirs) {
        if (heir->graph() == first->graph()) model_.addOrderingEdge(first, heir);
      }
    }
  }
}

void Rewriter::apply(Patch& patch, const PatchEffect& effect) {
  moveOrderingEdges(patch, effect);
  for (const auto& [from, to] : patch.replacements_) {
    for (const Use& use : from->uses()) touched_.push_back(use.node);
    const bool isFresh = patch.isNew(to) && !to->isOutput();
    if (from->isOutput() || (isFresh && to->name.empty())) {
      to->name = from->name;
      if (model_.dialect().statesTypes()) to->declaration = from->declaration;
    }
    if (isFresh && to->producer()) {
      inheritSizes(*from, *to);
      if (to->producer()->name.empty() && from->producer()) to->producer()->name = from->producer()->name;
    }
    model_.replaceUses(from, to);
  }
  for (Node* draft : effect.added) model_.attach(draft);
  for (Node* node : effect.removed) model_.erase(node);
  for (Value* constant : effect.removedConstants) model_.erase(constant);
  for (Value* constant : patch.constants_) {
    if (!constant->isUsed()) model_.erase(constant);
  }
}

void Rewriter::discard(Patch& patch) {
  for (; patch.imports_ > 0; --patch.imports_) model_.header.opsets.pop_back();
  std::for_each(patch.adopted_.rbegin(), patch.adopted_.rend(), [this](Node* node) { model_.erase(node); });
  for (Value* constant : patch.constants_) model_.erase(constant);
  // The constants that were copied along with adopted nodes.
  for (uint32_t number = patch.firstValue_; patch.superseded_ && number < model_.valueLimit(); ++number) {
    Value* value = model_.value(ValueId{number});
    if (value->kind() == ValueKind::Constant && value->isAlive()) model_.erase(value);
  }
}

void Rewriter::record(const Rule& rule, const Nodes& removed, const Nodes& added) {
  if (settings_.checkRewrites) ++log_.checks.uncheckedByReason["it removes what is unused, or restructures a subgraph"];
  appendToLog(rule, removed, added);
}

void Rewriter::appendToLog(const Rule& rule, const Nodes& removed, const Nodes& added) {
  Rewrite& entry = log_.rewrites.emplace_back(Rewrite{.rule = rule.name});
  entry.removed.reserve(removed.size());
  for (const Node* node : removed) entry.removed.push_back(node->id());
  // The cap keeps a patch that rebuilds a whole region linear. Its rebuilt nodes know their own originals.
  constexpr size_t kMaxSources = 64;
  const size_t sourceCount = added.size() > kMaxSources ? std::min(removed.size(), kMaxSources) : removed.size();
  const std::vector<NodeId> sources(entry.removed.begin(),
                                    entry.removed.begin() + static_cast<std::ptrdiff_t>(sourceCount));
  for (Node* node : added) {
    entry.added.push_back(node->id());
    if (added.size() <= kMaxSources || node->derivedFrom.empty()) {
      node->derivedFrom.insert(node->derivedFrom.end(), sources.begin(), sources.end());
    }
  }
}

}  // namespace netlathe
