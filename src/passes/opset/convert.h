#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "base/steps.h"
#include "ir/model.h"
#include "rewrite/pass_manager.h"

namespace netlathe {

inline constexpr int64_t kOldestTargetOpset = 9;

/// Throws unless the model is ONNX and `opset` is one that can be converted to.
void checkTargetOpset(const Model& model, uint64_t opset);

/// Moves a verified model, with its subgraphs and functions, to a standard opset, and sets the IR version to suit.
/// Where that helps, it first runs `passes` and the user's `own`. If a node cannot be expressed there, `refusal` gets
/// the reason, and the model keeps its opset and its results.
/// Either way, optimize afterwards: only that makes the model fit to be written.
Steps convertOpset(Model& model, int64_t opset, PassRequest passes, RewriteLog& log,
                   std::optional<std::string>& refusal, const Pass* own = nullptr);

}  // namespace netlathe
