#pragma once

// ONNX puts channels first. A runtime that wants them last wraps each convolution, pooling and the like in two
// transpositions, and then cancels those that meet.

#include <cstdint>

#include "rewrite/pass_manager.h"

namespace netlathe {

/// The transpositions that the target runs: the model's own, and those that are left of the runtime's.
uint64_t countTransposes(const Model& model, const Profile& profile);

/// Rewrites an optimized model so that more of the runtime's transpositions cancel, if that lowers their count.
/// It is still plain ONNX.
Steps arrangeForLayout(Model& model, PassRequest request, RewriteLog& log);

}  // namespace netlathe
