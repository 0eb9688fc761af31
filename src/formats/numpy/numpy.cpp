#include "formats/numpy/numpy.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <numeric>
#include <string_view>
#include <utility>

#include "base/error.h"
#include "base/limits.h"
#include "formats/numpy/zip.h"
#include "kernels/movement.h"

namespace netlathe {
namespace {

constexpr std::string_view kNpyMagic = "\x93NUMPY";

/// The arrays of a file may take this many times its size in memory, and some bytes more.
constexpr uint64_t kMostNumpyGrowth = 64;
constexpr uint64_t kFreeNumpyBytes = uint64_t{64} << 20;
constexpr uint64_t kBytesOfNumpyString = 32;

constexpr auto kNumpyTypes = std::to_array<std::pair<std::string_view, ElementType>>({
    {"b1", ElementType::Bool},
    {"f2", ElementType::Float16},
    {"f4", ElementType::Float32},
    {"f8", ElementType::Float64},
    {"i1", ElementType::Int8},
    {"i2", ElementType::Int16},
    {"i4", ElementType::Int32},
    {"i8", ElementType::Int64},
    {"u1", ElementType::Uint8},
    {"u2", ElementType::Uint16},
    {"u4", ElementType::Uint32},
    {"u8", ElementType::Uint64},
});

std::string_view asCharacters(std::span<const uint8_t> bytes) {
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

/// The header is a Python dictionary. This is what follows `key` there, between `open` and `close`.
std::string_view npyField(std::string_view header, std::string_view key, char open, char close) {
  const size_t named = header.find(cat('\'', key, "':"));
  const size_t start = named == std::string_view::npos ? named : header.find(open, named + key.size() + 2);
  const size_t end = start == std::string_view::npos ? start : header.find(close, start + 1);
  if (end == std::string_view::npos) fail("the header of an array has no ", key);
  return header.substr(start + 1, end - start - 1);
}

/// Numbers with commas and spaces between them.
Ints npyNumbers(std::string_view text) {
  Ints numbers;
  for (size_t at = 0; (at = text.find_first_not_of(", ", at)) != std::string_view::npos;) {
    const auto [end, error] = std::from_chars(text.data() + at, text.data() + text.size(), numbers.emplace_back());
    if (error != std::errc() || numbers.back() < 0 || numbers.size() > kMaxRank) fail(quote(text), " is not a size");
    at = static_cast<size_t>(end - text.data());
  }
  return numbers;
}

void appendUtf8(std::string& text, uint64_t point) {
  const int tail = int{point >= 0x80} + int{point >= 0x800} + int{point >= 0x10000};
  text += static_cast<char>(tail == 0 ? point : (0xFF80U >> tail) | (point >> (6 * tail)));
  for (int shift = 6 * (tail - 1); shift >= 0; shift -= 6) text += static_cast<char>(0x80 | ((point >> shift) & 0x3F));
}

/// Each has the same number of characters, of `unit` bytes each, with zeros at the end.
void readNpyStrings(std::span<const uint8_t> data, size_t unit, Array& array) {
  size_t at = 0;
  for (std::string& text : array.strings()) {
    for (const size_t end = at + (data.size() / array.count()); at < end; at += unit) {
      unit == 1 ? text.push_back(static_cast<char>(data[at])) : appendUtf8(text, numberAt(data, at, unit));
    }
    text.erase(text.find_last_not_of('\0') + 1);
  }
}

Array readNpyElements(std::string_view type, const Ints& dims, std::span<const uint8_t> rest, uint64_t& stringsLeft) {
  const auto known = std::ranges::find(kNumpyTypes, type.substr(std::min<size_t>(type.size(), 1)),
                                       &std::pair<std::string_view, ElementType>::first);
  const bool isText = type.size() > 2 && (type[1] == 'U' || type[1] == 'S');
  if (!isText && known == kNumpyTypes.end()) fail("arrays of the type ", quote(type), " are not supported");
  const int64_t textUnit = type[1] == 'U' ? 4 : 1;
  const int64_t unit = isText ? textUnit : elementBits(known->second) / 8;
  Ints factors = isText ? npyNumbers(type.substr(2)) : Ints{1};
  if (factors.size() != 1 || factors[0] == 0) fail("arrays of the type ", quote(type), " are not supported");
  factors.push_back(unit);
  factors.insert(factors.end(), dims.begin(), dims.end());
  const auto stored = bytesAt(rest, 0, static_cast<uint64_t>(checkedCount(factors).value_or(INT64_MAX)));
  const auto strings = static_cast<uint64_t>(isText ? checkedCount(dims).value_or(0) : 0);
  if (strings > stringsLeft) fail("it holds too many strings for its size; save it without compression");
  stringsLeft -= strings;
  Bytes data(stored.begin(), stored.end());
  for (auto item = data.begin(); type[0] == '>' && item != data.end(); item += static_cast<std::ptrdiff_t>(unit)) {
    std::reverse(item, item + static_cast<std::ptrdiff_t>(unit));
  }
  Array array(isText ? ElementType::String : known->second, dims);
  if (isText) {
    readNpyStrings(data, static_cast<size_t>(unit), array);
  } else {
    std::ranges::copy(data, array.bytes().begin());
  }
  return array;
}

Array readNpy(std::span<const uint8_t> bytes, uint64_t& stringsLeft) {
  if (!asCharacters(bytes).starts_with(kNpyMagic)) fail("it is neither an .npy file nor an .npz file of them");
  const size_t lengthSize = numberAt(bytes, kNpyMagic.size(), 1) == 1 ? 2 : 4;
  const size_t start = kNpyMagic.size() + 2 + lengthSize;
  const std::string_view header = asCharacters(bytesAt(bytes, start, numberAt(bytes, start - lengthSize, lengthSize)));
  Ints dims = npyNumbers(npyField(header, "shape", '(', ')'));
  const bool isColumnMajor = npyField(header, "fortran_order", ':', ',').ends_with("True");
  if (isColumnMajor) std::ranges::reverse(dims);
  Array array =
      readNpyElements(npyField(header, "descr", '\'', '\''), dims, bytes.subspan(start + header.size()), stringsLeft);
  if (!isColumnMajor) return array;
  Ints backwards(dims.size());
  std::iota(backwards.rbegin(), backwards.rend(), 0);
  return permuteAxes(array, backwards);
}

}  // namespace

std::vector<NamedArray> readNumpy(const Source& source) {
  if (source.size() > PTRDIFF_MAX) fail("it is too large to hold in memory");
  Bytes bytes(static_cast<size_t>(source.size()));
  source.read(0, bytes);
  const uint64_t allowance = kFreeNumpyBytes + (kMostNumpyGrowth * source.size());
  uint64_t stringsLeft = allowance / kBytesOfNumpyString;
  std::vector<NamedArray> arrays;
  if (!asCharacters(bytes).starts_with("PK")) {
    arrays.push_back({{}, readNpy(bytes, stringsLeft)});
    return arrays;
  }
  constexpr std::string_view kEnding = ".npy";
  for (ZipEntry& entry : readZip(bytes, allowance)) {
    if (entry.name.ends_with(kEnding)) entry.name.resize(entry.name.size() - kEnding.size());
    NamedArray& named = arrays.emplace_back(NamedArray{std::move(entry.name)});
    try {
      named.array = readNpy(std::exchange(entry.contents, {}), stringsLeft);
    } catch (const Error& error) {
      named.fault = cat("the array ", quote(named.name), " cannot be read: ", error.what());
    }
  }
  return arrays;
}

}  // namespace netlathe
