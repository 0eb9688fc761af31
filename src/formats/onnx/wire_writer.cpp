#include "formats/onnx/wire_writer.h"

#include <span>

namespace netlathe::wire {
namespace {

/// A smaller payload is cheaper to hold than to keep track of.
constexpr uint64_t kSmallestGap = 513;

uint64_t fieldBit(Key key) { return numberOf(key) < 64 ? uint64_t{1} << numberOf(key) : 0; }

}  // namespace

void Writer::number(Key key, uint64_t bits) {
  open_.back().fieldsWritten |= fieldBit(key);
  appendHeader(bytes_, key, bits);
}

void Writer::text(Key key, std::string_view value) {
  number(key, value.size());
  bytes_ += value;
}

void Writer::payload(Key key, const PayloadRef& body) {
  const uint64_t size = body->size();
  number(key, size);
  const size_t position = bytes_.size();
  if (size >= kSmallestGap || body->range()) {
    gaps_.push_back({position, body});
    gapBytes_ += size;
  } else {
    bytes_.resize(position + static_cast<size_t>(size));
    body->read(0, {reinterpret_cast<uint8_t*>(bytes_.data()) + position, static_cast<size_t>(size)});
  }
}

void Writer::integerIfSet(Key key, int64_t value) {
  if (value != 0) integer(key, value);
}

void Writer::textIfSet(Key key, std::string_view value) {
  if (!value.empty()) text(key, value);
}

void Writer::begin(Key key) {
  number(key, 0);
  open_.push_back({.start = bytes_.size(), .gapCount = gaps_.size(), .gapBytes = gapBytes_});
}

void Writer::end(std::string_view extra) {
  carry(extra);
  const OpenMessage message = open_.back();
  open_.pop_back();
  // `begin` left one byte for the length, which is enough for most messages.
  std::string length;
  appendVarint(length, bytes_.size() - message.start + (gapBytes_ - message.gapBytes));
  bytes_[message.start - 1] = length[0];
  if (length.size() == 1) return;
  bytes_.insert(message.start, length, 1);
  for (Gap& gap : std::span(gaps_).subspan(message.gapCount)) gap.position += length.size() - 1;
}

OutputPlan Writer::finish(std::string_view extra) {
  carry(extra);
  OutputPlan plan;
  const std::string_view bytes = bytes_;
  size_t done = 0;
  for (const Gap& gap : gaps_) {
    plan.append(bytes.substr(done, gap.position - done));
    plan.append(gap.payload);
    done = gap.position;
  }
  plan.append(bytes.substr(done));
  return plan;
}

void Writer::carry(std::string_view extra) {
  for (FieldHeader header; !extra.empty();) {
    const std::string_view field = takeField(extra, header);
    // An empty field is carried only to record that the file had it. It must not undo a value that was set since.
    const bool isSuperseded = header.value == 0 && (open_.back().fieldsWritten & fieldBit(header.key)) != 0;
    if (!isSuperseded && header.key != kAbsenceMark) bytes_ += field;
  }
}

}  // namespace netlathe::wire
