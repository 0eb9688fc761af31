#pragma once

#include <functional>

#include "formats/onnx/tensor_reader.h"
#include "ir/attribute.h"

namespace netlathe::wire {

using SubgraphReader = std::function<Graph*(const Reader& message)>;

Attribute readAttribute(const Reader& message, TensorReader& tensors, const SubgraphReader& readSubgraph);

}  // namespace netlathe::wire
