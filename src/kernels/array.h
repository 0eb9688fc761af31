#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "base/checked.h"
#include "base/element_type.h"

namespace netlathe {

/// A dense row-major tensor in memory. Elements of fewer than 8 bits take a byte each: i4 and i2 as int8_t,
/// and the others as their bit pattern in the low bits.
class Array {
 public:
  Array() = default;
  /// Zeros. Throws Error if the sizes are negative or too large for memory.
  Array(ElementType type, Ints dims);

  /// Each converts like Cast. `values` has as many elements as `dims` asks for.
  static Array fromInts(ElementType type, Ints dims, std::span<const int64_t> values);
  static Array fromDoubles(ElementType type, Ints dims, std::span<const double> values);

  ElementType type() const { return type_; }
  const Ints& dims() const { return dims_; }
  size_t rank() const { return dims_.size(); }
  size_t count() const { return count_; }
  /// Bytes for each element of `bytes()`; 0 for strings.
  size_t itemSize() const { return static_cast<size_t>(elementBits(type_) + 7) / 8; }

  std::span<uint8_t> bytes() { return bytes_; }
  std::span<const uint8_t> bytes() const { return bytes_; }
  /// `T` must be `itemSize()` bytes wide.
  template <typename T>
  std::span<T> as() {
    return {reinterpret_cast<T*>(bytes_.data()), count_};
  }
  template <typename T>
  std::span<const T> as() const {
    return {reinterpret_cast<const T*>(bytes_.data()), count_};
  }
  std::span<std::string> strings() { return strings_; }
  std::span<const std::string> strings() const { return strings_; }

  /// Each converts like Cast, from any real or boolean type.
  Ints toInts() const;
  std::vector<double> toDoubles() const;

  /// The same elements under sizes of the same product.
  Array reshaped(Ints dims) const&;
  Array reshaped(Ints dims) &&;

  /// Bit for bit.
  friend bool operator==(const Array&, const Array&) = default;

 private:
  ElementType type_ = ElementType::Undefined;
  Ints dims_;
  size_t count_ = 0;
  std::vector<uint8_t> bytes_;
  std::vector<std::string> strings_;
};

/// Between an Array's bytes and the packed little-endian layout of files. They differ below 8 bits alone.
void packElements(ElementType type, std::span<const uint8_t> unpacked, std::span<uint8_t> packed);
void unpackElements(ElementType type, std::span<const uint8_t> packed, std::span<uint8_t> unpacked);

}  // namespace netlathe
