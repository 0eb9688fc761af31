#pragma once

#include <string>

#include "ir/node.h"

namespace netlathe {

/// As `findMisfit` words it, for a node of ONNX that fits its signature.
std::string findOnnxMisfit(const Node& node);

}  // namespace netlathe
