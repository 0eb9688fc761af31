#include "passes/opset/convert.h"

#include <algorithm>
#include <deque>
#include <map>
#include <utility>

#include "analysis/inference.h"
#include "ir/call.h"
#include "ir/traversal.h"
#include "ops/onnx/dialect.h"
#include "passes/finish.h"
#include "passes/opset/ir_version.h"
#include "passes/opset/missing_operators.h"
#include "passes/opset/steps.h"
#include "passes/optimizer.h"
#include "passes/pacing.h"

namespace netlathe {
namespace onnx {
namespace {

constexpr Rule kConvertOpsetRule{"convert-opset", Exactness::Exact};

bool importsStandardDomain(const Opset& opset) { return opset.domain.empty() || opset.domain == "ai.onnx"; }

/// Also the versions that withdraw the operator.
std::span<const OperatorVersion> standardVersions(std::string_view name) {
  static const std::vector<OperatorEntry> kEntries = allOperators();
  const auto key = [](const OperatorEntry& entry) { return std::pair(entry.domain, entry.name); };
  const auto found = std::ranges::equal_range(kEntries, std::pair(kStandardDomain, name), {}, key);
  return found.empty() ? std::span<const OperatorVersion>() : found.front().versions;
}

std::string misfitOf(const Node& node, const Signature& signature) {
  for (const Attribute& attribute : node.attributes) {
    if (std::ranges::count(signature.attributes, attribute.name, &AttributeSignature::name) == 0) {
      return cat("it has the attribute ", quote(attribute.name));
    }
  }
  if (!refersToCaller(node) && !fitsSignature(node, signature)) return "it has other operands or results there";
  if (typesFitSignature(node, signature)) return {};
  const auto names = [](std::span<Value* const> values) {
    std::vector<std::string_view> list;
    for (const Value* value : values.first(std::min<size_t>(values.size(), 8))) {
      if (value) list.push_back(value->type.inner ? "a container" : elementName(value->element()));
    }
    return join(list);
  };
  return cat("there it does not turn ", names(node.inputs()), " into ", names(node.outputs()));
}

/// Drafts every change before it makes any, so that a refusal leaves the model as it was.
class OpsetConversion {
 public:
  OpsetConversion(Rewriter& rewriter, int64_t opset) : rewriter_(rewriter), model_(rewriter.model()), opset_(opset) {}

  Steps run(std::optional<std::string>& refusal) {
    enlist(model_.mainGraph(), model_.header.opsets);
    for (Function* function : model_.functions()) enlist(function->body, function->opsets);
    if (model_.opsetVersion() == 0) model_.header.opsets.push_back({"", opset_});
    model_.resolveOperators();
    size_t refused = 0;
    for (size_t index = 0; index < pending_.size(); ++index) {
      try {
        draft(pending_[index]);
      } catch (const Inexpressible& reason) {
        if (refused++ == 0) {
          refusal =
              cat(pending_[index].node->describe(), " cannot be expressed in opset ", opset_, ": ", reason.what());
        }
      }
      if (endsStep(index)) co_yield 0.5 * static_cast<double>(index) / static_cast<double>(pending_.size());
    }
    if (refused > 1) *refusal += cat(" (nor can ", refused - 1, refused == 2 ? " other node)" : " other nodes)");
    if (refused > 0) co_return revert();
    // Drafts read results that are about to be replaced, so all of them are attached first.
    for (const Change& change : changes_) {
      for (Node* drafted : change.patch.drafts()) model_.attach(drafted);
    }
    for (size_t index = 0; index < changes_.size(); ++index) {
      if (changes_[index].successor) succeed(changes_[index]);
      if (endsStep(index)) co_yield 0.5 + (0.5 * static_cast<double>(index) / static_cast<double>(changes_.size()));
    }
  }

 private:
  struct Pending {
    Node* node;
    int64_t from;
    bool wasMalformed;
  };
  struct Change {
    Node* original;
    Patch patch;
    /// Null while the original will do.
    Node* successor = nullptr;
    Value* firstResult = nullptr;
  };

  void enlist(Graph* top, std::vector<Opset>& opsets) {
    imports_.emplace_back(&opsets, opsets);
    int64_t from = opset_;
    for (Opset& opset : opsets) {
      if (importsStandardDomain(opset)) from = std::exchange(opset.version, opset_);
    }
    if (from == opset_) return;
    for (Node* node : nodesWithin(top)) {
      if (node->op().isStandard) pending_.push_back({node, from, node->malformed});
    }
  }

  const VersionStep& stepBetween(const Signature& older, const Signature& newer) {
    const auto [entry, isNew] = steps_.try_emplace(&newer);
    if (isNew) entry->second = findStep(older, newer);
    if (!entry->second) refuseNode("there is no conversion between its versions ", older.since, " and ", newer.since);
    return *entry->second;
  }

  static void rename(NodeForm& form, int64_t version, std::string_view Renaming::* from,
                     std::string_view Renaming::* to) {
    for (const Renaming& renaming : renamings()) {
      if (renaming.since == version && renaming.*from == form.type) form.type = renaming.*to;
    }
  }

  /// Takes the form across each version between two opsets, in either direction.
  void cross(NodeForm& form, int64_t from, bool isMalformed) {
    const bool isUp = from < opset_;
    for (int64_t at = from; at != opset_; at += isUp ? 1 : -1) {
      if (!isUp) rename(form, at, &Renaming::newer, &Renaming::older);
      const auto versions = standardVersions(form.type);
      const auto newer = std::ranges::find(versions, isUp ? at + 1 : at,
                                           [](const OperatorVersion& each) { return int64_t{each.signature.since}; });
      if (newer == versions.end() || newer == versions.begin()) continue;
      const Signature& older = std::prev(newer)->signature;
      const VersionStep& step = stepBetween(older, newer->signature);
      const Adapter adapter = isUp ? step.up : step.down;
      if (adapter && isMalformed) {
        refuseNode(refersToCaller(form.original) ? "it takes an attribute from its function's caller"
                                                 : "it does not fit its operator");
      }
      if (adapter) adapter(form);
      dropNeutralAttributes(form, step, isUp ? newer->signature : older);
      if (isUp) rename(form, at + 1, &Renaming::older, &Renaming::newer);
    }
  }

  void draft(const Pending& pending) {
    Node& node = *pending.node;
    if (pending.from < kOldestOpset || pending.from > newestOpset()) refuseNode("its own opset is not known");
    const std::string& type = node.op().type;
    const auto versions = standardVersions(type);
    const Signature* before = findSignature(kStandardDomain, type, pending.from);
    // A vendor's operator, an experimental one or a local function. Two of them became standard as they were.
    if (!before && (versions.empty() || versions[0].signature.since > pending.from)) {
      const bool isReplacedLater = hasWord("ConstantFill DynamicSlice", type);
      if (isExperimental(node) && opset_ >= 10 && !isReplacedLater) refuseNode("the type of its operand is not known");
      if (!node.op().signature || (hasWord("LayerNormalization ThresholdedRelu", type) && !node.malformed)) return;
      refuseNode("there its name means a standard operator");
    }
    if (before && before == node.op().signature) return;
    if (pending.from > opset_ && !node.op().signature && std::ranges::count(renamings(), type, &Renaming::newer) == 0) {
      if (!before) return;
      refuseNode("the operator first appears in opset ",
                 std::ranges::find(versions, false, &OperatorVersion::deprecated)->signature.since);
    }
    Change& change = changes_.emplace_back(Change{&node, rewriter_.startPatch(node.graph())});
    NodeForm form{node, change.patch, type, node.inputList(), node.attributes};
    cross(form, pending.from, pending.wasMalformed);
    const auto sameAttribute = [](const Attribute& a, const Attribute& b) {
      return a.name == b.name && sameAttributeValue(a.value, b.value);
    };
    if (form.type == type && !form.restoreResult && std::ranges::equal(form.inputs, node.inputs()) &&
        std::ranges::equal(form.attributes, node.attributes, sameAttribute)) {
      if (change.patch.isEmpty()) changes_.pop_back();
      return requireFit(node);
    }
    draftSuccessor(change, std::move(form));
  }

  static void requireFit(const Node& node) {
    if (!node.op().signature) refuseNode("the operator is withdrawn there");
    if (const std::string misfit = misfitOf(node, *node.op().signature); !misfit.empty()) refuseNode(misfit);
  }

  void draftSuccessor(Change& change, NodeForm form) {
    const Node& node = *change.original;
    Node* successor = change.patch.node(form.type, form.inputs, node.outputs().size(), std::move(form.attributes));
    for (size_t index = node.outputs().size(); index-- > 0;) {
      if (!node.output(index)) change.patch.omitResult(successor, index);
    }
    change.successor = successor;
    change.firstResult = form.restoreResult ? form.restoreResult(successor->output()) : successor->output();
    for (const Node* drafted : change.patch.drafts()) requireFit(*drafted);
    for (size_t index = 0; index < node.outputs().size(); ++index) {
      const Value* result = node.output(index);
      if (result && result->isUsed() && contradict(result->type, resultOf(change, index)->type)) {
        refuseNode("its result would not be ", result->type.toString());
      }
    }
  }

  static Value* resultOf(const Change& change, size_t index) {
    return index == 0 ? change.firstResult : change.successor->output(index);
  }

  void succeed(const Change& change) {
    Node* original = change.original;
    Node* successor = change.successor;
    successor->name = original->name;
    successor->extra = original->extra;
    successor->kept = original->kept;
    for (size_t index = 0; index < original->outputs().size(); ++index) {
      if (!original->output(index)) continue;
      resultOf(change, index)->name = original->output(index)->name;
      model_.replaceUses(original->output(index), resultOf(change, index));
    }
    for (Node* first : original->runsAfter()) model_.addOrderingEdge(first, successor);
    for (Node* second : original->runsBefore()) model_.addOrderingEdge(successor, second);
    model_.erase(original);
    for (Value* constant : change.patch.constants()) {
      if (!constant->isUsed()) model_.erase(constant);
    }
    rewriter_.record(kConvertOpsetRule, {original}, {change.patch.drafts().begin(), change.patch.drafts().end()});
  }

  void revert() {
    for (const Change& change : changes_) {
      for (Value* constant : change.patch.constants()) model_.erase(constant);
    }
    for (auto& [opsets, saved] : imports_) *opsets = std::move(saved);
    model_.resolveOperators();
  }

  Rewriter& rewriter_;
  Model& model_;
  int64_t opset_;
  std::vector<std::pair<std::vector<Opset>*, std::vector<Opset>>> imports_;
  std::vector<Pending> pending_;
  std::deque<Change> changes_;
  /// By the newer signature.
  std::map<const Signature*, const VersionStep*> steps_;
};

Steps convertAsItIs(Model& model, int64_t opset, RewriteLog& log, std::optional<std::string>& refusal) {
  refusal.reset();
  const int64_t from = model.opsetVersion();
  prepareModel(model);
  inferModel(model);
  Rewriter rewriter(model, {}, log);
  replaceWithdrawnOperators(rewriter, opset);
  for (Steps spelling = spellOutMissingOperators(rewriter, opset); spelling.step();) {
    co_yield spelling.progress() / 2;
  }
  OpsetConversion conversion(rewriter, opset);
  for (Steps converting = conversion.run(refusal); converting.step();) co_yield (1 + converting.progress()) / 2;
  // Some need an operator that only the new opset has.
  if (!refusal) replaceWithdrawnOperators(rewriter, opset);
  if (refusal) co_return;
  int64_t& irVersion = model.header.irVersion;
  if (opset > from) irVersion = std::max(irVersion, irVersionOfOpset(opset));
  if (opset < from) irVersion = std::min(irVersion, neededIrVersion(model));
}

}  // namespace
}  // namespace onnx

void checkTargetOpset(const Model& model, uint64_t opset) {
  if (std::cmp_less(opset, kOldestTargetOpset) || std::cmp_greater(opset, onnx::newestOpset())) {
    failUsage("the opset must be from ", kOldestTargetOpset, " to ", onnx::newestOpset());
  }
  if (&model.dialect() != &onnxDialect()) fail("only an ONNX model has an opset");
}

Steps convertOpset(Model& model, int64_t opset, PassRequest passes, RewriteLog& log,
                   std::optional<std::string>& refusal, const Pass* own) {
  // An older opset wants constants in many places where a newer one takes any value. On the way up, optimizing comes
  // first only if a node cannot be expressed as it is.
  if (opset < model.opsetVersion()) {
    for (std::string& fusion : onnx::fusionsBeyond(opset)) passes.skip.push_back(std::move(fusion));
  } else {
    for (Steps run = onnx::convertAsItIs(model, opset, log, refusal); run.step();) co_yield run.progress() / 4;
    if (!refusal) co_return;
  }
  for (Steps run = optimizeModel(model, std::move(passes), log, own); run.step();) co_yield run.progress() * 0.75;
  for (Steps run = onnx::convertAsItIs(model, opset, log, refusal); run.step();) co_yield (3 + run.progress()) / 4;
}

}  // namespace netlathe
