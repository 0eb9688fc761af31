#pragma once

#include <cstdint>

#include "rewrite/rewriter.h"

namespace netlathe::onnx {

/// Spells out, in the model's own opset, each node whose operator or types `opset` lacks, where a rule can.
void spellOutMissingOperators(Rewriter& rewriter, int64_t opset);

}  // namespace netlathe::onnx
