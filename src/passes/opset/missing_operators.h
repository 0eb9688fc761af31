#pragma once

#include <cstdint>

#include "base/steps.h"
#include "rewrite/rewriter.h"

namespace netlathe::onnx {

/// Spells out, in the model's own opset, each node whose operator, form or types `opset` lacks, where a rule can.
Steps spellOutMissingOperators(Rewriter& rewriter, int64_t opset);

/// The rules that make operators which `opset` lacks, so that applying them before going down to it is wasted.
Strings fusionsBeyond(int64_t opset);

/// One of the operators that ONNX once listed as experimental. ONNX Runtime runs them only before opset 10.
bool isExperimental(const Node& node);
/// Replaces those whose operand's type is known and whose replacement the model's opset has, and infers the model
/// again. So it does with the withdrawn GroupNormalization of opset 18, on the way to an older `opset`.
void replaceWithdrawnOperators(Rewriter& rewriter, int64_t opset);

/// Commits the rule's patch, if it makes one. It may leave more nodes.
bool trySpellingOut(Rewriter& rewriter, const Node& node, const Rule& rule);

}  // namespace netlathe::onnx
