#include <algorithm>
#include <array>
#include <bit>
#include <unordered_map>

#include "base/hash.h"
#include "ir/equality.h"
#include "passes/passes.h"
#include "rewrite/effects.h"
#include "rewrite/patch.h"
#include "tensor/compare.h"

namespace netlathe {
namespace {

uint64_t hashOfQuantization(const Type& type) {
  uint64_t hash = 0;
  if (!type.quantization) return hash;
  for (const float scale : type.quantization->scales) hash = combineHash(hash, std::bit_cast<uint32_t>(scale));
  return hash;
}

/// The constants that a walk has met. Weights are read only as far as it takes to tell them apart.
class KnownConstants {
 public:
  /// An equal constant that was met before, or null. Each constant is looked up once.
  Value* findEqual(Value* constant) {
    if (constant->number() >= met_.size()) met_.resize((2 * size_t{constant->number()}) + 1);
    if (met_[constant->number()]) return nullptr;
    met_[constant->number()] = true;
    const uint64_t kind = hashOfQuantization(constant->type);
    Value*& bySample = bySample_[combineHash(kind, fingerprint(*constant->tensor))];
    if (!isRelated(bySample, constant)) bySample = constant;
    if (bySample == constant) return nullptr;
    if (isSameValue(bySample, constant)) return bySample;
    Value*& byContent = byContent_[combineHash(kind, contentHash(*constant->tensor))];
    if (!isRelated(byContent, constant)) byContent = constant;
    return byContent != constant && isSameValue(byContent, constant) ? byContent : nullptr;
  }

 private:
  static bool isRelated(const Value* known, const Value* constant) {
    return known && known->isAlive() &&
           (constant->graph()->isWithin(known->graph()) || known->graph()->isWithin(constant->graph()));
  }

  std::vector<bool> met_;
  std::unordered_map<uint64_t, Value*> bySample_;
  std::unordered_map<uint64_t, Value*> byContent_;
};

/// Layers keep their own biases: see the rule `own-bias`.
const Value* ownBiasOf(const Node& node) {
  const Value* bias = node.input(2);
  const bool isLayer = !node.isOpaque() && node.op().definition->multiplyAdds && !node.has(kQuantizes);
  return bias && bias->constant() && isLayer && node.inputs().size() == 3 ? bias : nullptr;
}

bool mergeEqualConstants(const Node& node, Patch& patch) {
  auto& known = patch.remembered<KnownConstants>();
  const Value* bias = patch.model().dialect().statesTypes() ? nullptr : ownBiasOf(node);
  for (Value* operand : node.inputs()) {
    if (!operand || !operand->constant() || operand->isOutput() || operand == bias) continue;
    Value* equal = known.findEqual(operand);
    if (!equal) continue;
    if (operand->graph()->isWithin(equal->graph())) {
      patch.replace(operand, equal);
    } else if (!equal->isOutput() && patch.isEmpty()) {
      return patch.replace(equal, operand);
    }
  }
  return !patch.isEmpty();
}

/// Operators that only reshape are equal by their effect, however they spell it.
bool isKnownReshape(const Node& node) {
  return node.has(kReshapes) && node.output()->shape() && node.input(0)->type.isTensor();
}

bool mayCommute(const Node& node) { return node.has(kCommutative) && node.inputs().size() == 2; }

uint64_t hashOfComputation(const Node& node) {
  if (isKnownReshape(node)) {
    uint64_t hash = combineHash(0, node.input(0)->number());
    for (const Dim size : *node.output()->shape()) hash = combineHash(hash, size.hash());
    return hash;
  }
  uint64_t operands = 0;
  for (const Value* operand : node.inputs()) {
    const uint64_t part = operand && operand != ownBiasOf(node) ? operand->number() + 1 : 0;
    operands = mayCommute(node) ? operands + combineHash(0, part) : combineHash(operands, part);
  }
  return combineHash(operands, hashOfOperation(node));
}

bool sameOperands(const Node& a, const Node& b) {
  if (ownBiasOf(a) && ownBiasOf(b)) {
    return a.input(0) == b.input(0) && a.input(1) == b.input(1) && isSameValue(a.input(2), b.input(2));
  }
  return std::ranges::equal(a.inputs(), b.inputs()) ||
         (mayCommute(a) && mayCommute(b) && a.input(0) == b.input(1) && a.input(1) == b.input(0));
}

bool sameComputation(const Node& a, const Node& b) {
  if (isKnownReshape(a) && isKnownReshape(b)) {
    return a.input(0) == b.input(0) && sameShape(a.output()->type, b.output()->type);
  }
  return sameOperands(a, b) && sameOperation(a, b);
}

struct KnownComputations {
  std::unordered_map<uint64_t, const Node*> byHash;
};

bool mergeEqualNodes(const Node& node, Patch& patch) {
  // Runtimes find quantized operators by a dequantization of their own for each user, unless
  // quantization is part of a type.
  const bool dequantizes = !patch.model().dialect().statesTypes() && node.has(kQuantizes) && node.output() &&
                           isFloat(node.output()->element());
  // A node that alone reads its first operand has no equal.
  const bool isAlone = node.input(0) && node.input(0)->hasOneUse();
  if (isAlone || dequantizes || !isPure(node)) return false;
  const Node*& known = patch.remembered<KnownComputations>().byHash[hashOfComputation(node)];
  if (known && known != &node && known->isAlive() && node.graph()->isWithin(known->graph()) &&
      sameComputation(node, *known)) {
    // Another way to spell the same sizes may depend on a node that was visited before it.
    const bool mayDepend = !sameOperands(node, *known) && known->input(1) && known->input(1)->producer();
    return !(mayDepend && patch.isRevisit()) && patch.replace(node, known);
  }
  known = &node;
  return false;
}

constexpr std::array kDuplicateRules{
    Rule{"equal-constants", Exactness::Exact, "Constants of one type, shape and bits are one", "", mergeEqualConstants},
    Rule{"common-subexpressions", Exactness::Exact,
         "Deterministic nodes with the same operator, operands and attributes are one", "", mergeEqualNodes, kPure},
};

}  // namespace

constinit const Pass kDuplicatesPass{"duplicates", "Merges equal constants and equal nodes", kDuplicateRules};

}  // namespace netlathe
