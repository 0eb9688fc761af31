#include "formats/onnx/typed_field.h"

#include <algorithm>
#include <cstring>
#include <memory>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "formats/onnx/fields.h"

namespace netlathe::wire {
namespace {

constexpr uint64_t kVarintsPerBlock = 4096;
constexpr uint64_t kScannedBytes = uint64_t{64} << 10;

/// Elements of 6 bits have a varint each. Those of 4 and 2 bits are packed, with a varint for each byte.
bool hasVarintPerElement(ElementType type) { return elementBits(type) == 6; }
size_t bytesPerVarint(ElementType type) { return static_cast<size_t>(elementBits(type) + 7) / 8; }

/// The low `width` bytes of each varint in a run.
class VarintPayload final : public Payload {
 public:
  VarintPayload(PayloadRef body, size_t width) : body_(std::move(body)), width_(width) { findBlocks(); }

  bool isValid() const { return isValid_; }
  const PayloadRef& body() const { return body_; }
  uint64_t size() const override { return count_ * width_; }

  void read(uint64_t offset, std::span<uint8_t> out) const override {
    const uint64_t blockSize = kVarintsPerBlock * width_;
    while (!out.empty()) {
      const Bytes block = decodeBlock(static_cast<size_t>(offset / blockSize));
      const auto within = static_cast<size_t>(offset % blockSize);
      const size_t count = std::min(out.size(), block.size() - within);
      std::copy_n(block.data() + within, count, out.data());
      offset += count;
      out = out.subspan(count);
    }
  }

 private:
  void findBlocks() {
    Bytes chunk;
    size_t unfinished = 0;
    for (uint64_t offset = 0; offset < body_->size(); offset += chunk.size()) {
      chunk.resize(static_cast<size_t>(std::min(kScannedBytes, body_->size() - offset)));
      body_->read(offset, chunk);
      for (size_t index = 0; index < chunk.size(); ++index) {
        unfinished = chunk[index] < 0x80 ? 0 : unfinished + 1;
        if (unfinished == kLongestVarint) return;
        if (unfinished == 0 && ++count_ % kVarintsPerBlock == 0) blockEnds_.push_back(offset + index + 1);
      }
    }
    isValid_ = unfinished == 0;
  }

  Bytes decodeBlock(size_t block) const {
    const uint64_t start = block == 0 ? 0 : blockEnds_[block - 1];
    const uint64_t end = block < blockEnds_.size() ? blockEnds_[block] : body_->size();
    Bytes encoded(static_cast<size_t>(end - start));
    body_->read(start, encoded);
    Bytes decoded(static_cast<size_t>(std::min(kVarintsPerBlock, count_ - (block * kVarintsPerBlock))) * width_);
    std::span<const uint8_t> rest = encoded;
    for (size_t at = 0; at < decoded.size(); at += width_) {
      uint64_t value = 0;
      rest = rest.subspan(decodeVarint(rest, value));
      std::memcpy(&decoded[at], &value, width_);
    }
    return decoded;
  }

  PayloadRef body_;
  size_t width_;
  uint64_t count_ = 0;
  std::vector<uint64_t> blockEnds_;
  bool isValid_ = false;
};

}  // namespace

Key typedFieldFor(ElementType type) {
  switch (type) {
    case ElementType::Float32:
    case ElementType::Complex64:
      return tensor_field::kFloats;
    case ElementType::Float64:
    case ElementType::Complex128:
      return tensor_field::kDoubles;
    case ElementType::Int64:
      return tensor_field::kInt64s;
    case ElementType::Uint32:
    case ElementType::Uint64:
      return tensor_field::kUint64s;
    default:
      return elementBits(type) > 0 ? tensor_field::kInt32s : 0;
  }
}

PayloadRef decodeTypedField(ElementType type, int64_t count, const PayloadRef& body) {
  const uint64_t size = packedBytes(type, count);
  if (kindOf(typedFieldFor(type)) != Kind::Varint) return body->size() == size ? body : nullptr;
  const auto varints = std::make_shared<const VarintPayload>(body, bytesPerVarint(type));
  if (!varints->isValid()) return nullptr;
  if (!hasVarintPerElement(type)) return varints->size() == size ? varints : nullptr;

  if (std::cmp_not_equal(varints->size(), count)) return nullptr;
  Array elements(type, {count});
  varints->read(0, elements.bytes());
  for (uint8_t& element : elements.bytes()) element &= 0x3F;
  return makeTensor(elements)->payload;
}

PayloadRef encodeTypedField(const Tensor& tensor) {
  if (kindOf(typedFieldFor(tensor.type)) != Kind::Varint) return tensor.payload;
  if (const auto* varints = dynamic_cast<const VarintPayload*>(tensor.payload.get())) return varints->body();

  const bool isPacked = elementBits(tensor.type) < 8 && !hasVarintPerElement(tensor.type);
  const Array entries =
      isPacked ? makeTensor(ElementType::Uint8, {static_cast<int64_t>(tensor.payload->size())}, tensor.payload)->load()
               : tensor.load();
  const size_t width = entries.itemSize();
  const bool extendsSign = isInteger(entries.type()) && isSigned(entries.type());
  const size_t unusedBits = 64 - (8 * width);
  std::string body;
  for (size_t at = 0; at < entries.bytes().size(); at += width) {
    uint64_t value = 0;
    std::memcpy(&value, &entries.bytes()[at], width);
    appendVarint(body,
                 extendsSign ? static_cast<uint64_t>(static_cast<int64_t>(value << unusedBits) >> unusedBits) : value);
  }
  return ownedPayload(Bytes(body.begin(), body.end()));
}

}  // namespace netlathe::wire
