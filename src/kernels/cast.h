#pragma once

// Conversions between the real types: floats, integers and bool. Each throws Error for any other type.
// Floats round once, to nearest, and every NaN that is stored is the canonical one. Integers wrap around.
// A float becomes an integer by dropping its fraction; NaN gives 0, and what is out of range the nearest end.

#include <cstdint>
#include <span>

#include "kernels/array.h"
#include "kernels/float_format.h"

namespace netlathe {

inline bool isReal(ElementType type) { return isFloat(type) || isInteger(type) || type == ElementType::Bool; }

Array castArray(const Array& array, ElementType type, CastOptions options = {});

/// `bytes` are laid out as in an Array, and hold as many elements as `values`. A u64 is the i64 of the same bits.
void loadDoubles(ElementType type, std::span<const uint8_t> bytes, std::span<double> values);
void loadInts(ElementType type, std::span<const uint8_t> bytes, std::span<int64_t> values);
void storeDoubles(ElementType type, std::span<const double> values, std::span<uint8_t> bytes, CastOptions options = {});
void storeInts(ElementType type, std::span<const int64_t> values, std::span<uint8_t> bytes);

/// Whether an integer type holds `value` once its fraction is dropped.
bool fitsInteger(ElementType type, double value);

}  // namespace netlathe
