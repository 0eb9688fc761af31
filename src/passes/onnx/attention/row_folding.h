#pragma once

// Queries that share their keys and values can be rows of one head, for an operator that broadcasts neither.

#include "passes/onnx/attention/description.h"

namespace netlathe::onnx {

// Each changes the description and `mask`, which may be null, to those of the attention with more rows. False if the
// sizes for that are out of reach.

/// For grouped heads. The rows of one position lie side by side, so only the heads change their order.
bool foldGroups(Patch& patch, Attention& attention, Value*& mask);
/// For `broadcastsBatch`: the sequences that share one of the keys are rows of it.
bool foldSequences(Patch& patch, Attention& attention, Value*& mask);

}  // namespace netlathe::onnx
