#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "ir/eval_context.h"
#include "ir/infer_context.h"

namespace netlathe::onnx {

/// An equation with a label for each axis. A letter is its own code. The axes under an ellipsis count up to -1.
struct EinsumEquation {
  std::vector<Ints> operands;
  Ints result;
};

/// Nothing if the text is invalid, or does not fit operands of these ranks.
std::optional<EinsumEquation> parseEinsum(std::string_view text, std::span<const size_t> ranks);

void inferEinsum(InferContext& context);
void evaluateEinsum(EvalContext& context);
Dim einsumMultiplyAdds(const Node& node);

}  // namespace netlathe::onnx
