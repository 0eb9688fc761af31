#pragma once

// The bit patterns of the floats of at most 16 bits.

#include <cstdint>

#include "base/element_type.h"

namespace netlathe {

enum class PowerRounding : uint8_t { Up, Down, Nearest };

struct CastOptions {
  /// For 8-bit floats: what is out of range becomes the largest number, rather than NaN or infinity.
  /// Narrower floats always saturate, and wider ones never do.
  bool saturate = true;
  /// For f8e8m0, which holds only powers of two. Every other type rounds to nearest, ties to even.
  PowerRounding rounding = PowerRounding::Up;
};

double decodeSmallFloat(ElementType type, uint32_t bits);
/// Rounds once. A type without NaN gives it the pattern of negative zero, and f8e8m0 ignores the sign.
uint32_t encodeSmallFloat(ElementType type, double value, CastOptions options = {});

/// The nearest value of any float type.
double roundTo(ElementType type, double value);

}  // namespace netlathe
