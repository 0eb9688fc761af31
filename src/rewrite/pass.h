#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "ir/model.h"

namespace netlathe {

class Patch;
class Rewriter;

enum class Exactness : uint8_t {
  /// Every bit of every result stays, apart from the sign of a zero and the payload of a NaN.
  Exact,
  /// Equal in real arithmetic.
  Rounding,
};

/// As a rule's `operators`: the calls of local functions.
inline constexpr std::string_view kCalls = "(calls)";

/// The code of a rule that is not built in. It is told what became of each of its patches.
class OutsideRule {
 public:
  OutsideRule() = default;
  OutsideRule(const OutsideRule&) = delete;
  OutsideRule& operator=(const OutsideRule&) = delete;
  virtual ~OutsideRule() = default;

  virtual bool startsFrom(const Operator& op) const = 0;
  virtual bool apply(const Node& node, Patch& patch) = 0;
  virtual void applied(const Node& node, const Patch& patch) = 0;
  virtual void refused(const Node& node, std::string_view reason) = 0;
};

struct Rule {
  std::string_view name;
  Exactness exactness;
  /// What it does and why that is safe, in one line.
  std::string_view identity;
  /// The operators that it starts from, separated by spaces. Empty for all that have `traits`.
  std::string_view operators;
  /// Reads the graph around the node and fills in the patch; false to decline.
  /// Null for a rule that its pass applies by itself.
  bool (*apply)(const Node&, Patch&) = nullptr;
  Traits traits = 0;
  /// It runs only when it is named.
  bool onRequest = false;
  /// It waits until the other rules of its stage have nothing left to do, and all sizes are proved that can be.
  bool waits = false;
  /// The rules that it is the reverse of, separated by spaces. They are off while it is on.
  std::string_view undoes;
  /// In place of `operators` and `apply`.
  OutsideRule* outside = nullptr;
  std::string_view otherName;

  bool isCalled(std::string_view word) const { return word == name || (!otherName.empty() && word == otherName); }
};

constexpr Rule waiting(Rule rule) {
  rule.waits = true;
  return rule;
}

/// A set of rules. The driver offers each node to those that have `apply`. Then `run`, if there is one, applies
/// the others across the whole model, whose facts are inferred by then.
struct Pass {
  std::string_view name;
  std::string_view summary;
  std::span<const Rule> rules;
  void (*run)(Rewriter&) = nullptr;
  /// The dialect that it is for; empty for all.
  std::string_view dialect;
};

/// The first stage runs until nothing changes. Then the next one runs, and any change goes back to the first.
/// The rules of a stage's passes share one walk.
struct Pipeline {
  std::string_view name;
  std::string_view summary;
  std::vector<std::vector<const Pass*>> stages;
};

struct PassCatalogue {
  std::vector<const Pass*> passes;
  /// The first is the default.
  std::vector<Pipeline> pipelines;
};

}  // namespace netlathe
