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
  /// Runs only on request.
  Lossy,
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
};

/// A set of rules, and perhaps a walk over the whole graph that applies some of them.
struct Pass {
  std::string_view name;
  std::string_view summary;
  std::span<const Rule> rules;
  void (*run)(Rewriter&) = nullptr;
  /// The dialect that it is for; empty for all.
  std::string_view dialect;
  bool needsStaticShapes = false;
  bool changesGraph = true;
};

/// Stages run in order, again and again until nothing changes. The rules of a stage's passes share one walk.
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
