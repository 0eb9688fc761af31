#include <algorithm>
#include <array>
#include <unordered_map>

#include "analysis/evaluator.h"
#include "base/sort.h"
#include "passes/passes.h"
#include "passes/unfolded_forms.h"
#include "rewrite/effects.h"
#include "rewrite/patch_effect.h"

namespace netlathe {
namespace {

/// Larger tensors are folded only by recipes, which need no memory for them.
constexpr uint64_t kMaxEvaluatedBytes = uint64_t{16} << 20;
constexpr EvalLimits kFoldLimits{.resultElements = int64_t{1} << 22, .steps = uint64_t{1} << 27};
/// All folds of a model together may take this many steps, and some more for each byte of its constants.
constexpr uint64_t kFoldingStepsOfModel = uint64_t{1} << 29;
constexpr uint64_t kFoldingStepsOfByte = 32;
/// What one fold may take after that. It is enough for shapes and biases.
constexpr EvalLimits kLateFoldLimits{.resultElements = int64_t{1} << 12, .steps = uint64_t{1} << 17};
/// How many unfolded nodes may lie behind one that is folded, and how many readers of one weight are folded together.
constexpr size_t kMaxUnfoldedNodes = 16;
constexpr size_t kMaxReaders = 64;

/// Nodes that depend on constants alone but were too large to fold, each with the number of such nodes that it takes
/// to compute it. What reads them may be small again.
struct UnfoldedNodes {
  std::unordered_map<const Node*, size_t> cost;
};

EvalLimits limitsOfNextFold(const Model& model, Effort& effort) {
  if (effort.foldingAllowance == 0) {
    effort.foldingAllowance = kFoldingStepsOfModel;
    for (uint32_t number = 0; number < model.valueLimit(); ++number) {
      const TensorRef& tensor = model.value(ValueId{number})->tensor;
      if (tensor) effort.foldingAllowance += kFoldingStepsOfByte * tensor->byteSize();
    }
  }
  EvalLimits limits = effort.foldingSteps < effort.foldingAllowance ? kFoldLimits : kLateFoldLimits;
  limits.spent = &effort.foldingSteps;
  return limits;
}

bool holdsFloats(const Value* value) { return value && isFloat(value->element()); }

/// Runtimes widen half precision for a whole run of operators, so its arithmetic has no one answer either.
bool roundsFreely(const Node& node) {
  if (node.has(kMovesData) || node.has(kReshapes)) return false;
  const auto isNarrow = [](const Value* value) { return holdsFloats(value) && elementBits(value->element()) < 32; };
  const auto anyValue = [&node](auto test) {
    return std::ranges::any_of(node.inputs(), test) || std::ranges::any_of(node.outputs(), test);
  };
  return anyValue(isNarrow) || (node.has(kRoundsFreely) && anyValue(holdsFloats));
}

/// 0 if the sizes are known only after evaluation.
uint64_t expectedBytes(const Node& node) {
  uint64_t bytes = 0;
  for (const Value* result : node.outputs()) {
    const auto dims = result && result->isUsed() ? result->type.staticShape() : std::nullopt;
    if (dims)
      bytes += packedBytes(result->element(), std::min(checkedCount(*dims).value_or(INT64_MAX), int64_t{1} << 48));
  }
  return bytes;
}

class Folder {
 public:
  Folder(Patch& patch, bool mayRound)
      : patch_(patch), unfolded_(patch.remembered<UnfoldedNodes>()), mayRound_(mayRound) {}

  bool fold(const Node& node) {
    if (!isFoldable(node)) return false;
    const Nodes group = mustStayUnfolded(node) ? Nodes{} : readersToFold(node);
    if (!group.empty())
      return std::ranges::all_of(group, [this](const Node* reader) { return replaceResults(*reader); });
    if (costOf(node) <= kMaxUnfoldedNodes) unfolded_.cost[&node] = costOf(node);
    return false;
  }

  bool replaceResults(const Node& node) {
    const OpDef& definition = *node.op().definition;
    const auto isConstant = [](const Value* operand) { return !operand || operand->constant(); };
    if (definition.recipe && node.outputs().size() == 1 && std::ranges::all_of(node.inputs(), isConstant)) {
      if (TensorRef lazy = definition.recipe(node)) return replaceResult(node.output(), std::move(lazy));
    }
    try {
      const std::vector<Datum> results = evaluate(node);
      for (size_t index = 0; index < node.outputs().size(); ++index) {
        Value* result = node.output(index);
        if (!result || !result->isUsed()) continue;
        if (!results[index].array) return false;
        replaceResult(result, makeTensor(*results[index].array));
      }
      return true;
    } catch (const Declined&) {
      return false;
    }
  }

 private:
  bool replaceResult(Value* result, TensorRef tensor) {
    Value* constant = patch_.constant(std::move(tensor));
    constant->type.quantization = result->type.quantization;
    return patch_.replace(result, constant);
  }

  bool isFoldable(const Node& node) const {
    const auto isKnown = [this](const Value* operand) {
      return !operand || operand->constant() || unfolded_.cost.contains(operand->producer());
    };
    const auto isTensor = [](const Value* result) { return !result || result->type.isTensor(); };
    return std::ranges::all_of(node.inputs(), isKnown) && !node.isOpaque() && node.op().definition->evaluate &&
           !node.has(kQuantizes) && node.subgraphs().empty() && isPure(node) &&
           std::ranges::all_of(node.outputs(), isTensor) && (mayRound_ || !roundsFreely(node));
  }

  size_t costOf(const Node& node) const {
    size_t cost = 1;
    for (const Value* operand : node.inputs()) {
      if (operand && operand->producer()) cost += unfolded_.cost.at(operand->producer());
    }
    return cost;
  }

  /// An upper bound on the stored bytes that go with `node`.
  static uint64_t bytesBehind(const Node& node) {
    uint64_t bytes = 0;
    for (const Value* operand : node.inputs()) {
      if (!operand || operand->uses().size() > node.inputs().size()) continue;
      if (!std::ranges::all_of(operand->uses(), [&node](const Use& use) { return use.node == &node; })) continue;
      bytes += operand->producer() ? bytesBehind(*operand->producer()) : operand->tensor->byteSize();
    }
    return bytes;
  }

  /// `node` alone if that does not grow the stored data; else all readers of its weight, if together they do not.
  Nodes readersToFold(const Node& node) const {
    if (costOf(node) > kMaxUnfoldedNodes + 1) return {};
    if (expectedBytes(node) <= kTinyBytes || expectedBytes(node) <= bytesBehind(node) + kTinyBytes) {
      return {patch_.model().node(node.id())};
    }
    const Value* weight = node.input(0);
    if (!weight || !weight->constant() || weight->uses().size() > kMaxReaders) return {};
    Nodes readers;
    uint64_t bytes = 0;
    for (const Use& use : weight->uses()) {
      if (use.index != 0 || use.node->graph() != node.graph() || !isFoldable(*use.node)) return {};
      readers.push_back(use.node);
      bytes += expectedBytes(*use.node);
    }
    sortStably(readers, {}, &Node::number);
    return bytes <= weight->tensor->byteSize() + kTinyBytes ? readers : Nodes{};
  }

  std::vector<Datum> evaluate(const Node& node) {
    const EvalLimits limits = limitsOfNextFold(patch_.model(), patch_.effort());
    std::vector<Datum> operands;
    for (const Value* operand : node.inputs()) {
      if (!operand) {
        operands.emplace_back();
      } else if (operand->producer()) {
        operands.push_back(evaluate(*operand->producer())[operand->resultIndex()]);
      } else {
        loadedBytes_ += operand->tensor->byteSize();
        if (loadedBytes_ > std::min(kMaxEvaluatedBytes, limits.steps)) decline("the operands are too large");
        *limits.spent += operand->tensor->byteSize();
        operands.push_back(Datum::tensor(operand->tensor->load()));
      }
    }
    return evaluateNode(node, operands, limits);
  }

  Patch& patch_;
  UnfoldedNodes& unfolded_;
  bool mayRound_;
  uint64_t loadedBytes_ = 0;
};

bool foldExactly(const Node& node, Patch& patch) { return Folder(patch, false).fold(node); }

bool foldWithRounding(const Node& node, Patch& patch) { return roundsFreely(node) && Folder(patch, true).fold(node); }

bool foldKnownContents(const Node& node, Patch& patch) {
  if (mustStayUnfolded(node)) return false;
  for (Value* result : node.outputs()) {
    if (!result || !result->contents || !result->isUsed() || node.has(kQuantizes)) continue;
    const auto numbers = toNumbers(*result->contents);
    if (!numbers) continue;
    patch.replace(result, patch.constant(Array::fromInts(result->element(), *result->type.staticShape(), *numbers)));
  }
  return !patch.isEmpty();
}

bool foldDequantization(const Node& node, Patch& patch) {
  const auto isConstant = [](const Value* operand) { return !operand || operand->constant(); };
  if (!std::ranges::all_of(node.inputs(), isConstant)) return false;
  patch.allowMoreData();
  return Folder(patch, true).replaceResults(node);
}

constexpr std::array kFoldRules{
    Rule{"fold-sizes", Exactness::Exact, "An integer tensor whose elements inference has proved becomes a constant", "",
         foldKnownContents},
    Rule{"fold-exact", Exactness::Exact,
         "A deterministic node over constants becomes its result, if the stored data does not grow", "", foldExactly,
         kPure},
    Rule{"fold-rounded", Exactness::Rounding, "The same for sums and functions whose last bits differ between runtimes",
         "", foldWithRounding, kPure},
    Rule{.name = "fold-dequantize",
         .exactness = Exactness::Exact,
         .identity = "DequantizeLinear of a weight becomes a float weight, which is larger",
         .operators = "DequantizeLinear",
         .apply = foldDequantization,
         .onRequest = true},
};

}  // namespace

constinit const Pass kFoldConstantsPass{"fold-constants", "Computes what does not depend on the inputs", kFoldRules};

}  // namespace netlathe
