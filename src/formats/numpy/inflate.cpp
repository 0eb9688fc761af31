#include <algorithm>
#include <array>
#include <utility>

#include "base/error.h"
#include "formats/numpy/zip.h"

namespace netlathe {
namespace {

[[noreturn]] void failInflating() { fail("the compressed data is damaged"); }

class DeflateBits {
 public:
  explicit DeflateBits(std::span<const uint8_t> bytes) : bytes_(bytes) {}

  uint32_t take(uint32_t count) {
    for (; held_ < count; held_ += 8) {
      if (next_ == bytes_.size()) failInflating();
      bits_ |= uint32_t{bytes_[next_++]} << held_;
    }
    held_ -= count;
    return std::exchange(bits_, bits_ >> count) & ((1U << count) - 1);
  }
  void skipToByte() { take(held_); }

 private:
  std::span<const uint8_t> bytes_;
  size_t next_ = 0;
  uint32_t bits_ = 0;
  uint32_t held_ = 0;
};

/// Codes of one length are consecutive numbers, in the order of their symbols.
class PrefixCode {
 public:
  explicit PrefixCode(std::span<const uint8_t> lengths) {
    for (size_t length = 1; length < symbolsByLength_.size(); ++length) {
      for (uint32_t symbol = 0; symbol < lengths.size(); ++symbol) {
        if (lengths[symbol] == length) symbolsByLength_[length].push_back(symbol);
      }
    }
  }

  uint32_t read(DeflateBits& bits) const {
    size_t position = 0;
    for (const std::vector<uint32_t>& symbols : std::span(symbolsByLength_).subspan(1)) {
      position = (position * 2) + bits.take(1);
      if (position < symbols.size()) return symbols[position];
      position -= symbols.size();
    }
    failInflating();
  }

 private:
  std::array<std::vector<uint32_t>, 16> symbolsByLength_;
};

struct BlockCodes {
  PrefixCode literals;
  PrefixCode distances;
};

const BlockCodes& fixedBlockCodes() {
  static const BlockCodes kCodes = [] {
    Bytes lengths(288, 8);
    std::fill(lengths.begin() + 144, lengths.begin() + 256, 9);
    std::fill(lengths.begin() + 256, lengths.begin() + 280, 7);
    return BlockCodes{PrefixCode(lengths), PrefixCode(Bytes(30, 5))};
  }();
  return kCodes;
}

BlockCodes readBlockCodes(DeflateBits& bits) {
  constexpr std::array<uint8_t, 19> kOrder{16, 17, 18, 0, 8, 7, 9, 6, 10, 5, 11, 4, 12, 3, 13, 2, 14, 1, 15};
  const size_t literals = bits.take(5) + 257;
  const size_t distances = bits.take(5) + 1;
  Bytes lengths(kOrder.size());
  for (const uint8_t symbol : std::span(kOrder).first(bits.take(4) + 4)) {
    lengths[symbol] = static_cast<uint8_t>(bits.take(3));
  }
  const PrefixCode code(std::exchange(lengths, {}));
  while (lengths.size() < literals + distances) {
    const uint32_t symbol = code.read(bits);
    if (symbol < 16) {
      lengths.push_back(static_cast<uint8_t>(symbol));
    } else if (symbol == 16) {
      if (lengths.empty()) failInflating();
      lengths.resize(lengths.size() + bits.take(2) + 3, uint8_t{lengths.back()});
    } else {
      lengths.resize(lengths.size() + (symbol == 17 ? bits.take(3) + 3 : bits.take(7) + 11));
    }
  }
  return {PrefixCode(std::span(lengths).first(literals)), PrefixCode(std::span(lengths).subspan(literals, distances))};
}

/// Lengths and distances alike: each run of `width` symbols takes one more bit, and covers twice the range.
size_t readGrowingNumber(DeflateBits& bits, uint32_t symbol, uint32_t width) {
  if (symbol < 2 * width) return symbol;
  const uint32_t extra = (symbol / width) - 1;
  return ((width + (symbol % width)) << extra) + bits.take(extra);
}

void inflateBlock(DeflateBits& bits, const BlockCodes& codes, uint64_t size, Bytes& out) {
  constexpr uint32_t kEndOfBlock = 256;
  constexpr uint32_t kLongestCopy = 285;
  for (uint32_t symbol = codes.literals.read(bits); symbol != kEndOfBlock; symbol = codes.literals.read(bits)) {
    if (symbol > kLongestCopy || out.size() >= size) failInflating();
    if (symbol < kEndOfBlock) {
      out.push_back(static_cast<uint8_t>(symbol));
      continue;
    }
    const size_t length = symbol == kLongestCopy ? 258 : readGrowingNumber(bits, symbol - 257, 4) + 3;
    const size_t distance = readGrowingNumber(bits, codes.distances.read(bits), 2) + 1;
    if (distance > out.size()) failInflating();
    for (size_t count = 0; count < length; ++count) out.push_back(uint8_t{out[out.size() - distance]});
  }
}

}  // namespace

Bytes inflate(std::span<const uint8_t> packed, uint64_t size) {
  DeflateBits bits(packed);
  Bytes out;
  for (bool isLast = false; !isLast;) {
    isLast = bits.take(1) != 0;
    const uint32_t kind = bits.take(2);
    if (kind == 0) {
      bits.skipToByte();
      const uint32_t length = bits.take(16);
      if ((length ^ bits.take(16)) != 0xFFFF) failInflating();
      for (uint32_t count = 0; count < length; ++count) out.push_back(static_cast<uint8_t>(bits.take(8)));
    } else if (kind == 1) {
      inflateBlock(bits, fixedBlockCodes(), size, out);
    } else if (kind == 2) {
      inflateBlock(bits, readBlockCodes(bits), size, out);
    } else {
      failInflating();
    }
  }
  if (out.size() != size) failInflating();
  return out;
}

}  // namespace netlathe
