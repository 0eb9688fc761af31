#pragma once

// The rules of the pass "decompose" that have files of their own, or that serve older opsets too.

#include "rewrite/patch.h"

namespace netlathe::onnx {

bool decomposeAttention(const Node& node, Patch& patch);
bool decomposeRotation(const Node& node, Patch& patch);

bool decomposeLayerNorm(const Node& node, Patch& patch);
bool decomposeInstanceNorm(const Node& node, Patch& patch);
bool decomposeGroupNorm(const Node& node, Patch& patch);
bool decomposeSoftmax(const Node& node, Patch& patch);

bool decomposeGemm(const Node& node, Patch& patch);
bool decomposeTriangle(const Node& node, Patch& patch);

}  // namespace netlathe::onnx
