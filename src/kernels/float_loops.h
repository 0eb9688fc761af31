#pragma once

// The arithmetic that runs over gigabytes of weights, in forms without branches that fill vector registers.
// Bytes may have any alignment. Results round to nearest even, and every NaN becomes the canonical one.

#include <cstdint>
#include <span>

namespace netlathe {

/// Multiplies f32 in place. Each product is taken in double precision.
void scaleFloats(std::span<uint8_t> floats, double factor);
/// The same, with a factor for each element.
void scaleFloats(std::span<uint8_t> floats, const double* factors);

/// From f32 or double to f16, and back. Both sides hold equally many elements, and do not overlap.
void narrowToHalves(std::span<const uint8_t> floats, std::span<uint8_t> halves);
void narrowToHalves(std::span<const double> values, std::span<uint8_t> halves);
void widenHalves(std::span<const uint8_t> halves, std::span<uint8_t> floats);
void widenHalves(std::span<const uint8_t> halves, std::span<double> values);

/// Of IEEE floats of 16, 32 or 64 bits, whose magnitudes are ordered like their bits: the largest pattern without its
/// sign that is at most `limit`, or 0.
uint64_t largestMagnitudeBits(std::span<const uint8_t> floats, int bits, uint64_t limit);

}  // namespace netlathe
