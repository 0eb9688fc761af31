#pragma once

// Exporters compute sizes through floats: Ceil(Cast(height) / 32) * 32. Such a chain is followed while each step is
// proved exact, which needs sizes that are bounded: f32 does not hold every integer above 2^24.

#include <optional>
#include <vector>

#include "ir/node.h"

namespace netlathe::onnx {

struct RealSize {
  Dim numerator;
  /// A power of two, unless the quotient is rounded.
  Dim denominator = 1;
  /// The float is only the nearest one to the quotient. It has the same floor and ceiling, and that is all.
  bool isRounded = false;
};

/// The elements of a small f32 or f64 tensor; nothing unless all are known.
std::optional<std::vector<RealSize>> realSizes(const Value& value);

}  // namespace netlathe::onnx
