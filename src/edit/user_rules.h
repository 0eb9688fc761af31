#pragma once

// Rules that the user writes in JavaScript. wasm/src/rules.ts is the other side of this JSON.

#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "rewrite/pass.h"

namespace netlathe {

/// What a user's rule can read and draft during one call. Nodes and values go by their numbers in the model.
class RuleCall {
 public:
  explicit RuleCall(Patch& patch) : patch_(patch) {}

  /// Describes a node or a value, or drafts a node or a constant, whose tensors refer to `buffers`.
  std::string answer(std::string_view request, const std::vector<PayloadRef>& buffers);
  const Value& value(uint32_t number) const;

 private:
  Patch& patch_;
};

/// The user's rules as one pass. It must outlive every log and report that names them.
class UserRules {
 public:
  /// Calls the rule with that index on a node. It gives a JSON array of what replaces the node's results, which is
  /// empty if the rule declines, or throws Error.
  using Caller = std::function<std::string(size_t rule, uint32_t node, RuleCall& call)>;

  /// `rules` is a JSON array of {name, operators, opsets, exact, grows}. A name that is taken is a UsageError.
  UserRules(std::string_view rules, Caller caller, const Model& model);
  UserRules(const UserRules&) = delete;
  UserRules& operator=(const UserRules&) = delete;
  ~UserRules();

  const Pass& pass() const { return pass_; }
  /// One for each rule with a refused patch at a node that is still there.
  Strings hints() const;

 private:
  class Entry;

  Caller caller_;
  std::vector<std::unique_ptr<Entry>> entries_;
  std::vector<Rule> rules_;
  Pass pass_;
};

}  // namespace netlathe
