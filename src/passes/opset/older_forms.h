#pragma once

// Rules that say in plainer operators what an older opset lacks. They write in the model's own opset, and what they
// write is lowered in its turn. The pass "decompose" has those that serve targets too.

#include <span>

#include "rewrite/pass.h"
#include "rewrite/patch.h"

namespace netlathe::onnx {

struct OlderForm {
  Rule rule;
  /// The opset that brought the form which the rule replaces. 0 for wherever the operator or its types are missing.
  int since = 0;
};

/// A rule finds it with `Patch::remembered`.
struct Destination {
  int64_t opset = 0;
};

std::span<const OlderForm> olderArithmetic();
std::span<const OlderForm> olderIndexing();
std::span<const OlderForm> olderSampling();
std::span<const OlderForm> olderSignals();

/// The slices of `x` at `coordinates`: an i64 tensor for each of its first axes. They broadcast, and none is negative.
Value* gatherAt(Patch& patch, Value* x, const Values& coordinates);

bool selectAboveThreshold(const Node& node, Patch& patch);

}  // namespace netlathe::onnx
