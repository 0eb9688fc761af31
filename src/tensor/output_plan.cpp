#include "tensor/output_plan.h"

#include <algorithm>
#include <iterator>
#include <limits>
#include <utility>

#include "base/error.h"
#include "tensor/recipe.h"

namespace netlathe {
namespace {

constexpr uint64_t kStreamBuffer = uint64_t{1} << 20;
constexpr uint64_t kCopyStep = uint64_t{32} << 20;
/// Smaller ranges cost fewer system calls when they share a buffer with their neighbours.
constexpr uint64_t kSmallestCopy = uint64_t{32} << 10;

bool isWorthCopying(const OutputPlan::Piece& piece) { return piece.range() && piece.size() >= kSmallestCopy; }

}  // namespace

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

void OutputPlan::read(uint64_t offset, std::span<uint8_t> out) const {
  if (offset > size_ || out.size() > size_ - offset) fail("a read goes past the end of the output");
  if (out.empty()) return;
  for (auto piece = std::prev(std::ranges::upper_bound(pieces_, offset, {}, &Piece::offset)); !out.empty(); ++piece) {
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

void PlanStream::step() {
  if (isDone()) return;
  const std::span<const OutputPlan::Piece> pieces = plan_->pieces();
  while (pieces[piece_].offset + pieces[piece_].size() <= written_) ++piece_;
  if (copyRange()) return;

  // Stop before a large piece: a range may be copied, and a recipe runs best from its own start.
  const OutputPlan::Piece& piece = pieces[piece_];
  uint64_t end = std::min(plan_->size(), written_ + kStreamBuffer);
  if (piece.payload && Recipe::prefersLargeReads(*piece.payload)) {
    end = std::max(end, std::min(piece.offset + piece.size(), written_ + kRecipeReadSize));
  }
  for (size_t next = piece_ + 1; next < pieces.size() && pieces[next].offset < end; ++next) {
    if (isWorthCopying(pieces[next]) || pieces[next].size() >= kStreamBuffer) end = pieces[next].offset;
  }
  const auto count = static_cast<size_t>(end - written_);
  if (buffer_.size() < count) buffer_.resize(count);
  plan_->read(written_, {buffer_.data(), count});
  sink_->write({buffer_.data(), count});
  written_ = end;
}

bool PlanStream::copyRange() {
  const OutputPlan::Piece& piece = plan_->pieces()[piece_];
  if (!isWorthCopying(piece)) return false;
  const SourceRange& range = *piece.range();
  const uint64_t within = written_ - piece.offset;
  const uint64_t copied = sink_->copy({range.source, range.offset + within, std::min(range.size - within, kCopyStep)});
  written_ += copied;
  return copied > 0;
}

}  // namespace netlathe
