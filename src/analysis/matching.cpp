#include "analysis/matching.h"

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <initializer_list>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>

#include "base/hash.h"
#include "base/text.h"
#include "ir/equality.h"
#include "ir/traversal.h"
#include "tensor/compare.h"

namespace netlathe {
namespace {

/// What two nodes of one operator may have in common, from the most telling to the least.
enum class Likeness : uint8_t { NameAndStructure, Structure, ResultName, NodeName, Operands, Weights };
constexpr size_t kLikenesses = 6;

/// A smaller constant, such as an axis, says little about which node reads it.
constexpr int64_t kTellingWeight = 16;

uint64_t hashOfText(std::string_view text) { return std::hash<std::string_view>{}(text); }

Nodes inRunOrderIfAny(const Graph& graph) {
  RunOrder order = runOrder(&graph);
  return order.onCycle ? graph.nodes() : std::move(order.nodes);
}

bool sameOperatorName(const Operator& a, const Operator& b) {
  return a.type == b.type && a.overload == b.overload && (a.domain == b.domain || (a.isStandard && b.isStandard));
}

/// Hashes a node by each likeness. `numberOf` gives the number that a value has in the second model, if any.
class LikenessKeys {
 public:
  using NumberOf = std::function<std::optional<uint32_t>(const Value&)>;
  explicit LikenessKeys(NumberOf numberOf) : numberOf_(std::move(numberOf)) {}

  std::optional<uint64_t> of(const Node& node, Likeness likeness) {
    const std::optional<uint64_t> key = ofAnyOperator(node, likeness);
    return key ? std::optional(combineHash(*key, hashOfText(node.op().type))) : std::nullopt;
  }

 private:
  std::optional<uint64_t> ofAnyOperator(const Node& node, Likeness likeness) {
    const std::string_view result = node.output() ? std::string_view(node.output()->name) : "";
    switch (likeness) {
      case Likeness::NameAndStructure:
        return ofOperands(node, combineHash(hashOfOperation(node), hashOfText(result)), true);
      case Likeness::Structure:
        return ofOperands(node, hashOfOperation(node), true);
      case Likeness::ResultName:
        return result.empty() ? std::nullopt : std::optional(hashOfText(result));
      case Likeness::NodeName:
        return node.name.empty() ? std::nullopt : std::optional(hashOfText(node.name));
      case Likeness::Operands:
        return ofOperands(node, 0, false);
      case Likeness::Weights:
        break;
    }
    for (const Value* operand : node.inputs()) {
      if (operand && operand->constant() && operand->tensor->count() >= kTellingWeight) return ofConstant(*operand);
    }
    return std::nullopt;
  }

  std::optional<uint64_t> ofOperands(const Node& node, uint64_t key, bool withConstants) {
    for (const Value* operand : node.inputs()) {
      if (!operand || operand->kind() == ValueKind::Undefined) continue;
      if (operand->kind() == ValueKind::Constant) {
        if (withConstants) key = combineHash(key, ofConstant(*operand));
      } else if (const std::optional<uint32_t> number = numberOf_(*operand)) {
        key = combineHash(key, *number);
      } else {
        return std::nullopt;
      }
    }
    return key;
  }

  uint64_t ofConstant(const Value& constant) {
    const auto [entry, isNew] = fingerprints_.try_emplace(&constant);
    if (isNew) entry->second = fingerprint(*constant.tensor);
    return entry->second;
  }

  NumberOf numberOf_;
  std::unordered_map<const Value*, uint64_t> fingerprints_;
};

}  // namespace

/// Walks each pair of graphs forward, so that every match lets the users of its results match, and then backward.
class NodeMatcher {
 public:
  explicit NodeMatcher(Matching& matching)
      : matching_(matching),
        firstKeys_([&matching](const Value& value) {
          const Value* partner = matching.partner(value);
          return partner ? std::optional(partner->number()) : std::nullopt;
        }),
        secondKeys_([](const Value& value) { return std::optional(value.number()); }) {}

  /// With all the graphs inside them.
  void match(const Graph& first, const Graph& second, bool inputsByName) {
    pending_ = {{&first, &second}};
    while (!pending_.empty()) {
      const auto [a, b] = pending_.back();
      pending_.pop_back();
      pairInputs(*a, *b, inputsByName && a == &first);
      matchNodes(*a, *b);
    }
  }

 private:
  using Operands = std::span<Value* const>;
  /// The nodes of the second graph by key, last first.
  using Index = std::unordered_map<uint64_t, Nodes>;

  void pairInputs(const Graph& first, const Graph& second, bool byName) {
    std::unordered_map<std::string_view, const Value*> unpaired;
    if (byName) {
      for (const Value* input : second.inputs()) unpaired.emplace(input->name, input);
      for (const Value* input : first.inputs()) {
        if (const auto entry = unpaired.extract(input->name)) matching_.values_[input->number()] = entry.mapped();
      }
    }
    for (size_t index = 0; index < std::min(first.inputs().size(), second.inputs().size()); ++index) {
      const Value*& partner = matching_.values_[first.inputs()[index]->number()];
      if (!partner && (!byName || unpaired.contains(second.inputs()[index]->name))) partner = second.inputs()[index];
    }
  }

  void matchNodes(const Graph& first, const Graph& second) {
    using enum Likeness;
    const Nodes nodes = inRunOrderIfAny(first);
    candidates_ = inRunOrderIfAny(second);
    std::ranges::reverse(candidates_);
    indexes_ = {};
    for (const Node* node : nodes) matchNode(*node, {NameAndStructure, Structure, ResultName, NodeName});
    for (const Node* node : nodes) matchNode(*node, {Structure, Weights, Operands});
    matchProducers(first.outputs(), second.outputs());
    for (const Node* node : nodes) {
      if (const Node* partner = matching_.partner(*node)) matchProducers(node->inputs(), partner->inputs());
    }
  }

  void matchNode(const Node& node, std::initializer_list<Likeness> likenesses) {
    for (const Likeness likeness : likenesses) {
      if (matching_.partner(node)) return;
      const std::optional<uint64_t> key = firstKeys_.of(node, likeness);
      if (!key) continue;
      Nodes& alike = indexFor(likeness)[*key];
      while (!alike.empty() && matching_.isTaken(*alike.back())) alike.pop_back();
      if (!alike.empty()) pairNodes(node, *alike.back());
    }
  }

  Index& indexFor(Likeness likeness) {
    std::optional<Index>& index = indexes_[static_cast<size_t>(likeness)];
    if (index) return *index;
    Index built;
    for (Node* node : candidates_) {
      const std::optional<uint64_t> key = matching_.isTaken(*node) ? std::nullopt : secondKeys_.of(*node, likeness);
      if (key) built[*key].push_back(node);
    }
    return index.emplace(std::move(built));
  }

  /// Goes on backward from each new pair, also out of a subgraph.
  void matchProducers(Operands first, Operands second) {
    for (std::vector<std::pair<Operands, Operands>> lists{{first, second}}; !lists.empty();) {
      const auto [own, other] = lists.back();
      lists.pop_back();
      for (size_t index = 0; index < std::min(own.size(), other.size()); ++index) {
        const Node* a = own[index] ? own[index]->producer() : nullptr;
        const Node* b = other[index] ? other[index]->producer() : nullptr;
        if (!a || !b || matching_.partner(*a) || matching_.isTaken(*b)) continue;
        pairNodes(*a, *b);
        if (matching_.partner(*a)) lists.emplace_back(a->inputs(), b->inputs());
      }
    }
  }

  void pairNodes(const Node& first, const Node& second) {
    if (!sameOperatorName(first.op(), second.op())) return;
    matching_.nodes_[first.number()] = &second;
    matching_.taken_[second.number()] = true;
    for (size_t index = 0; index < first.outputs().size(); ++index) {
      if (const Value* result = first.output(index)) matching_.values_[result->number()] = second.output(index);
    }
    for (const Attribute& attribute : first.attributes) {
      const Attribute* other = attribute.graphs().empty() ? nullptr : second.attribute(attribute.name);
      for (size_t index = 0; other && index < std::min(attribute.graphs().size(), other->graphs().size()); ++index) {
        pending_.emplace_back(attribute.graphs()[index], other->graphs()[index]);
      }
    }
  }

  Matching& matching_;
  LikenessKeys firstKeys_;
  LikenessKeys secondKeys_;
  std::vector<std::pair<const Graph*, const Graph*>> pending_;
  Nodes candidates_;
  std::array<std::optional<Index>, kLikenesses> indexes_;
};

Matching::Matching(const Model& first, const Model& second)
    : nodes_(first.nodeLimit()), values_(first.valueLimit()), taken_(second.nodeLimit()) {
  NodeMatcher matcher(*this);
  matcher.match(*first.mainGraph(), *second.mainGraph(), true);
  const auto keyOf = [](const Function* function) {
    return cat(function->domain, '\0', function->name, '\0', function->overload);
  };
  std::unordered_map<std::string, const Function*> unpaired;
  for (const Function* function : second.functions()) unpaired.emplace(keyOf(function), function);
  for (const Function* function : first.functions()) {
    const auto entry = unpaired.extract(keyOf(function));
    if (!entry) continue;
    functions_.emplace(function, entry.mapped());
    matcher.match(*function->body, *entry.mapped()->body, false);
  }
}

const Function* Matching::partner(const Function& function) const {
  const auto found = functions_.find(&function);
  return found == functions_.end() ? nullptr : found->second;
}

}  // namespace netlathe
