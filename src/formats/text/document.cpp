#include "formats/text/document.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <span>
#include <utility>

#include "base/error.h"

namespace netlathe {
namespace {

constexpr std::string_view kBase64Digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
constexpr uint8_t kNoDigit = 64;
constexpr auto kDigitValues = [] {
  std::array<uint8_t, 256> values{};
  values.fill(kNoDigit);
  for (uint8_t i = 0; i < kNoDigit; ++i) values[static_cast<uint8_t>(kBase64Digits[i])] = i;
  return values;
}();
constexpr size_t kDocumentBlock = size_t{1} << 18;
constexpr size_t kLongRun = 1024;
constexpr uint64_t kLargestDocument = uint64_t{1} << 30;
/// Starts the number that stands in the text for a run that was left out.
constexpr char kLeftOutMark = '#';

std::span<uint8_t> writableBytes(std::string& text) { return {reinterpret_cast<uint8_t*>(text.data()), text.size()}; }

std::string readString(const Payload& payload, uint64_t begin, uint64_t end) {
  std::string text(static_cast<size_t>(std::min(end, payload.size()) - begin), '\0');
  payload.read(begin, writableBytes(text));
  return text;
}

/// `inner` in base64, or decoded from it: each group of `from` bytes becomes one of `to` bytes.
class Base64Payload final : public Payload {
 public:
  Base64Payload(PayloadRef inner, bool encodes, uint64_t size)
      : inner_(std::move(inner)), encodes_(encodes), size_(size) {}

  uint64_t size() const override { return size_; }
  int depth() const override { return inner_->depth() + 1; }

  void read(uint64_t offset, std::span<uint8_t> out) const override {
    if (out.empty()) return;
    const uint64_t from = encodes_ ? 3 : 4;
    const uint64_t to = encodes_ ? 4 : 3;
    const std::string groups = readString(*inner_, offset / to * from, (offset + out.size() + to - 1) / to * from);
    const std::string converted = encodes_ ? toBase64(groups) : fromBase64(groups);
    if (converted.size() < (offset % to) + out.size()) fail("a weight's base64 changed while it was read");
    std::copy_n(converted.data() + (offset % to), out.size(), out.data());
  }

 private:
  PayloadRef inner_;
  bool encodes_;
  uint64_t size_;
};

/// Reads a source from start to end, a block at a time.
class BlockCursor {
 public:
  explicit BlockCursor(const Source& source) : source_(source) {}

  uint64_t position() const { return end_ - rest_.size(); }
  /// Empty at the end alone.
  std::string_view peek() {
    if (rest_.empty() && end_ < source_.size()) {
      block_.resize(static_cast<size_t>(std::min<uint64_t>(kDocumentBlock, source_.size() - end_)));
      source_.read(end_, writableBytes(block_));
      end_ += block_.size();
      rest_ = block_;
    }
    return rest_;
  }
  void skip(size_t count) { rest_.remove_prefix(count); }

 private:
  const Source& source_;
  std::string block_;
  std::string_view rest_;
  uint64_t end_ = 0;
};

/// Moves past base64 digits, of which `start` gets the first few, and tells how many there were.
uint64_t skipBase64Digits(BlockCursor& cursor, std::string& start) {
  const uint64_t begin = cursor.position();
  while (true) {
    const std::string_view rest = cursor.peek();
    size_t count = 0;
    while (count < rest.size() && kDigitValues[static_cast<uint8_t>(rest[count])] != kNoDigit) ++count;
    if (count == 0) return cursor.position() - begin;
    start += rest.substr(0, std::min(count, kLongRun - start.size()));
    cursor.skip(count);
  }
}

std::string_view withoutByteOrderMark(std::string_view text) {
  constexpr std::string_view kMark = "\xef\xbb\xbf";
  return text.substr(text.starts_with(kMark) ? kMark.size() : 0);
}

}  // namespace

std::string_view withoutLeadingSpace(std::string_view text) {
  text = withoutByteOrderMark(text);
  return text.substr(std::min(text.find_first_not_of(" \t\r\n"), text.size()));
}

std::string toBase64(std::string_view bytes) {
  std::string text((bytes.size() + 2) / 3 * 4, '=');
  char* out = text.data();
  for (size_t i = 0; i < bytes.size(); i += 3, out += 4) {
    const size_t count = std::min<size_t>(3, bytes.size() - i);
    uint32_t group = 0;
    for (size_t j = 0; j < count; ++j) group |= uint32_t{static_cast<uint8_t>(bytes[i + j])} << (16 - (8 * j));
    for (size_t j = 0; j <= count; ++j) out[j] = kBase64Digits[(group >> (18 - (6 * j))) & 63];
  }
  return text;
}

std::string fromBase64(std::string_view text) {
  for (int padding = 0; padding < 2 && text.ends_with('='); ++padding) text.remove_suffix(1);
  if (text.size() % 4 == 1) fail("the base64 is cut short");
  std::string bytes(text.size() - ((text.size() + 3) / 4), '\0');
  char* out = bytes.data();
  uint32_t group = 0;
  int bits = 0;
  for (const char digit : text) {
    const uint8_t value = kDigitValues[static_cast<uint8_t>(digit)];
    if (value == kNoDigit) fail(quote({&digit, 1}), " is not a digit of base64");
    group = group << 6 | value;
    bits += 6;
    if (bits >= 8) {
      bits -= 8;
      *out++ = static_cast<char>(group >> bits);
    }
  }
  return bytes;
}

void OutputDocument::appendBase64(PayloadRef bytes) {
  const uint64_t size = (bytes->size() + 2) / 3 * 4;
  parts.push_back({std::exchange(text, {}), std::make_shared<Base64Payload>(std::move(bytes), true, size)});
}

std::string OutputDocument::toString() const {
  std::string whole;
  for (const Part& part : parts) {
    if (whole.size() + part.base64->size() > kLargestDocument) fail("the model is too large to print in memory");
    whole += part.text;
    whole += readString(*part.base64, 0, part.base64->size());
  }
  return whole + text;
}

OutputPlan OutputDocument::toPlan() const {
  OutputPlan plan;
  for (const Part& part : parts) {
    plan.append(part.text);
    plan.append(part.base64);
  }
  plan.append(text);
  return plan;
}

InputDocument::InputDocument(const SourceRef& source, std::string_view opening) {
  BlockCursor cursor(*source);
  for (std::string_view rest = cursor.peek(); !rest.empty(); rest = cursor.peek()) {
    if (text_.size() > kLargestDocument) fail("the file has more than 1 GiB of text beside its base64 weights");
    const size_t count = std::min(rest.find('"'), rest.size() - 1) + 1;
    text_ += rest.substr(0, count);
    cursor.skip(count);
    if (!text_.ends_with(opening)) continue;

    const uint64_t begin = cursor.position();
    std::string start;
    const uint64_t digits = skipBase64Digits(cursor, start);
    if (digits <= kLongRun) {
      text_ += start;
      continue;
    }
    PayloadRef run = rangePayload({source, begin, digits});
    while (cursor.peek().starts_with('=')) cursor.skip(1);
    if (digits % 4 != 1 && cursor.peek().starts_with('"')) {
      text_ += cat(kLeftOutMark, leftOut_.size());
      leftOut_.push_back(std::make_shared<Base64Payload>(std::move(run), false, digits * 3 / 4));
    } else {
      // An escape or a mistake follows, which is for the parser to read.
      text_ += readString(*run, 0, kLargestDocument);
    }
  }
}

std::string_view InputDocument::text() const { return withoutByteOrderMark(text_); }

PayloadRef InputDocument::decode(std::string_view base64) const {
  if (base64.starts_with(kLeftOutMark)) {
    size_t index = leftOut_.size();
    const char* end = base64.data() + base64.size();
    if (std::from_chars(base64.data() + 1, end, index).ptr != end || index >= leftOut_.size() || !leftOut_[index]) {
      fail("the base64 holds a character that is not one of its digits");
    }
    return std::exchange(leftOut_[index], nullptr);
  }
  const std::string bytes = fromBase64(base64);
  return ownedPayload({bytes.begin(), bytes.end()});
}

}  // namespace netlathe
