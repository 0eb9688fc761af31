#include "ir/equality.h"

#include <algorithm>
#include <functional>
#include <span>
#include <string>
#include <unordered_map>

#include "base/hash.h"
#include "tensor/compare.h"

namespace netlathe {
namespace {

bool sameOperator(const Operator& a, const Operator& b) {
  if (a.definition || b.definition) return a.definition == b.definition && a.version == b.version;
  return a.domain == b.domain && a.type == b.type && a.overload == b.overload;
}

bool sameInputDeclaration(const Value* a, const Value* b) {
  if (a->tensor || b->tensor) return false;
  return a->declaration && b->declaration ? a->declaration->type == b->declaration->type
                                          : a->declaration == b->declaration;
}

/// Pairs off the values that two graphs define. It recurses over nesting alone.
class GraphMatcher {
 public:
  bool matchOperations(const Node& a, const Node& b) {
    const auto hasEqual = [&](const Attribute& own) {
      const Attribute* other = b.attribute(own.name);
      return other && matchAttributes(own, *other);
    };
    return sameOperator(a.op(), b.op()) && a.inputs().size() == b.inputs().size() &&
           a.outputs().size() == b.outputs().size() && a.attributes.size() == b.attributes.size() &&
           std::ranges::all_of(a.attributes, hasEqual);
  }

  bool matchGraphs(const Graph& a, const Graph& b) {
    const auto match = [this](const Node* first, const Node* second) { return matchNodes(*first, *second); };
    return std::ranges::equal(a.inputs(), b.inputs(), sameInputDeclaration) && pairOff(a.inputs(), b.inputs()) &&
           std::ranges::equal(a.nodes(), b.nodes(), match) && matchOperands(a.outputs(), b.outputs());
  }

 private:
  bool matchAttributes(const Attribute& a, const Attribute& b) {
    if (a.graphs().empty()) return sameAttributeValue(a.value, b.value);
    return std::ranges::equal(a.graphs(), b.graphs(),
                              [this](const Graph* first, const Graph* second) { return matchGraphs(*first, *second); });
  }

  bool matchNodes(const Node& a, const Node& b) {
    return !a.kept && !b.kept && a.runsAfter().empty() && b.runsAfter().empty() && matchOperations(a, b) &&
           matchOperands(a.inputs(), b.inputs()) && pairOff(a.outputs(), b.outputs());
  }

  bool matchOperands(std::span<Value* const> a, std::span<Value* const> b) const {
    return std::ranges::equal(a, b, [this](const Value* first, const Value* second) {
      const auto partner = partners_.find(first);
      return partner == partners_.end() ? isSameValue(first, second) : partner->second == second;
    });
  }

  bool pairOff(std::span<Value* const> a, std::span<Value* const> b) {
    for (size_t index = 0; index < a.size(); ++index) {
      if ((a[index] == nullptr) != (b[index] == nullptr)) return false;
      if (a[index]) partners_[a[index]] = b[index];
    }
    return true;
  }

  std::unordered_map<const Value*, const Value*> partners_;
};

uint64_t hashOfAttribute(const Attribute& attribute) {
  uint64_t hash = std::hash<std::string>{}(attribute.name);
  if (const auto* number = attribute.as<int64_t>()) return combineHash(hash, static_cast<uint64_t>(*number));
  if (const auto* number = attribute.as<float>()) return combineHash(hash, std::hash<float>{}(*number));
  if (const auto* text = attribute.as<std::string>()) return combineHash(hash, std::hash<std::string>{}(*text));
  if (const auto* tensor = attribute.as<TensorRef>(); tensor && (*tensor)->isLoadable()) {
    return combineHash(hash, fingerprint(**tensor));
  }
  if (const auto* numbers = attribute.as<Ints>()) {
    for (const int64_t number : *numbers) hash = combineHash(hash, static_cast<uint64_t>(number));
  }
  for (const Graph* graph : attribute.graphs()) hash = combineHash(hash, hashOfGraph(*graph));
  return hash;
}

}  // namespace

bool isSameValue(const Value* a, const Value* b) {
  return a == b || (a && b && a->constant() && b->constant() && sameQuantization(a->type, b->type) &&
                    sameTensor(*a->tensor, *b->tensor));
}

bool sameOperation(const Node& a, const Node& b) { return GraphMatcher().matchOperations(a, b); }

uint64_t hashOfOperation(const Node& node) {
  uint64_t attributes = 0;
  for (const Attribute& attribute : node.attributes) attributes += hashOfAttribute(attribute);
  return combineHash(attributes, std::hash<std::string>{}(node.op().type) + node.outputs().size());
}

bool sameGraph(const Graph& a, const Graph& b) { return GraphMatcher().matchGraphs(a, b); }

uint64_t hashOfGraph(const Graph& graph) {
  uint64_t hash = graph.inputs().size();
  for (const Node* node : graph.nodes()) {
    hash = combineHash(hash, hashOfOperation(*node));
    for (const Value* operand : node->inputs()) {
      if (operand && operand->constant()) hash = combineHash(hash, fingerprint(*operand->tensor));
    }
  }
  return hash;
}

}  // namespace netlathe
