#pragma once

#include <cstdint>
#include <optional>

#include "ir/infer_context.h"

namespace netlathe::onnx {

/// The sizes of a layer normalization's mean and deviation: those of operand 0, with 1 from `axis` on.
std::optional<Dims> layerStatisticsShape(const InferContext& context, int64_t axis);

}  // namespace netlathe::onnx
