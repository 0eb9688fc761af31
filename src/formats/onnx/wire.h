#pragma once

// The protobuf wire format. An `extra` string of the graph holds whole fields in this format.

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

namespace netlathe::wire {

enum class Kind : uint8_t { Varint = 0, Fixed64 = 1, Delimited = 2, Fixed32 = 5 };

/// A field's number and kind, as they stand before its value.
using Key = uint32_t;

constexpr Key keyOf(uint32_t number, Kind kind) { return (number << 3) | static_cast<uint32_t>(kind); }
constexpr Key varintKey(uint32_t number) { return keyOf(number, Kind::Varint); }
constexpr Key floatKey(uint32_t number) { return keyOf(number, Kind::Fixed32); }
constexpr Key bytesKey(uint32_t number) { return keyOf(number, Kind::Delimited); }
constexpr uint32_t numberOf(Key key) { return key >> 3; }
constexpr Kind kindOf(Key key) { return static_cast<Kind>(key & 7); }
/// The key under which many values of a repeated field share one run of bytes.
constexpr Key packed(Key key) { return bytesKey(numberOf(key)); }

inline constexpr size_t kLongestVarint = 10;
inline constexpr size_t kLongestHeader = 2 * kLongestVarint;

inline std::span<const uint8_t> bytesOf(std::string_view text) {
  return {reinterpret_cast<const uint8_t*>(text.data()), text.size()};
}

/// How many bytes it took; 0 if it is cut short or too long.
inline size_t decodeVarint(std::span<const uint8_t> bytes, uint64_t& value) {
  value = 0;
  for (size_t index = 0; index < bytes.size() && index < kLongestVarint; ++index) {
    value |= uint64_t{bytes[index] & 0x7FU} << (7 * index);
    if (bytes[index] < 0x80) return index + 1;
  }
  return 0;
}

inline void appendVarint(std::string& out, uint64_t value) {
  for (; value >= 0x80; value >>= 7) out += static_cast<char>(value | 0x80);
  out += static_cast<char>(value);
}

/// A field without the body that a delimited one has.
struct FieldHeader {
  Key key = 0;
  /// The number, its bits, or the length of the body.
  uint64_t value = 0;
  /// In bytes; 0 if they are no field, or only the start of one.
  size_t size = 0;

  uint64_t bodySize() const { return kindOf(key) == Kind::Delimited ? value : 0; }
};

FieldHeader decodeHeader(std::span<const uint8_t> bytes);
/// A number alone, as it stands in a packed run; or the length of a body.
void appendValue(std::string& out, Kind kind, uint64_t value);
void appendHeader(std::string& out, Key key, uint64_t value);

/// Notes in `extra` that a file left out a field that is normally written. The note itself is never written.
void markAbsent(std::string& extra, Key key);
bool isMarkedAbsent(std::string_view extra, Key key);
/// A number that protobuf bars every schema from using.
inline constexpr Key kAbsenceMark = varintKey(19000);

/// Removes the first field from `fields`, and returns its bytes. Throws Error if there is no whole field.
std::string_view takeField(std::string_view& fields, FieldHeader& header);

}  // namespace netlathe::wire
