#include "tensor/compare.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstring>
#include <limits>
#include <span>
#include <string>
#include <vector>

#include "kernels/float_loops.h"
#include "tensor/recipe.h"

namespace netlathe {
namespace {

// All are whole numbers of elements of every type, those of 6 bits included.
constexpr size_t kFirstBlock = 192;
constexpr size_t kCachedBlock = kFirstBlock << 10;
constexpr size_t kLargestBlock = kRecipeReadSize / kCachedBlock * kCachedBlock;

/// Calls `visit(offset, bytes)` until it returns false, and says whether it never did. The first block is small,
/// because most questions are settled by it.
template <typename Visit>
bool everyBlock(const Payload& payload, const Visit& visit) {
  const size_t largest = Recipe::prefersLargeReads(payload) ? kLargestBlock : kCachedBlock;
  Bytes block;
  size_t wanted = kFirstBlock;
  for (uint64_t offset = 0; offset < payload.size(); offset += block.size()) {
    block.resize(static_cast<size_t>(std::min<uint64_t>(wanted, payload.size() - offset)));
    payload.read(offset, block);
    if (!visit(offset, std::span<const uint8_t>(block))) return false;
    wanted = std::min(wanted * 32, largest);
  }
  return true;
}

/// The elements in the block of `tensor` that starts at byte `offset`.
Array elementsOfBlock(const Tensor& tensor, uint64_t offset, std::span<const uint8_t> block) {
  const int64_t bits = elementBits(tensor.type);
  const int64_t left = tensor.count() - (static_cast<int64_t>(offset) * 8 / bits);
  Array elements(tensor.type, {std::min(left, static_cast<int64_t>(block.size()) * 8 / bits)});
  unpackElements(tensor.type, block, elements.bytes());
  return elements;
}

uint64_t hashOnto(uint64_t seed, const void* data, size_t size) { return XXH3_64bits_withSeed(data, size, seed); }

/// Of everything but the payload; `hashPart` is for the parts of a sparse tensor.
uint64_t hashOutline(const Tensor& tensor, uint64_t (*hashPart)(const Tensor&)) {
  uint64_t hash =
      hashOnto(static_cast<uint64_t>(tensor.type), tensor.dims.data(), tensor.dims.size() * sizeof(int64_t));
  for (const std::string& text : tensor.strings) hash = hashOnto(hash, text.data(), text.size());
  if (!tensor.sparse) return hash;
  for (const TensorRef& part : {tensor.sparse->values, tensor.sparse->indices}) {
    const uint64_t partHash = part ? hashPart(*part) : 0;
    hash = hashOnto(hash, &partHash, sizeof partHash);
  }
  return hash;
}

bool samePayload(const Payload& a, const Payload& b) {
  if (&a == &b) return true;
  if (a.size() != b.size()) return false;
  const SourceRange* first = a.range();
  const SourceRange* second = b.range();
  if (first && second && first->source == second->source && first->offset == second->offset) return true;
  Bytes other;
  return everyBlock(a, [&](uint64_t offset, std::span<const uint8_t> block) {
    other.resize(block.size());
    b.read(offset, other);
    return std::memcmp(block.data(), other.data(), block.size()) == 0;
  });
}

bool sameSparsePart(const TensorRef& a, const TensorRef& b) { return a && b ? sameTensor(*a, *b) : a == b; }

/// For a type of the IEEE layout. Magnitudes whose bits are above `limit` do not count.
double largestIeeeMagnitude(const Tensor& tensor, uint64_t limit) {
  uint64_t largest = 0;
  everyBlock(*tensor.payload, [&](uint64_t /*offset*/, std::span<const uint8_t> block) {
    largest = std::max(largest, largestMagnitudeBits(block, elementBits(tensor.type), limit));
    return true;
  });
  Array scalar(tensor.type, {});
  std::memcpy(scalar.bytes().data(), &largest, scalar.bytes().size());
  return scalar.toDoubles()[0];
}

}  // namespace

uint64_t fingerprint(const Tensor& tensor) {
  constexpr uint64_t kSamples = 3;
  constexpr size_t kSampleSize = 128;
  const uint64_t size = tensor.payload ? tensor.payload->size() : 0;
  if (size <= kSamples * kSampleSize) return contentHash(tensor);
  uint64_t hash = hashOutline(tensor, fingerprint);
  std::array<uint8_t, kSampleSize> sample{};
  for (uint64_t index = 0; index < kSamples; ++index) {
    tensor.payload->read((size - kSampleSize) / (kSamples - 1) * index, sample);
    hash = hashOnto(hash, sample.data(), sample.size());
  }
  return hash;
}

uint64_t contentHash(const Tensor& tensor) {
  uint64_t hash = hashOutline(tensor, contentHash);
  if (!tensor.payload) return hash;
  everyBlock(*tensor.payload, [&](uint64_t /*offset*/, std::span<const uint8_t> block) {
    // In the same parts, however large the reads are that this payload prefers.
    for (; !block.empty(); block = block.subspan(std::min(block.size(), kCachedBlock))) {
      hash = hashOnto(hash, block.data(), std::min(block.size(), kCachedBlock));
    }
    return true;
  });
  return hash;
}

bool sameTensor(const Tensor& a, const Tensor& b) {
  if (&a == &b) return true;
  if (a.type != b.type || a.dims != b.dims || a.strings != b.strings) return false;
  if (a.sparse && b.sparse) {
    return sameSparsePart(a.sparse->values, b.sparse->values) && sameSparsePart(a.sparse->indices, b.sparse->indices);
  }
  if (!a.isLoadable() || !b.isLoadable()) {
    // The elements of an unlisted type may be among the fields that are only carried.
    if (a.sparse || b.sparse || a.extra != b.extra) return false;
  }
  return a.payload && b.payload ? samePayload(*a.payload, *b.payload) : a.payload == b.payload;
}

std::optional<Array> uniformValue(const Tensor& tensor) {
  if (!tensor.isLoadable() || tensor.count() == 0) return std::nullopt;
  Array scalar(tensor.type, {});
  if (tensor.type == ElementType::String) {
    const std::vector<std::string>& strings = tensor.strings;
    if (strings.empty() || !std::equal(strings.begin() + 1, strings.end(), strings.begin())) return std::nullopt;
    scalar.strings()[0] = strings[0];
    return scalar;
  }
  const std::span<uint8_t> first = scalar.bytes();
  const bool isUniform = everyBlock(*tensor.payload, [&](uint64_t offset, std::span<const uint8_t> block) {
    const Array elements = elementsOfBlock(tensor, offset, block);
    const std::span<const uint8_t> bytes = elements.bytes();
    if (offset == 0) std::copy_n(bytes.begin(), first.size(), first.begin());
    return std::equal(first.begin(), first.end(), bytes.begin()) &&
           std::memcmp(bytes.data(), bytes.data() + first.size(), bytes.size() - first.size()) == 0;
  });
  return isUniform ? std::optional(scalar) : std::nullopt;
}

double largestMagnitude(const Tensor& tensor) {
  if (elementBits(tensor.type) >= 16) return largestIeeeMagnitude(tensor, UINT64_MAX);
  double largest = 0;
  everyBlock(*tensor.payload, [&](uint64_t offset, std::span<const uint8_t> block) {
    for (const double element : elementsOfBlock(tensor, offset, block).toDoubles()) {
      if (std::isnan(element) || std::abs(element) > largest) largest = std::abs(element);
    }
    return !std::isnan(largest);
  });
  return largest;
}

double largestFiniteMagnitude(const Tensor& floats) {
  return largestIeeeMagnitude(floats, std::bit_cast<uint32_t>(std::numeric_limits<float>::max()));
}

}  // namespace netlathe
