#pragma once

// What a back end runs, and which rewrites suit it. docs/targets.md describes each field.

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "ir/node.h"

namespace netlathe {

struct Profile {
  template <typename T>
  using ByOperator = std::map<std::string, std::vector<T>, std::less<>>;

  std::string name;
  std::string summary;
  std::string source;
  std::string version;
  std::string dialect = "onnx";
  /// The result is for ONNX Runtime from release 1.N on. 0 for any other back end.
  int oldestRelease = 0;

  /// Operators go by "Conv" or "com.microsoft.Gelu". No types stand for all types, and no list for all operators.
  std::optional<ByOperator<ElementType>> operators;
  std::vector<ElementType> lackedTypes;
  /// Rules bring in these operators for these types alone.
  ByOperator<ElementType> madeTypes;
  /// The ranks that operand 0 may have.
  ByOperator<int64_t> operandRanks;
  ByOperator<int64_t> constantOperands;
  std::optional<int64_t> maxRank;
  std::optional<int64_t> maxSize;
  /// The most parts of a Split.
  std::optional<int64_t> maxSplit;
  bool staticShapes = false;
  bool explicitBroadcasts = false;
  bool sizesOnCpu = false;

  Strings passes;
  Strings skip;
  std::string layout;
  std::optional<int64_t> alignment;

  bool has(std::string_view op) const { return !operators || operators->contains(op); }
  bool has(std::string_view op, ElementType type) const;
  bool mayMake(std::string_view op, ElementType type) const;
};

/// As a profile spells it.
std::string profileLabel(const Operator& op);

/// The value whose type selects a kernel. It may be null.
const Value* typedValue(const Node& node);

/// The default target. Every other starts from its `madeTypes`.
const Profile& portableProfile();

struct BuiltInProfile {
  std::string_view name;
  std::string_view json;
};

/// The files of src/targets/profiles, by name.
std::vector<BuiltInProfile> builtInProfiles();

/// A built-in profile by its name, which may end in a release such as "@1.23", or the one that a JSON object describes.
/// Throws UsageError.
Profile findProfile(std::string_view nameOrJson);

/// Throws UsageError. A profile without a name of its own gets `name`.
Profile parseProfile(std::string_view json, std::string name);

}  // namespace netlathe
