#include "formats/onnx/wire_reader.h"

#include <algorithm>

#include "base/error.h"

namespace netlathe::wire {
namespace {

/// Enough for every constant whose elements inference follows.
constexpr uint64_t kLargestCopiedPayload = 512;
constexpr uint64_t kLargestText = uint64_t{1} << 30;

}  // namespace

bool Reader::next() {
  if (position_ == end_) return false;
  start_ = position_;
  const uint64_t left = end_ - start_;
  const auto available = static_cast<size_t>(std::min<uint64_t>(left, kLongestHeader));
  header_ = decodeHeader(pages_->window(start_, available).first(available));
  if (header_.size == 0) {
    if (isWholeFile_ && left < kLongestVarint)
      fail("the file is truncated: it ends inside a field, after ", end_, " bytes");
    failDamaged();
  }
  if (header_.bodySize() > left - header_.size) {
    if (!isWholeFile_) failDamaged();
    fail("the file is truncated: it has ", end_, " bytes, and at least ", header_.bodySize() - (left - header_.size),
         " more are missing");
  }
  position_ = body() + header_.bodySize();
  return true;
}

PayloadRef Reader::payload() const {
  if (header_.value > kLargestCopiedPayload) return rangePayload({pages_->source(), body(), header_.value});
  const std::span<const uint8_t> bytes = bytesOf(text());
  return ownedPayload(Bytes(bytes.begin(), bytes.end()));
}

void Reader::appendInts(Ints& ints) const {
  if (kindOf(key()) == Kind::Varint) {
    ints.push_back(number());
    return;
  }
  for (std::span<const uint8_t> run = bytesOf(text()); !run.empty();) {
    uint64_t value = 0;
    const size_t size = decodeVarint(run, value);
    if (size == 0) failDamaged();
    ints.push_back(static_cast<int64_t>(value));
    run = run.subspan(size);
  }
}

void Reader::take(std::string& value, std::string& extra) const {
  value = text();
  if (value.empty()) carry(extra);
}

void Reader::take(int64_t& value, std::string& extra) const {
  value = number();
  if (value == 0) carry(extra);
}

void Reader::failDamaged() const { fail("the file is damaged: there is no valid ONNX field at byte ", start_); }

std::string_view Reader::view(uint64_t offset, uint64_t size) const {
  if (size == 0) return {};
  if (size > kLargestText) fail("the field at byte ", start_, " holds no weights, yet is larger than 1 GiB");
  const auto count = static_cast<size_t>(size);
  return {reinterpret_cast<const char*>(pages_->window(offset, count).data()), count};
}

}  // namespace netlathe::wire
