#include "kernels/array.h"

#include <algorithm>
#include <limits>
#include <utility>

#include "base/error.h"
#include "base/limits.h"
#include "kernels/cast.h"

namespace netlathe {
namespace {

void requireCount(const Ints& dims, size_t count) {
  if (checkedCount(dims) != static_cast<int64_t>(count)) {
    fail(count, " elements do not fill a tensor of shape [", join(dims), "]");
  }
}

}  // namespace

Array::Array(ElementType type, Ints dims) : type_(type), dims_(std::move(dims)) {
  const std::optional<int64_t> count = checkedCount(dims_);
  // Kernels widen elements to 8 bytes, and that must not overflow a size either.
  const size_t widest = std::max({itemSize(), sizeof(double), type == ElementType::String ? sizeof(std::string) : 0});
  const auto addressable = static_cast<int64_t>(std::numeric_limits<size_t>::max() / 2 / widest);
  if (!count || *count > std::min(kMaxElements, addressable)) {
    fail("a tensor of shape [", join(dims_), "] does not fit in memory");
  }
  count_ = static_cast<size_t>(*count);
  if (type == ElementType::String) {
    strings_.resize(count_);
  } else {
    bytes_.resize(count_ * itemSize());
  }
}

Array Array::fromInts(ElementType type, Ints dims, std::span<const int64_t> values) {
  requireCount(dims, values.size());
  Array array(type, std::move(dims));
  storeInts(type, values, array.bytes());
  return array;
}

Array Array::fromDoubles(ElementType type, Ints dims, std::span<const double> values) {
  requireCount(dims, values.size());
  Array array(type, std::move(dims));
  storeDoubles(type, values, array.bytes());
  return array;
}

Ints Array::toInts() const {
  Ints values(count_);
  loadInts(type_, bytes_, values);
  return values;
}

std::vector<double> Array::toDoubles() const {
  std::vector<double> values(count_);
  loadDoubles(type_, bytes_, values);
  return values;
}

Array Array::reshaped(Ints dims) const& { return Array(*this).reshaped(std::move(dims)); }

Array Array::reshaped(Ints dims) && {
  requireCount(dims, count_);
  dims_ = std::move(dims);
  return std::move(*this);
}

void packElements(ElementType type, std::span<const uint8_t> unpacked, std::span<uint8_t> packed) {
  const int bits = elementBits(type);
  if (bits >= 8) {
    std::ranges::copy(unpacked, packed.begin());
    return;
  }
  const unsigned mask = (1U << bits) - 1;
  auto next = packed.begin();
  unsigned pending = 0;
  int pendingBits = 0;
  for (const uint8_t element : unpacked) {
    pending |= (element & mask) << pendingBits;
    pendingBits += bits;
    if (pendingBits < 8) continue;
    *next++ = static_cast<uint8_t>(pending);
    pending >>= 8;
    pendingBits -= 8;
  }
  if (pendingBits > 0) *next = static_cast<uint8_t>(pending);
}

void unpackElements(ElementType type, std::span<const uint8_t> packed, std::span<uint8_t> unpacked) {
  const int bits = elementBits(type);
  if (bits >= 8) {
    std::ranges::copy(packed.first(unpacked.size()), unpacked.begin());
    return;
  }
  const unsigned mask = (1U << bits) - 1;
  const unsigned sign = isInteger(type) && isSigned(type) ? 1U << (bits - 1) : 0;
  auto next = packed.begin();
  unsigned pending = 0;
  int pendingBits = 0;
  for (uint8_t& element : unpacked) {
    if (pendingBits < bits) {
      pending |= unsigned{*next++} << pendingBits;
      pendingBits += 8;
    }
    element = static_cast<uint8_t>(((pending & mask) ^ sign) - sign);
    pending >>= bits;
    pendingBits -= bits;
  }
}

}  // namespace netlathe
