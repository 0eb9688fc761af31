#pragma once

#include <string>
#include <vector>

#include "ir/model.h"

namespace netlathe {

struct BranchFlag {
  std::string label;
  /// A float of the graph that is above 0 if the branch has run.
  Value* value = nullptr;
};

/// For each branch of an ONNX If and each body of a Loop in the graph, at any depth, the outer ones first.
std::vector<BranchFlag> addBranchFlags(Model& model, Graph* graph);

/// Whether such a flag is plainly 0, after the model was optimized.
bool isNeverSet(const Value* flag);

}  // namespace netlathe
