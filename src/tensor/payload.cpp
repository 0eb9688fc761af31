#include "tensor/payload.h"

#include <algorithm>
#include <utility>

namespace netlathe {
namespace {

class RangePayload final : public Payload {
 public:
  explicit RangePayload(SourceRange range) : range_(std::move(range)) {}
  uint64_t size() const override { return range_.size; }
  void read(uint64_t offset, std::span<uint8_t> out) const override {
    range_.source->read(range_.offset + offset, out);
  }
  const SourceRange* range() const override { return &range_; }

 private:
  SourceRange range_;
};

class OwnedPayload final : public Payload {
 public:
  explicit OwnedPayload(Bytes bytes) : bytes_(std::move(bytes)) {}
  uint64_t size() const override { return bytes_.size(); }
  void read(uint64_t offset, std::span<uint8_t> out) const override {
    std::copy_n(bytes_.data() + offset, out.size(), out.data());
  }

 private:
  Bytes bytes_;
};

class RepeatedPayload final : public Payload {
 public:
  RepeatedPayload(Bytes pattern, uint64_t size) : pattern_(std::move(pattern)), size_(size) {}
  uint64_t size() const override { return size_; }
  void read(uint64_t offset, std::span<uint8_t> out) const override {
    auto next = static_cast<size_t>(offset % pattern_.size());
    for (uint8_t& byte : out) {
      byte = pattern_[next];
      if (++next == pattern_.size()) next = 0;
    }
  }

 private:
  Bytes pattern_;
  uint64_t size_;
};

}  // namespace

PayloadRef rangePayload(SourceRange range) { return std::make_shared<RangePayload>(std::move(range)); }
PayloadRef ownedPayload(Bytes bytes) { return std::make_shared<OwnedPayload>(std::move(bytes)); }
PayloadRef repeatedPayload(Bytes pattern, uint64_t size) {
  return std::make_shared<RepeatedPayload>(std::move(pattern), size);
}

}  // namespace netlathe
