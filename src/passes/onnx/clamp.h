#pragma once

#include <optional>

#include "rewrite/patch.h"

namespace netlathe::onnx {

/// min(max(input, low), high), where low <= high.
struct Clamp {
  Value* input;
  double low;
  double high;

  friend bool operator==(const Clamp&, const Clamp&) = default;
};

/// Of a Relu, or of a Clip, Min or Max with constant bounds.
std::optional<Clamp> matchClamp(const Node* node);

/// A Relu or a Clip; null if a runtime would lack the kernel.
Value* clamped(Patch& patch, const Clamp& clamp);

}  // namespace netlathe::onnx
