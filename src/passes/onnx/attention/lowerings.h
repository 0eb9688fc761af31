#pragma once

// The rules that write attention and rotary embedding with operators. Their passes list them.

#include "rewrite/patch.h"

namespace netlathe::onnx {

// With the operators of ONNX.
bool fuseAttention(const Node& node, Patch& patch);
bool fuseCachedAttention(const Node& node, Patch& patch);
bool fuseRotation(const Node& node, Patch& patch);
bool widenRotation(const Node& node, Patch& patch);

// For either kind.
bool scaleRotaryTables(const Node& node, Patch& patch);
bool scaleQueries(const Node& node, Patch& patch);

// With those of ONNX Runtime.
bool fuseMultiHeadAttention(const Node& node, Patch& patch);
bool fuseCachedMultiHeadAttention(const Node& node, Patch& patch);
bool fuseGroupQueryAttention(const Node& node, Patch& patch);
bool fuseVendorRotation(const Node& node, Patch& patch);

}  // namespace netlathe::onnx
