#pragma once

#include "ir/node.h"

namespace netlathe::onnx {

/// The 1x1 Conv that alone reads `resize` through a Concat of channels, if `resize` only repeats one pixel.
const Node* convolutionOfRepeatedPixel(const Node& resize);

}  // namespace netlathe::onnx
