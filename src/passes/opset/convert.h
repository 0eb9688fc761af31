#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "base/steps.h"
#include "ir/model.h"
#include "rewrite/log.h"

namespace netlathe {

inline constexpr int64_t kOldestTargetOpset = 9;

/// Throws unless the model is ONNX and `opset` is one that can be converted to.
void checkTargetOpset(const Model& model, uint64_t opset);

/// Moves a verified model, with its subgraphs and functions, to a standard opset, and sets the IR version to suit.
/// If a node cannot be expressed there, `refusal` gets the reason, and the model keeps its opset and its results.
/// Either way, optimize afterwards: only that makes the model fit to be written.
Steps convertOpset(Model& model, int64_t opset, RewriteLog& log, std::optional<std::string>& refusal);

/// The rules that make operators which `opset` lacks, so that applying them before going down to it is wasted.
Strings fusionsBeyond(int64_t opset);

}  // namespace netlathe
