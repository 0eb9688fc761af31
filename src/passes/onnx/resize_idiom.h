#pragma once

#include "ir/model.h"

namespace netlathe::onnx {

/// OpenCV cannot read an open size, except in PyTorch's export of `interpolate(x, size=y.shape[2:])`, which it knows
/// node by node. If the model reads its sizes in that way alone, these are the nodes that must stay as they are.
/// With `mayRound`, a Resize that `conv-of-repeated-pixel` removes is left out.
Nodes nodesOfResizeIdioms(Model& model, bool mayRound);

}  // namespace netlathe::onnx
