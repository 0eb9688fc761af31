#include "tensor/output_plan.h"

#include <algorithm>
#include <iterator>
#include <limits>
#include <utility>

#include "base/error.h"

namespace netlathe {

void OutputPlan::append(std::span<const uint8_t> bytes) {
  if (bytes.empty()) return;
  if (pieces_.empty() || pieces_.back().payload) pieces_.push_back({.offset = size_});
  Bytes& literal = pieces_.back().literal;
  literal.insert(literal.end(), bytes.begin(), bytes.end());
  size_ += bytes.size();
}

void OutputPlan::append(std::string_view text) {
  append(std::span(reinterpret_cast<const uint8_t*>(text.data()), text.size()));
}

void OutputPlan::append(PayloadRef payload) {
  const uint64_t size = payload->size();
  if (size == 0) return;
  const SourceRange* last = pieces_.empty() ? nullptr : pieces_.back().range();
  const SourceRange* next = payload->range();
  if (last && next && last->source == next->source && last->offset + last->size == next->offset) {
    pieces_.back().payload = rangePayload({last->source, last->offset, last->size + size});
  } else {
    pieces_.push_back({.offset = size_, .payload = std::move(payload)});
  }
  size_ += size;
}

void OutputPlan::align(size_t alignment) {
  append(Bytes(static_cast<size_t>((alignment - (size_ % alignment)) % alignment)));
}

std::span<const OutputPlan::Piece> OutputPlan::piecesFrom(uint64_t offset) const {
  if (offset >= size_) return {};
  return {std::prev(std::ranges::upper_bound(pieces_, offset, {}, &Piece::offset)), pieces_.end()};
}

void OutputPlan::read(uint64_t offset, std::span<uint8_t> out) const {
  if (offset > size_ || out.size() > size_ - offset) fail("a read goes past the end of the output");
  for (const Piece* piece = piecesFrom(offset).data(); !out.empty(); ++piece) {
    const uint64_t within = offset - piece->offset;
    const auto count = static_cast<size_t>(std::min<uint64_t>(out.size(), piece->size() - within));
    if (piece->payload) {
      piece->payload->read(within, out.first(count));
    } else {
      std::copy_n(piece->literal.data() + within, count, out.data());
    }
    offset += count;
    out = out.subspan(count);
  }
}

Bytes OutputPlan::toBytes() const {
  if (size_ > std::numeric_limits<size_t>::max() / 2) fail("the output is too large to be held in memory");
  Bytes bytes(static_cast<size_t>(size_));
  read(0, bytes);
  return bytes;
}

}  // namespace netlathe
