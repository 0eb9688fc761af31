#pragma once

// When an operator passes its operand on unchanged: see `OpDef::copiesOperand`.

#include "ir/node.h"

namespace netlathe::onnx {

bool castCopies(const Node& node);
bool concatCopies(const Node& node);
bool expandCopies(const Node& node);
bool padCopies(const Node& node);
bool sliceCopies(const Node& node);
bool splitCopies(const Node& node);
bool tileCopies(const Node& node);

}  // namespace netlathe::onnx
