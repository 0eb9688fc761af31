#include <algorithm>
#include <array>
#include <optional>
#include <unordered_map>
#include <unordered_set>
#include <utility>

#include "analysis/inference.h"
#include "ir/equality.h"
#include "ir/traversal.h"
#include "ops/onnx/scan_layout.h"
#include "passes/onnx/build.h"
#include "passes/onnx/control_flow/regions.h"
#include "passes/passes.h"
#include "rewrite/effects.h"

namespace netlathe {
namespace {

constexpr int64_t kMaxUnrolledIterations = 64;
/// Nodes that unrolling may add on the promise that other rules remove them.
constexpr int64_t kMaxPassingNodes = 1024;

/// What Loop and Scan share: carried values, and then results that are stacked over the iterations.
struct LoopView {
  const Node* node;
  Graph* body;
  bool isScan;
  size_t carried;
  /// The place of the first carried value among the operands and the body's inputs, and among the body's outputs.
  size_t firstInput;
  size_t firstOutput;

  Value* initial(size_t index) const { return node->input(firstInput + index); }
  Value* current(size_t index) const { return body->inputs()[firstInput + index]; }
  Value* next(size_t index) const { return body->outputs()[firstOutput + index]; }
  bool isUsed(size_t index) const { return node->output(index) && node->output(index)->isUsed(); }
};

/// Nothing for another node, and for one whose body does not fit it.
std::optional<LoopView> viewOfLoop(const Node& node) {
  LoopView loop{&node, node.graphAttribute("body"), node.is("Scan"), 0, 0, 0};
  if (node.is("Loop") && node.inputs().size() >= 2) {
    loop = {&node, loop.body, false, node.inputs().size() - 2, 2, 1};
  } else if (const onnx::ScanLayout layout(node); loop.isScan && !layout.isBatched() && layout.isValid()) {
    loop.carried = layout.states();
  } else {
    return std::nullopt;
  }
  const auto hasDefault = [](const Value* input) { return input->tensor != nullptr; };
  const bool fits = loop.body && loop.body->inputs().size() == node.inputs().size() &&
                    loop.body->outputs().size() == loop.firstOutput + node.outputs().size() &&
                    loop.carried <= node.outputs().size() && std::ranges::none_of(loop.body->inputs(), hasDefault) &&
                    std::ranges::count(node.inputs().subspan(loop.firstInput), nullptr) == 0;
  return fits ? std::optional(loop) : std::nullopt;
}

/// How often the body runs, as far as that is proved.
Interval iterationsOf(const LoopView& loop) {
  const Node& node = *loop.node;
  if (loop.isScan) {
    const Dims* sizes = node.input(loop.carried)->shape();
    const auto axis = sizes ? checkedAxis(onnx::ScanLayout(node).inputAxis(loop.carried), sizes->size()) : std::nullopt;
    return axis ? (*sizes)[*axis].bounds() : Interval{.min = 0};
  }
  Interval most = {.min = node.input(0) ? 0 : Interval{}.max};
  if (const Value* limit = node.input(0); limit && limit->contents && limit->contents->size() == 1) {
    most = maximum(limit->contents->front(), 0).bounds();
  }
  const auto starts = node.input(1) ? onnx::soleNumber(node.input(1)) : 1;
  if (starts != 1) return {0, starts ? 0 : most.max};
  Value* continues = onnx::behindCopies(loop.body->outputs()[0]);
  if (continues == loop.body->inputs()[1] || onnx::soleNumber(continues) == 1) return most;
  // Runtimes differ on whether a loop without a condition may stop early.
  const bool stops = node.input(1) && onnx::soleNumber(continues) == 0;
  return {std::min<int64_t>(most.min, 1), stops ? std::min<int64_t>(most.max, 1) : most.max};
}

/// Whether the unrolled loop has no more nodes, once what depends on the counter alone is folded.
bool isWorthUnrolling(const LoopView& loop, int64_t count) {
  const Nodes inside = nodesWithin(loop.body);
  if ((count - 1) * std::ssize(inside) > kMaxPassingNodes) return false;
  std::unordered_set<const Value*> known(loop.body->inputs().begin(),
                                         loop.body->inputs().begin() + static_cast<ptrdiff_t>(loop.firstInput));
  const auto isKnown = [&known](const Value* operand) {
    return !operand || operand->constant() || known.contains(operand);
  };
  int64_t each = std::ssize(loop.node->inputs()) - static_cast<int64_t>(loop.firstInput + loop.carried);
  each += std::ssize(inside);
  int64_t once = 0;
  for (const Node* node : loop.body->nodes()) {
    const bool isTiny = node->outputs().size() == 1 && node->output() && node->output()->contents;
    if (isTiny && node->subgraphs().empty() && isPure(*node) && std::ranges::all_of(node->inputs(), isKnown)) {
      known.insert(node->output());
      --each;
    } else if (node->is("Identity")) {
      --each;
    }
  }
  for (size_t index = loop.carried; index < loop.node->outputs().size(); ++index) {
    each += loop.isUsed(index) ? 1 : 0;
    once += loop.isUsed(index) && count > 1 ? 1 : 0;
  }
  return (count * each) + once <= std::ssize(inside) + 1;
}

/// Runtimes take the sizes of what no iteration produced from the body's declaration.
Value* emptyStack(const LoopView& loop, size_t index, Patch& patch) {
  const std::optional<DeclaredType>& declared = loop.body->outputDeclarations[loop.firstOutput + index].type;
  std::optional<Ints> sizes = declared ? typeOf(*declared).staticShape() : std::nullopt;
  if (!sizes || loop.next(index)->type.staticShape() != sizes) return nullptr;
  sizes->insert(sizes->begin(), 0);
  return patch.constant(Array(loop.next(index)->element(), *sizes));
}

Values argumentsOfIteration(const LoopView& loop, const Values& state, int64_t step, int64_t count, Patch& patch) {
  Values arguments;
  if (!loop.isScan) {
    arguments = {patch.scalar(ElementType::Int64, static_cast<double>(step)), patch.scalar(ElementType::Bool, 1)};
  }
  arguments.insert(arguments.end(), state.begin(), state.end());
  const onnx::ScanLayout layout(*loop.node);
  for (size_t index = arguments.size(); index < loop.node->inputs().size(); ++index) {
    const int64_t place = layout.readsBackward(index) ? count - 1 - step : step;
    Value* position = patch.scalar(ElementType::Int64, static_cast<double>(place));
    // The copies of the body are attached at once, so what they read must be too.
    arguments.push_back(patch.op("Gather", {loop.node->input(index), position}, {{"axis", layout.inputAxis(index)}}));
    patch.adoptLastDraft(*loop.node);
  }
  return arguments;
}

Value* stackOfIterations(const LoopView& loop, size_t index, Values items, Patch& patch) {
  if (items.empty()) return emptyStack(loop, index, patch);
  const auto differs = [&items](const Value* item) {
    return item != items[0] && !sameShape(item->type, items[0]->type);
  };
  if (std::ranges::any_of(items, differs)) return nullptr;
  const onnx::ScanLayout layout(*loop.node);
  const int64_t axis = loop.isScan ? layout.outputAxis(index) : 0;
  if (loop.isScan && layout.writesBackward(index)) std::ranges::reverse(items);
  for (Value*& item : items) item = onnx::unsqueeze(patch, item, {axis});
  return onnx::concat(patch, std::move(items), axis);
}

bool unrollLoop(const Node& node, Patch& patch) {
  const auto loop = viewOfLoop(node);
  if (!loop || !hasUsedResult(node)) return false;
  const auto [count, most] = iterationsOf(*loop);
  if (count != most || count > kMaxUnrolledIterations || (loop->isScan && count == 0)) return false;
  const auto isScalar = [](const Value* input) { return input->rank() == 0; };
  if (!std::ranges::all_of(loop->body->inputs().first(loop->firstInput), isScalar)) return false;
  // Copies of a seeded random node would each start the same stream again.
  if ((count > 1 && !isPure(node)) || !isWorthUnrolling(*loop, count)) return false;
  patch.adopt({}, node);
  Values state;
  for (size_t index = 0; index < loop->carried; ++index) state.push_back(loop->initial(index));
  std::vector<Values> stacks(node.outputs().size());
  for (int64_t step = 0; step < count; ++step) {
    const Values outputs =
        onnx::inlineBody(patch, node, loop->body, argumentsOfIteration(*loop, state, step, count, patch));
    for (size_t index = 0; index < stacks.size(); ++index) {
      (index < loop->carried ? state[index] : stacks[index].emplace_back()) = outputs[loop->firstOutput + index];
    }
  }
  for (size_t index = 0; index < stacks.size(); ++index) {
    if (!loop->isUsed(index)) continue;
    patch.replace(node.output(index),
                  index < loop->carried ? state[index] : stackOfIterations(*loop, index, stacks[index], patch));
  }
  return true;
}

constexpr std::array kLoopRules{
    Rule{"loop-unroll", Exactness::Exact, "A loop of known length becomes copies of its body, if that is no larger",
         "Loop Scan", unrollLoop},
    Rule{"loop-unchanged-values", Exactness::Exact, "A carried value that no iteration changes is read from outside"},
    Rule{"loop-invariants", Exactness::Exact,
         "Work that is the same in every iteration is done before, if it cannot fail or the loop is proved to run"},
    Rule{"loop-unused-values", Exactness::Exact, "Carried and stacked values that no used result depends on go"},
};
constexpr const Rule& kLoopUnchangedValues = kLoopRules[1];
constexpr const Rule& kLoopInvariants = kLoopRules[2];
constexpr const Rule& kLoopUnusedValues = kLoopRules[3];

void captureUnchangedValues(Rewriter& rewriter, const LoopView& loop) {
  for (size_t index = 0; index < loop.carried && rewriter.mayApply(kLoopUnchangedValues); ++index) {
    Value* initial = loop.initial(index);
    Value* current = loop.current(index);
    const Value* next = onnx::behindCopies(loop.next(index));
    const bool isUnchanged = next == current || isSameValue(next, initial);
    if (!isUnchanged || !initial->type.isTensor() || (!current->isUsed() && !loop.isUsed(index))) continue;
    onnx::redirectUses(rewriter.model(), current, initial);
    if (loop.isUsed(index)) onnx::redirectUses(rewriter.model(), loop.node->output(index), initial);
    rewriter.record(kLoopUnchangedValues, {}, {});
  }
}

bool cannotFail(const Node& node) {
  // A Cast may fail to read a string.
  const bool isUnary = node.has(kElementwise) && node.inputs().size() == 1 && node.input(0) &&
                       node.input(0)->element() != ElementType::String;
  if (isUnary || node.is("Shape") || node.is("Size")) return true;
  if (!node.is("Add") && !node.is("Sub") && !node.is("Mul")) return false;
  const Type& a = node.input(0)->type;
  const Type& b = node.input(1)->type;
  return a.rank() == 0 || b.rank() == 0 || sameShape(a, b);
}

void moveOutInvariants(Rewriter& rewriter, const LoopView& loop) {
  const bool runs = iterationsOf(loop).min > 0;
  const auto isReturned = [](const Value* result) { return result && result->isOutput(); };
  sortNodes(rewriter.model(), loop.body);
  for (Node* node : loop.body->nodes()) {
    if (!onnx::readsOnlyOuterValues(*node) || std::ranges::any_of(node->outputs(), isReturned)) continue;
    if ((!runs && !cannotFail(*node)) || !rewriter.mayApply(kLoopInvariants)) continue;
    rewriter.record(kLoopInvariants, {node}, {onnx::moveOut(rewriter.model(), node)});
  }
}

/// What the used results, the condition and the effects of a loop depend on, over any number of iterations.
class LoopNeeds {
 public:
  explicit LoopNeeds(const LoopView& loop) : loop_(loop), unneeded_(loop.node->outputs().size(), true) {
    for (size_t index = 0; index < loop.carried; ++index) carriedPlaces_[loop.current(index)] = index;
    if (!loop.isScan) pending_.push_back(loop.body->outputs()[0]);
    for (const Node* node : loop.body->nodes()) {
      if (!isErasable(*node)) needNode(node);
    }
    for (size_t index = 0; index < unneeded_.size(); ++index) {
      if (loop.isUsed(index)) needResult(index);
    }
    // Before version 11 a Loop must carry something.
    if (!loop.isScan && loop.node->version() < 11 && loop.carried > 0) needResult(0);
    while (!pending_.empty()) {
      const Value* value = pending_.back();
      pending_.pop_back();
      if (!value || value->graph() != loop.body) continue;
      if (value->producer()) needNode(value->producer());
      if (const auto place = carriedPlaces_.find(value); place != carriedPlaces_.end()) needResult(place->second);
    }
  }

  const std::vector<bool>& unneededResults() const { return unneeded_; }
  bool needs(const Node* node) const { return nodes_.contains(node); }

 private:
  void needResult(size_t index) {
    if (unneeded_[index]) pending_.push_back(loop_.next(index));
    unneeded_[index] = false;
  }

  void needNode(const Node* node) {
    if (!nodes_.insert(node).second) return;
    pending_.insert(pending_.end(), node->inputs().begin(), node->inputs().end());
    for (Value* captured : capturedValues(*node)) pending_.push_back(captured);
  }

  LoopView loop_;
  std::vector<bool> unneeded_;
  std::unordered_map<const Value*, size_t> carriedPlaces_;
  std::unordered_set<const Node*> nodes_;
  Values pending_;
};

void dropUnusedValues(Rewriter& rewriter, Node* node, const LoopView& loop) {
  if (!hasUsedResult(*node) || !rewriter.mayApply(kLoopUnusedValues)) return;
  const LoopNeeds needs(loop);
  const std::vector<bool>& unneeded = needs.unneededResults();
  Values results = onnx::unmarked(node->outputs(), unneeded);
  if (results.size() == unneeded.size()) return;
  Model& model = rewriter.model();
  const auto marksFrom = [&unneeded](size_t first, size_t count) {
    std::vector<bool> marks(first);
    marks.insert(marks.end(), unneeded.begin(), unneeded.begin() + static_cast<ptrdiff_t>(count));
    return marks;
  };
  onnx::removeOutputs(model, loop.body, marksFrom(loop.firstOutput, unneeded.size()));
  Nodes removed = loop.body->nodes();
  std::erase_if(removed, [&needs](const Node* inner) { return needs.needs(inner); });
  std::for_each(removed.rbegin(), removed.rend(), [&model](Node* inner) { model.erase(inner); });
  removed.insert(removed.begin(), node);
  for (size_t index = loop.carried; index-- > 0;) {
    if (unneeded[index]) model.erase(loop.current(index));
  }
  Attributes attributes = node->attributes;
  for (const std::string_view name : {"scan_output_axes", "scan_output_directions"}) {
    const Ints rest = onnx::unmarked(node->intsAttribute(name), unneeded, loop.carried);
    attributes = rest.empty() ? withoutAttribute(attributes, name) : withAttribute(attributes, name, rest);
  }
  Values inputs = onnx::unmarked(node->inputs(), marksFrom(loop.firstInput, loop.carried));
  rewriter.record(kLoopUnusedValues, removed,
                  {onnx::reissue(model, node, std::move(inputs), std::move(results), std::move(attributes))});
}

void restructureLoops(Rewriter& rewriter) {
  const auto isLoop = [](const Node& node) { return node.is("Loop") || node.is("Scan"); };
  for (Node* node : onnx::restructurableNodes(rewriter.model(), isLoop)) {
    const auto loop = viewOfLoop(*node);
    if (!loop) continue;
    captureUnchangedValues(rewriter, *loop);
    moveOutInvariants(rewriter, *loop);
    dropUnusedValues(rewriter, node, *loop);
  }
}

}  // namespace

constinit const Pass kLoopsPass{.name = "loops",
                                .summary = "Unrolls short loops, and takes needless work out of others",
                                .rules = kLoopRules,
                                .run = restructureLoops,
                                .dialect = "onnx"};

}  // namespace netlathe
