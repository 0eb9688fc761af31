#pragma once

// What changes from one version of a standard operator to the next.

#include <functional>
#include <string_view>

#include "base/error.h"
#include "rewrite/patch.h"

namespace netlathe::onnx {

/// The reason why a node has no equal in the opset that is asked for.
class Inexpressible : public Error {
 public:
  using Error::Error;
};

template <typename... Parts>
[[noreturn]] void refuseNode(const Parts&... reason) {
  throw Inexpressible(cat(reason...));
}

/// A node on its way through the versions of its operator.
struct NodeForm {
  /// As it was, with the facts of its results.
  const Node& original;
  /// Makes nodes in the opset at the end of the way.
  Patch& patch;
  std::string_view type;
  Values inputs;
  Attributes attributes;
  /// Turns result 0 of the new node into that of the original.
  std::function<Value*(Value*)> restoreResult;

  Value* input(size_t index) const { return index < inputs.size() ? inputs[index] : nullptr; }
  void setInput(size_t index, Value* value);
  void set(std::string_view name, AttributeValue value);
  void drop(std::string_view name);

  template <typename T>
  T get(std::string_view name, T fallback) const {
    for (const Attribute& each : attributes) {
      if (each.name == name && each.as<T>()) return *each.as<T>();
    }
    return fallback;
  }
};

using Adapter = void (*)(NodeForm&);

/// A version of some operators that does more than allow other types.
struct VersionStep {
  /// Separated by spaces.
  std::string_view operators;
  int since;
  /// Attributes that only one side has, each with the value that changes nothing: "ceil_mode=0 dilations=1".
  /// A "*" stands for any value.
  std::string_view neutral;
  Adapter up = nullptr;
  Adapter down = nullptr;
};

std::span<const VersionStep> versionSteps();

/// The step of the older name, in the version that withdraws it, leads to the newer one.
struct Renaming {
  std::string_view older;
  std::string_view newer;
  int since;
};

std::span<const Renaming> renamings();

/// The step from one version of an operator to the next. Null if nobody has worked out what it changes.
const VersionStep* findStep(const Signature& older, const Signature& newer);

/// Removes the attributes that the step lists and `destination` lacks, if their values change nothing.
void dropNeutralAttributes(NodeForm& form, const VersionStep& step, const Signature& destination);

}  // namespace netlathe::onnx
