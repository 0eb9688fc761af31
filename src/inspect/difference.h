#pragma once

// How one model differs from another: see docs/inspect.md.

#include <cstdint>
#include <string>
#include <vector>

#include "analysis/summary.h"

namespace netlathe {

enum class ChangeKind : uint8_t { Removed, Added, Changed };

struct Change {
  ChangeKind kind;
  std::string name;
  /// A node's operator, a weight's type, or a word such as "input" or "opset".
  std::string type;
  std::string detail;
};

using Changes = std::vector<Change>;

struct Difference {
  Summary before;
  Summary after;
  /// Inputs, outputs, versions, functions and metadata.
  Changes interface;
  Changes nodes;
  Changes weights;
  /// Nodes and weights that have a partner under another name.
  uint64_t renamed = 0;

  /// Apart from inner names, the order of nodes, and what a file only says about itself or its inner values.
  bool isEqual() const { return interface.empty() && nodes.empty() && weights.empty(); }
};

/// The models may be broken. They are changed on the way: pass clones to keep them.
Difference diffModels(Model& before, Model& after);

std::string toJson(const Difference& difference);

}  // namespace netlathe
