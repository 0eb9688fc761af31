#include "formats/text/elements.h"

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <cmath>
#include <cstdlib>
#include <cstring>
#include <limits>
#include <span>
#include <utility>

#include "base/error.h"
#include "formats/outline/outline.h"
#include "tensor/compare.h"

namespace netlathe {
namespace {

constexpr int64_t kMostSpelledElements = 1024;
constexpr std::string_view kBitsPrefix = "0x";
constexpr std::array<std::string_view, 3> kEncodingNames{"raw", "typed", "external"};
constexpr std::array<std::string_view, 15> kAttributeKindNames{
    "none",    "float",   "int",    "string",        "tensor",         "graph", "floats", "ints",
    "strings", "tensors", "graphs", "sparse_tensor", "sparse_tensors", "type",  "types"};

template <typename Integer>
std::optional<Integer> wholeInteger(std::string_view word, int base = 10) {
  Integer number = 0;
  const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), number, base);
  return error == std::errc() && end == word.data() + word.size() ? std::optional(number) : std::nullopt;
}

std::string spellBits(uint64_t bits) {
  std::array<char, 16> digits{};
  return cat(kBitsPrefix, std::string(digits.data(), std::to_chars(digits.data(), digits.data() + 16, bits, 16).ptr));
}

template <typename Real>
std::string spellReal(Real number) {
  return std::isnan(number) ? std::string(std::signbit(number) ? "-nan" : "nan") : formatNumber(number);
}

template <typename Real>
Real readReal(std::string_view word, Real (*parse)(const char*, char**)) {
  if (word == "nan") return std::numeric_limits<Real>::quiet_NaN();
  if (word == "-nan") return -std::numeric_limits<Real>::quiet_NaN();
  const std::string text(word);
  char* end = nullptr;
  const Real number = parse(text.c_str(), &end);
  if (text.empty() || end != text.c_str() + text.size()) fail(quote(word), " is not a number");
  return number;
}

/// The type of each half of a complex number, and otherwise the type itself.
ElementType partType(ElementType type) {
  if (type == ElementType::Complex64) return ElementType::Float32;
  return type == ElementType::Complex128 ? ElementType::Float64 : type;
}

int64_t partsPerElement(ElementType type) { return partType(type) == type ? 1 : 2; }

uint64_t bitsAt(const Array& array, size_t index) {
  uint64_t bits = 0;
  std::memcpy(&bits, array.bytes().data() + (index * array.itemSize()), array.itemSize());
  return bits;
}

/// The element as an Array holds it, in the low bytes.
uint64_t readElement(ElementType type, std::string_view word) {
  if (word.starts_with(kBitsPrefix)) {
    const auto bits = wholeInteger<uint64_t>(word.substr(kBitsPrefix.size()), 16);
    if (bits && std::cmp_less_equal(std::bit_width(*bits), elementBits(type))) return *bits;
  } else if (type == ElementType::Float32) {
    return std::bit_cast<uint32_t>(readReal<float>(word, std::strtof));
  } else if (isFloat(type)) {
    const auto number = readReal<double>(word, std::strtod);
    if (type == ElementType::Float64) return std::bit_cast<uint64_t>(number);
    return bitsAt(Array::fromDoubles(type, {}, {&number, 1}), 0);
  } else if (type == ElementType::Bool && (word == "true" || word == "false")) {
    return word == "true" ? 1 : 0;
  } else if (type == ElementType::Uint64) {
    if (const auto number = wholeInteger<uint64_t>(word)) return *number;
  } else if (const auto number = wholeInteger<int64_t>(word)) {
    const IntegerRange range = integerRange(type);
    if (*number >= range.min && *number <= range.max) return static_cast<uint64_t>(*number);
  }
  fail(quote(word), " is not a value of type ", elementName(type));
}

Strings spellParts(const Array& parts) {
  const ElementType type = parts.type();
  Strings words;
  if (isFloat(type)) {
    for (const double number : parts.toDoubles()) {
      const uint64_t bits = bitsAt(parts, words.size());
      std::string word = type == ElementType::Float64 ? spellReal(number) : spellReal(static_cast<float>(number));
      words.push_back(readElement(type, word) == bits ? std::move(word) : spellBits(bits));
    }
  } else if (isSigned(type)) {
    for (const int64_t number : parts.toInts()) words.push_back(cat(number));
  } else {
    for (size_t i = 0; i < parts.count(); ++i) {
      const uint64_t bits = bitsAt(parts, i);
      words.push_back(type == ElementType::Bool && bits > 1 ? spellBits(bits) : cat(bits));
    }
  }
  return words;
}

bool hasStrayBits(const Tensor& tensor) {
  const int64_t usedBits = tensor.count() * elementBits(tensor.type) % 8;
  if (usedBits == 0) return false;
  uint8_t last = 0;
  tensor.payload->read(tensor.payload->size() - 1, {&last, 1});
  return last >> usedBits != 0;
}

/// SplitMix64's mixing step.
uint64_t scramble(uint64_t state) {
  state = (state + 1) * 0x9e3779b97f4a7c15;
  state = (state ^ (state >> 30)) * 0xbf58476d1ce4e5b9;
  state = (state ^ (state >> 27)) * 0x94d049bb133111eb;
  return state ^ (state >> 31);
}

size_t indexOfWord(std::span<const std::string_view> choices, std::string_view word) {
  const auto found = std::ranges::find(choices, word);
  if (found == choices.end()) fail(quote(word), " is not one of ", join(choices));
  return static_cast<size_t>(found - choices.begin());
}

}  // namespace

std::string spellAttributeKind(int32_t kind) {
  const auto index = static_cast<size_t>(kind);
  return index < kAttributeKindNames.size() ? std::string(kAttributeKindNames[index]) : cat(kind);
}

int32_t readAttributeKind(std::string_view word) {
  const auto number = wholeInteger<int32_t>(word);
  return number ? *number : static_cast<int32_t>(indexOfWord(kAttributeKindNames, word));
}

std::string_view spellEncoding(Encoding encoding) { return kEncodingNames[static_cast<size_t>(encoding)]; }

Encoding readEncoding(std::string_view word) { return static_cast<Encoding>(indexOfWord(kEncodingNames, word)); }

std::string spellElementType(ElementType type) {
  return elementName(type) == "?" ? cat("type", static_cast<int>(type)) : std::string(elementName(type));
}

std::optional<ElementType> readElementType(std::string_view word) {
  if (!word.starts_with("type")) return parseElementType(word);
  const auto number = wholeInteger<uint8_t>(word.substr(4));
  return number ? std::optional(ElementType{*number}) : std::nullopt;
}

std::string spellFloat(float number) {
  const std::string word = spellReal(number);
  const auto bits = std::bit_cast<uint32_t>(number);
  if (readElement(ElementType::Float32, word) != bits) return spellBits(bits);
  return looksLikeInteger(word) ? word + ".0" : word;
}

float readFloat(std::string_view word) {
  return std::bit_cast<float>(static_cast<uint32_t>(readElement(ElementType::Float32, word)));
}

int64_t readInteger(std::string_view word) { return static_cast<int64_t>(readElement(ElementType::Int64, word)); }

bool looksLikeInteger(std::string_view word) { return word.find_first_not_of("-0123456789") == std::string_view::npos; }

std::optional<Strings> ElementSpeller::spell(const Tensor& tensor) {
  if (!tensor.isLoadable() || hasStrayBits(tensor)) return std::nullopt;
  const bool isSmall = tensor.count() <= kMostSpelledElements;
  const bool mayFill = isSmall || (elementBits(tensor.type) >= 8 && tensor.byteSize() <= fillableBytes_);
  std::optional<Array> elements = mayFill ? uniformValue(tensor) : std::nullopt;
  if (!elements && !isSmall) return std::nullopt;
  if (!isSmall) fillableBytes_ -= tensor.byteSize();
  if (!elements) elements = tensor.load();
  Array parts(partType(tensor.type), {static_cast<int64_t>(elements->count()) * partsPerElement(tensor.type)});
  std::ranges::copy(elements->bytes(), parts.bytes().begin());
  return spellParts(parts);
}

void ElementReader::read(Tensor& tensor, Strings words) {
  const int64_t count = checkTensorSizes(tensor.dims);
  const int64_t perElement = partsPerElement(tensor.type);
  const bool fills = count != 1 && std::cmp_equal(words.size(), perElement);
  if (!fills && std::cmp_not_equal(words.size(), count * perElement)) {
    fail(spellElementType(tensor.type), '[', join(tensor.dims, ","), "] needs ", count * perElement,
         " elements but has ", words.size());
  }
  if (tensor.type == ElementType::String) {
    if (fills) spend(static_cast<uint64_t>(count), sizeof(std::string) + words[0].size());
    tensor.strings = fills ? Strings(static_cast<size_t>(count), words[0]) : std::move(words);
    return;
  }
  if (elementBits(tensor.type) == 0) fail("the elements of ", spellElementType(tensor.type), " must be in base64");
  Array elements(tensor.type, fills ? Ints() : tensor.dims);
  const size_t width = elements.itemSize() / static_cast<size_t>(perElement);
  for (size_t i = 0; i < words.size(); ++i) {
    const uint64_t bits = readElement(partType(tensor.type), words[i]);
    std::memcpy(elements.bytes().data() + (i * width), &bits, width);
  }
  if (fills && count > kMostSpelledElements) {
    if (elementBits(tensor.type) < 8) spend(static_cast<uint64_t>(count), 1);
    const uint64_t bytes = packedBytes(tensor.type, count);
    if (bytes > fillableBytes_) {
      fail("the tensors that one value fills take more than ", kMaxFilledBytes >> 20, " MiB; use base64");
    }
    fillableBytes_ -= bytes;
  }
  tensor.payload = (fills ? uniformTensor(elements, tensor.dims) : makeTensor(elements))->payload;
}

void ElementReader::randomize(Tensor& tensor) {
  const ElementType type = tensor.type;
  if (!isFloat(type) && !isInteger(type) && type != ElementType::Bool) {
    fail("a tensor of ", spellElementType(type), " cannot be random");
  }
  const auto count = static_cast<uint64_t>(checkTensorSizes(tensor.dims));
  spend(count, sizeof(double));
  // Floats stay far enough from 1 that half precision does not round to it.
  double low = -0.99;
  double high = 0.99;
  if (!isFloat(type)) {
    low = static_cast<double>(std::max<int64_t>(integerRange(type).min, -100));
    high = static_cast<double>(std::min<int64_t>(integerRange(type).max, 100) + 1);
  }
  const uint64_t seed = scramble(randomTensors_++);
  std::vector<double> numbers(static_cast<size_t>(count));
  for (size_t i = 0; i < numbers.size(); ++i) {
    const double number = low + ((high - low) * static_cast<double>(scramble(seed + i) >> 11) * 0x1p-53);
    numbers[i] = isFloat(type) ? number : std::floor(number);
  }
  tensor.payload = makeTensor(Array::fromDoubles(type, tensor.dims, numbers))->payload;
}

void ElementReader::spend(uint64_t count, uint64_t bytesEach) {
  if (count > bytesLeft_ / bytesEach) {
    fail("the random and filled tensors would take more than ", kMaxGeneratedBytes >> 20, " MiB of memory");
  }
  bytesLeft_ -= count * bytesEach;
}

}  // namespace netlathe
