// Finds blocks that repeat back to back in the order of the nodes, as layers do. A stretch of that order can always
// become one node, as no path leaves it and returns.

#include <algorithm>
#include <array>
#include <functional>
#include <map>
#include <span>
#include <string>
#include <unordered_map>
#include <unordered_set>
#include <utility>
#include <vector>

#include "base/hash.h"
#include "base/sort.h"
#include "base/text.h"
#include "ir/equality.h"
#include "ir/traversal.h"
#include "passes/passes.h"
#include "rewrite/effects.h"
#include "rewrite/rewriter.h"

namespace netlathe {
namespace {

constexpr std::array kOutlineRules{
    Rule{.name = "outline-blocks",
         .exactness = Exactness::Exact,
         .identity = "Blocks that differ only in their operands become calls of one local function",
         .onRequest = true,
         .undoes = "inline-functions"},
};

constexpr std::string_view kBlockDomain = "local";
constexpr int64_t kFirstIrWithFunctions = 8;
constexpr size_t kMinBlockNodes = 4;
constexpr size_t kMaxPeriodsTried = 32;

/// Equal for nodes that may stand in the same place of two blocks.
uint64_t outlineToken(const Node* node) {
  const bool mayMove =
      isPure(*node) && node->subgraphs().empty() && node->runsAfter().empty() && node->runsBefore().empty();
  return mayMove ? combineHash(hashOfOperation(*node), node->inputs().size()) : combineHash(0, node->number());
}

/// The distances at which short runs of tokens recur, most frequent first.
std::vector<size_t> likelyPeriods(std::span<const uint64_t> tokens) {
  std::unordered_map<uint64_t, size_t> lastSeen;
  std::map<size_t, size_t> votes;
  for (size_t start = 0; start + kMinBlockNodes <= tokens.size(); ++start) {
    uint64_t run = 0;
    for (const uint64_t token : tokens.subspan(start, kMinBlockNodes)) run = combineHash(run, token);
    const size_t distance = start - std::exchange(lastSeen.try_emplace(run, start).first->second, start);
    // A block that is too short may still serve in multiples.
    if (distance > 0) ++votes[distance * ((kMinBlockNodes + distance - 1) / distance)];
  }
  std::vector<size_t> periods;
  periods.reserve(votes.size());
  for (const auto& [period, count] : votes) periods.push_back(period);
  sortStably(periods, std::greater{}, [&votes](size_t period) { return votes[period]; });
  periods.resize(std::min(periods.size(), kMaxPeriodsTried));
  return periods;
}

struct RepeatedBlock {
  std::span<Node* const> nodes;
  /// What it reads from outside. A constant is listed for each read, as equal weights may have been merged.
  Values arguments;
  /// For each operand and then each result of each node: 0 if omitted, or else a number that stands for the value.
  /// The numbers count from 1, in the order in which values first appear.
  std::vector<size_t> wiring;
};

RepeatedBlock describeBlock(std::span<Node* const> nodes) {
  RepeatedBlock block{nodes, {}, {}};
  std::unordered_map<const Value*, size_t> numbers{{nullptr, 0}};
  size_t count = 0;
  for (const Node* node : nodes) {
    for (Value* operand : node->inputs()) {
      if (!numbers.contains(operand) || (operand && operand->kind() == ValueKind::Constant)) {
        numbers[operand] = ++count;
        block.arguments.push_back(operand);
      }
      block.wiring.push_back(numbers[operand]);
    }
    for (const Value* result : node->outputs()) block.wiring.push_back(result ? numbers[result] = ++count : 0);
  }
  return block;
}

/// The largest set of equal blocks of that length that do not overlap.
std::vector<RepeatedBlock> equalBlocks(const Nodes& nodes, std::span<const uint64_t> tokens, size_t period) {
  std::map<std::pair<std::vector<uint64_t>, std::vector<size_t>>, std::vector<RepeatedBlock>> groups;
  const auto same = [](const Node* a, const Node* b) { return sameOperation(*a, *b); };
  for (size_t start = 0; start + period < tokens.size();) {
    size_t end = start;
    while (end + period < tokens.size() && tokens[end] == tokens[end + period]) ++end;
    const bool repeats = end - start >= period;
    for (; repeats && start <= end; start += period) {
      RepeatedBlock block = describeBlock(std::span(nodes).subspan(start, period));
      const std::span<const uint64_t> own = tokens.subspan(start, period);
      std::vector<RepeatedBlock>& group = groups[{{own.begin(), own.end()}, block.wiring}];
      if (group.empty() || std::ranges::equal(group[0].nodes, block.nodes, same)) group.push_back(std::move(block));
    }
    start = std::max(start, end + 1);
  }
  std::vector<RepeatedBlock> largest;
  for (auto& [key, group] : groups) {
    const bool isBetter = group.size() > largest.size() ||
                          (group.size() == largest.size() && group[0].nodes.data() < largest[0].nodes.data());
    if (isBetter) largest = std::move(group);
  }
  return largest;
}

/// A node of a block, and one of its results.
using ResultPlace = std::pair<size_t, size_t>;

/// The results that are read outside of their block, in any of the blocks.
std::vector<ResultPlace> escapingResults(const std::vector<RepeatedBlock>& blocks) {
  std::vector<ResultPlace> places;
  for (const RepeatedBlock& block : blocks) {
    const std::unordered_set<const Node*> inside(block.nodes.begin(), block.nodes.end());
    const auto isOutside = [&inside](const Use& use) { return !inside.contains(use.node); };
    for (size_t index = 0; index < block.nodes.size(); ++index) {
      for (const Value* result : block.nodes[index]->outputs()) {
        if (result && std::ranges::any_of(result->uses(), isOutside)) places.emplace_back(index, result->resultIndex());
      }
    }
  }
  sortStably(places);
  places.erase(std::ranges::unique(places).begin(), places.end());
  return places;
}

Function* addBlockFunction(Model& model) {
  std::unordered_set<std::string> taken;
  for (const Function* function : model.functions()) taken.insert(function->name);
  size_t number = 1;
  while (taken.contains(cat("Block", number))) ++number;
  Function* function = model.addFunction(std::string(kBlockDomain), cat("Block", number));
  function->opsets = model.header.opsets;
  if (model.opsetVersion(kBlockDomain) == 0) model.header.opsets.push_back({std::string(kBlockDomain), 1});
  model.resolveOperators();
  return function;
}

void fillBlockFunction(Model& model, const Function& function, const RepeatedBlock& block,
                       std::span<const ResultPlace> places) {
  Graph* body = function.body;
  Values byNumber{nullptr};
  auto number = block.wiring.begin();
  const auto nextValues = [&](size_t count, Value* (Model::*add)(Graph*, std::string)) {
    Values values;
    for (; count > 0; --count, ++number) {
      if (*number == byNumber.size()) byNumber.push_back((model.*add)(body, {}));
      values.push_back(byNumber[*number]);
    }
    return values;
  };
  Nodes copies;
  for (const Node* node : block.nodes) {
    Values inputs = nextValues(node->inputs().size(), &Model::addInput);
    const Operator* op = model.findOperator(node->op().domain, node->op().type, {}, &function);
    copies.push_back(model.addNode(body, op, std::move(inputs),
                                   nextValues(node->outputs().size(), &Model::addUndefined), node->attributes));
    copies.back()->derivedFrom = {node->id()};
  }
  for (const auto& [node, result] : places) model.addOutput(body, copies[node]->output(result));
}

void outlineBlocks(Rewriter& rewriter) {
  Model& model = rewriter.model();
  if (model.header.irVersion < kFirstIrWithFunctions || !rewriter.mayApply(kOutlineRules[0])) return;
  sortNodes(model, model.mainGraph());
  const Nodes nodes = model.mainGraph()->nodes();
  std::vector<uint64_t> tokens(nodes.size());
  std::ranges::transform(nodes, tokens.begin(), outlineToken);
  // Each block leaves a call, and one copy stays as the body.
  const auto saving = [](const std::vector<RepeatedBlock>& blocks) {
    const int64_t length = blocks.empty() ? 0 : std::ssize(blocks[0].nodes);
    return (std::ssize(blocks) * (length - 1)) - length;
  };
  std::vector<RepeatedBlock> best;
  for (const size_t period : likelyPeriods(tokens)) {
    std::vector<RepeatedBlock> blocks = equalBlocks(nodes, tokens, period);
    if (saving(blocks) > saving(best)) best = std::move(blocks);
  }
  const std::vector<ResultPlace> places = escapingResults(best);
  if (places.empty()) return;
  const Function* function = addBlockFunction(model);
  fillBlockFunction(model, *function, best[0], places);
  Nodes removed;
  Nodes calls;
  for (const RepeatedBlock& block : best) {
    Values results;
    for (const auto& [node, result] : places) results.push_back(block.nodes[node]->output(result));
    // Results that are still in use wait for their new producer.
    std::for_each(block.nodes.rbegin(), block.nodes.rend(), [&model](Node* node) { model.erase(node); });
    removed.insert(removed.end(), block.nodes.begin(), block.nodes.end());
    calls.push_back(model.addNode(model.mainGraph(), model.findOperator(kBlockDomain, function->name), block.arguments,
                                  std::move(results)));
    for (const Node* node : block.nodes) calls.back()->derivedFrom.push_back(node->id());
  }
  // The log would give every call all of the nodes as its sources.
  rewriter.record(kOutlineRules[0], removed, {});
  for (const Node* call : calls) rewriter.log().rewrites.back().added.push_back(call->id());
}

}  // namespace

constinit const Pass kOutlinePass{.name = "outline",
                                  .summary = "Turns repeated blocks into local functions",
                                  .rules = kOutlineRules,
                                  .run = outlineBlocks,
                                  .dialect = "onnx"};

}  // namespace netlathe
