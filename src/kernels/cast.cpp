#include "kernels/cast.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>
#include <limits>

#include "base/error.h"
#include "kernels/float_loops.h"

namespace netlathe {
namespace {

/// Conversions in two steps go through a buffer of this many elements.
constexpr size_t kCastChunk = 512;

template <typename Stored, typename Value, typename Convert>
void loadEach(std::span<const uint8_t> bytes, std::span<Value> values, Convert convert) {
  for (size_t index = 0; index < values.size(); ++index) {
    Stored stored;
    std::memcpy(&stored, bytes.data() + (index * sizeof(Stored)), sizeof(Stored));
    values[index] = static_cast<Value>(convert(stored));
  }
}

template <typename Stored, typename Value, typename Convert>
void storeEach(std::span<const Value> values, std::span<uint8_t> bytes, Convert convert) {
  for (size_t index = 0; index < values.size(); ++index) {
    const auto stored = static_cast<Stored>(convert(values[index]));
    std::memcpy(bytes.data() + (index * sizeof(Stored)), &stored, sizeof(Stored));
  }
}

constexpr auto kUnchanged = [](auto value) { return value; };

size_t realItemSize(ElementType type) {
  if (!isReal(type)) fail("elements of type ", elementName(type), " are not real numbers");
  return static_cast<size_t>(elementBits(type) + 7) / 8;
}

template <typename Value>
void loadIntegral(ElementType type, std::span<const uint8_t> bytes, std::span<Value> values) {
  const size_t size = realItemSize(type);
  const auto loadAs = [&]<typename Signed, typename Unsigned>(Signed, Unsigned) {
    isSigned(type) ? loadEach<Signed>(bytes, values, kUnchanged) : loadEach<Unsigned>(bytes, values, kUnchanged);
  };
  if (type == ElementType::Bool) {
    loadEach<uint8_t>(bytes, values, [](uint8_t byte) { return byte != 0; });
  } else if (size == 1) {
    loadAs(int8_t{}, uint8_t{});
  } else if (size == 2) {
    loadAs(int16_t{}, uint16_t{});
  } else if (size == 4) {
    loadAs(int32_t{}, uint32_t{});
  } else {
    loadAs(int64_t{}, uint64_t{});
  }
}

/// Stores the low bytes of what `convert` gives.
template <typename Value, typename Convert>
void storeBits(ElementType type, std::span<const Value> values, std::span<uint8_t> bytes, Convert convert) {
  switch (realItemSize(type)) {
    case 1:
      return storeEach<uint8_t>(values, bytes, convert);
    case 2:
      return storeEach<uint16_t>(values, bytes, convert);
    case 4:
      return storeEach<uint32_t>(values, bytes, convert);
    default:
      return storeEach<uint64_t>(values, bytes, convert);
  }
}

int64_t truncateInto(ElementType type, double value) {
  if (std::isnan(value)) return 0;
  const bool isUint64 = type == ElementType::Uint64;
  if (fitsInteger(type, value)) {
    return isUint64 ? static_cast<int64_t>(static_cast<uint64_t>(value)) : static_cast<int64_t>(value);
  }
  if (value < 0) return integerRange(type).min;
  return isUint64 ? -1 : integerRange(type).max;
}

/// A double that rounds to `type` as the integer itself would: bits that it cannot hold leave a mark in the last one.
double integerForRounding(ElementType type, int64_t bits, bool isUnsigned) {
  const bool negative = !isUnsigned && bits < 0;
  uint64_t magnitude = negative ? 0 - static_cast<uint64_t>(bits) : static_cast<uint64_t>(bits);
  if (type != ElementType::Float64 && magnitude >> 53 != 0) {
    constexpr uint64_t kLost = 0x7FF;
    magnitude = (magnitude & ~kLost) | ((magnitude & kLost) != 0 ? kLost + 1 : 0);
  }
  return negative ? -static_cast<double>(magnitude) : static_cast<double>(magnitude);
}

template <typename Float>
Float withCanonicalNan(Float value) {
  return std::isnan(value) ? std::numeric_limits<Float>::quiet_NaN() : value;
}

}  // namespace

bool fitsInteger(ElementType type, double value) {
  const double end = std::ldexp(1.0, elementBits(type) - (isSigned(type) ? 1 : 0));
  return std::trunc(value) >= (isSigned(type) ? -end : 0) && value < end;
}

void loadDoubles(ElementType type, std::span<const uint8_t> bytes, std::span<double> values) {
  const auto decode = [type](uint32_t bits) { return decodeSmallFloat(type, bits); };
  if (type == ElementType::Float32) {
    loadEach<float>(bytes, values, kUnchanged);
  } else if (type == ElementType::Float64) {
    loadEach<double>(bytes, values, kUnchanged);
  } else if (!isFloat(type)) {
    loadIntegral(type, bytes, values);
  } else if (type == ElementType::Float16) {
    widenHalves(bytes, values);
  } else if (elementBits(type) == 16) {
    loadEach<uint16_t>(bytes, values, decode);
  } else {
    loadEach<uint8_t>(bytes, values, decode);
  }
}

void loadInts(ElementType type, std::span<const uint8_t> bytes, std::span<int64_t> values) {
  if (!isFloat(type)) return loadIntegral(type, bytes, values);
  const size_t size = realItemSize(type);
  for (size_t index = 0; index < values.size(); ++index) {
    double value = 0;
    loadDoubles(type, bytes.subspan(index * size, size), {&value, 1});
    values[index] = truncateInto(ElementType::Int64, value);
  }
}

void storeDoubles(ElementType type, std::span<const double> values, std::span<uint8_t> bytes, CastOptions options) {
  if (type == ElementType::Float32) {
    storeEach<float>(values, bytes, [](double value) { return withCanonicalNan(static_cast<float>(value)); });
  } else if (type == ElementType::Float64) {
    storeEach<double>(values, bytes, withCanonicalNan<double>);
  } else if (type == ElementType::Bool) {
    storeEach<uint8_t>(values, bytes, [](double value) { return value != 0; });
  } else if (type == ElementType::Float16) {
    narrowToHalves(values, bytes);
  } else if (isFloat(type)) {
    storeBits(type, values, bytes, [=](double value) { return encodeSmallFloat(type, value, options); });
  } else {
    storeBits(type, values, bytes, [type](double value) { return truncateInto(type, value); });
  }
}

void storeInts(ElementType type, std::span<const int64_t> values, std::span<uint8_t> bytes) {
  const size_t size = realItemSize(type);
  if (isFloat(type)) {
    for (size_t index = 0; index < values.size(); ++index) {
      const double value = integerForRounding(type, values[index], false);
      storeDoubles(type, {&value, 1}, bytes.subspan(index * size, size));
    }
  } else if (type == ElementType::Bool) {
    storeEach<uint8_t>(values, bytes, [](int64_t value) { return value != 0; });
  } else {
    const int unused = 64 - elementBits(type);
    const bool extendsSign = isSigned(type);
    storeBits(type, values, bytes, [=](int64_t value) {
      const uint64_t top = static_cast<uint64_t>(value) << unused;
      return extendsSign ? static_cast<uint64_t>(static_cast<int64_t>(top) >> unused) : top >> unused;
    });
  }
}

Array castArray(const Array& array, ElementType type, CastOptions options) {
  if (array.type() == type) return array;
  const size_t fromSize = realItemSize(array.type());
  const size_t toSize = realItemSize(type);
  Array result(type, array.dims());
  std::array<double, kCastChunk> doubleChunk{};
  std::array<int64_t, kCastChunk> intChunk{};
  for (size_t start = 0; start < array.count(); start += kCastChunk) {
    const size_t count = std::min(kCastChunk, array.count() - start);
    const auto from = array.bytes().subspan(start * fromSize, count * fromSize);
    const auto to = result.bytes().subspan(start * toSize, count * toSize);
    const std::span doubles(doubleChunk.data(), count);
    const std::span ints(intChunk.data(), count);
    if (isFloat(array.type())) {
      loadDoubles(array.type(), from, doubles);
      storeDoubles(type, doubles, to, options);
      continue;
    }
    loadInts(array.type(), from, ints);
    if (isFloat(type)) {
      const bool isUnsigned = array.type() == ElementType::Uint64;
      std::ranges::transform(ints, doubles.begin(),
                             [=](int64_t bits) { return integerForRounding(type, bits, isUnsigned); });
      storeDoubles(type, doubles, to, options);
    } else {
      storeInts(type, ints, to);
    }
  }
  return result;
}

}  // namespace netlathe
