#include "kernels/block_copy.h"

#include <algorithm>
#include <cstring>
#include <utility>

namespace netlathe {
namespace {

/// What SSE2, NEON and WebAssembly all have. Wider registers gain nothing, as the cache sets the pace.
constexpr size_t kVectorBytes = 16;

/// Transposes as many rows as a register has items. Each round interleaves the upper rows with the lower ones.
template <typename Item, size_t... kLane>
void transposeSquare(const uint8_t* from, size_t fromStep, uint8_t* to, size_t toStep, std::index_sequence<kLane...>) {
  using Row [[gnu::vector_size(kVectorBytes)]] = Item;
  constexpr size_t kSide = sizeof...(kLane);
  Row rows[kSide];
  (std::memcpy(&rows[kLane], from + (kLane * fromStep), kVectorBytes), ...);
  for (size_t done = 1; done < kSide; done *= 2) {
    const Row before[]{rows[kLane]...};
    for (size_t pair = 0; pair < kSide / 2; ++pair) {
      const Row upper = before[pair];
      const Row lower = before[pair + (kSide / 2)];
      rows[2 * pair] = __builtin_shufflevector(upper, lower, (kLane / 2) + (kLane % 2 * kSide)...);
      rows[(2 * pair) + 1] = __builtin_shufflevector(upper, lower, ((kSide + kLane) / 2) + (kLane % 2 * kSide)...);
    }
  }
  (std::memcpy(to + (kLane * toStep), &rows[kLane], kVectorBytes), ...);
}

/// A few rows of the source at a time, so that their cache lines are used up before they are evicted.
constexpr size_t kRowsAtOnce = 16;

template <size_t kItemSize>
void copyItems(CopyAxis outer, CopyAxis inner, const uint8_t* from, uint8_t* to) {
  const auto fromStep = static_cast<size_t>(inner.from);
  const auto toStep = static_cast<size_t>(inner.to);
  for (uint64_t start = 0; start < inner.count; start += kRowsAtOnce) {
    const auto count = static_cast<size_t>(std::min<uint64_t>(kRowsAtOnce, inner.count - start));
    for (uint64_t row = 0; row < outer.count; ++row) {
      const uint8_t* source = from + (row * outer.from) + (start * inner.from);
      uint8_t* target = to + (row * outer.to) + (start * inner.to);
      for (size_t index = 0; index < count; ++index) {
        std::memcpy(target + (index * toStep), source + (index * fromStep), kItemSize);
      }
    }
  }
}

/// A transposition goes square by square, and only its edges item by item.
template <typename Item>
void copyPlane(CopyAxis outer, CopyAxis inner, const uint8_t* from, uint8_t* to) {
  constexpr size_t kSize = sizeof(Item);
  constexpr size_t kSide = kVectorBytes / kSize;
  if (outer.from != kSize || inner.to != kSize) return copyItems<kSize>(outer, inner, from, to);
  const auto rows = static_cast<size_t>(inner.count / kSide * kSide);
  const auto columns = static_cast<size_t>(outer.count / kSide * kSide);
  const auto fromStep = static_cast<size_t>(inner.from);
  const auto toStep = static_cast<size_t>(outer.to);
  for (size_t start = 0; start < rows; start += kRowsAtOnce) {
    const size_t end = std::min(rows, start + kRowsAtOnce);
    for (size_t column = 0; column < columns; column += kSide) {
      for (size_t row = start; row < end; row += kSide) {
        transposeSquare<Item>(from + (row * fromStep) + (column * kSize), fromStep,
                              to + (column * toStep) + (row * kSize), toStep, std::make_index_sequence<kSide>());
      }
    }
  }
  copyItems<kSize>({outer.count - columns, outer.from, outer.to}, inner, from + (columns * kSize),
                   to + (columns * toStep));
  copyItems<kSize>({columns, outer.from, outer.to}, {inner.count - rows, inner.from, inner.to},
                   from + (rows * fromStep), to + (rows * kSize));
}

}  // namespace

/// Recurses once for each axis.
void copyBlock(std::span<const CopyAxis> axes, size_t itemSize, const uint8_t* from, uint8_t* to) {
  const CopyAxis single{1, itemSize, itemSize};
  const CopyAxis& inner = axes.empty() ? single : axes.back();
  const bool hasRuns = inner.from == itemSize && inner.to == itemSize;
  if (axes.size() > (hasRuns ? 1 : 2)) {
    for (uint64_t index = 0; index < axes[0].count; ++index) {
      copyBlock(axes.subspan(1), itemSize, from + (index * axes[0].from), to + (index * axes[0].to));
    }
    return;
  }
  if (hasRuns) {
    std::memcpy(to, from, static_cast<size_t>(inner.count) * itemSize);
    return;
  }
  const CopyAxis& outer = axes.size() == 2 ? axes[0] : single;
  switch (itemSize) {
    case 1:
      return copyPlane<uint8_t>(outer, inner, from, to);
    case 2:
      return copyPlane<uint16_t>(outer, inner, from, to);
    case 4:
      return copyPlane<uint32_t>(outer, inner, from, to);
    case 8:
      return copyItems<8>(outer, inner, from, to);
    default:
      return copyItems<16>(outer, inner, from, to);
  }
}

}  // namespace netlathe
