#include "tensor/plan_stream.h"

#include <algorithm>
#include <span>

#include "tensor/recipe.h"

namespace netlathe {
namespace {

constexpr uint64_t kStreamChunk = uint64_t{1} << 20;
constexpr uint64_t kCopyStep = uint64_t{32} << 20;

/// Small ranges cost fewer system calls when they share a buffer with their neighbours. And the kernel takes longer
/// to move a range to another place within its pages than a read and a write do.
bool isWorthCopying(const OutputPlan::Piece& piece) {
  constexpr uint64_t kSmallestCopy = uint64_t{256} << 10;
  constexpr uint64_t kPage = 4096;
  const SourceRange* range = piece.range();
  return range && range->size >= kSmallestCopy && range->offset % kPage == piece.offset % kPage;
}

uint64_t chunkSizeFor(const OutputPlan::Piece& piece) {
  return piece.payload && Recipe::prefersLargeReads(*piece.payload) ? kRecipeReadSize : kStreamChunk;
}

/// Chunks hold all but the pieces that are worth copying.
ReadAhead::Chunk chunkFrom(const OutputPlan& plan, uint64_t offset) {
  std::span<const OutputPlan::Piece> pieces = plan.piecesFrom(offset);
  for (; !pieces.empty() && isWorthCopying(pieces[0]); pieces = pieces.subspan(1)) offset = pieces[0].end();
  if (pieces.empty()) return {};
  uint64_t end = std::min(plan.size(), offset + kStreamChunk);
  end = std::max(end, std::min(pieces[0].end(), offset + chunkSizeFor(pieces[0])));
  // A recipe runs best from its own start, so a large piece begins a chunk.
  for (size_t next = 1; next < pieces.size() && pieces[next].offset < end; ++next) {
    if (isWorthCopying(pieces[next]) || pieces[next].size() >= kStreamChunk) end = pieces[next].offset;
  }
  return {offset, static_cast<size_t>(end - offset)};
}

}  // namespace

PlanStream::PlanStream(const OutputPlan& plan, Sink& sink, size_t threads)
    : plan_(plan), sink_(sink), chunks_(plan, [&plan](uint64_t offset) { return chunkFrom(plan, offset); }, threads) {
  if (plan.size() > kStreamChunk) sink.reserve(plan.size());
}

void PlanStream::step() {
  if (isDone()) return;
  const OutputPlan::Piece& piece = plan_.piecesFrom(written_)[0];
  if (isWorthCopying(piece)) {
    written_ += copyPartOf(piece);
    return;
  }
  const std::span<const uint8_t> chunk = chunks_.next();
  sink_.write(chunk);
  written_ += chunk.size();
}

uint64_t PlanStream::copyPartOf(const OutputPlan::Piece& piece) {
  const SourceRange& range = *piece.range();
  const uint64_t offset = range.offset + (written_ - piece.offset);
  const uint64_t left = piece.end() - written_;
  if (const uint64_t copied = sink_.copy({range.source, offset, std::min(left, kCopyStep)})) return copied;
  const auto count = static_cast<size_t>(std::min(left, chunkSizeFor(piece)));
  range.source->read(offset, buffer_.first(count));
  sink_.write(buffer_.first(count));
  return count;
}

}  // namespace netlathe
