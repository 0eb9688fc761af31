#pragma once

#include "ir/infer_context.h"

namespace netlathe::onnx {

/// For RNN, GRU, LSTM and the operators that are shaped like them.
void inferRecurrent(InferContext& context);
Dim recurrentMultiplyAdds(const Node& node);

}  // namespace netlathe::onnx
