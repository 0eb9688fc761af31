#include "tensor/strided_view.h"

#include <algorithm>
#include <functional>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include "base/sort.h"
#include "kernels/block_copy.h"
#include "tensor/recipe.h"

namespace netlathe {
namespace {

/// A tile is read in the source's order, and is put into the result's order while it is in the cache.
constexpr uint64_t kTileSize = uint64_t{256} << 10;
constexpr uint64_t kLargestSpan = uint64_t{2} << 20;
/// Reading so many bytes that are not needed costs about as much as one more read.
constexpr uint64_t kCheapGap = 4096;

using CopyAxes = std::vector<CopyAxis>;

/// Copies blocks of a payload into memory, with few reads and bounded buffers.
class BlockReader {
 public:
  BlockReader(const Payload& source, size_t itemSize)
      : source_(source), itemSize_(itemSize), readsGaps_(Recipe::prefersLargeReads(source)) {}

  void read(CopyAxes axes, uint64_t offset, uint8_t* to) {
    std::erase_if(axes, [](const CopyAxis& axis) { return axis.count == 1; });
    sortStably(axes, std::greater{}, &CopyAxis::from);
    readTiles(axes, offset, to);
  }

 private:
  using Step = void (BlockReader::*)(std::span<CopyAxis>, uint64_t, uint8_t*);

  uint64_t blockSize(std::span<const CopyAxis> axes) const {
    uint64_t size = itemSize_;
    for (const CopyAxis& axis : axes) size *= axis.count;
    return size;
  }

  /// Takes `step` on each half of the outermost axis.
  void inHalves(Step step, std::span<CopyAxis> axes, uint64_t offset, uint8_t* to) {
    const CopyAxis whole = axes[0];
    uint64_t done = 0;
    for (const uint64_t count : {whole.count / 2, whole.count - (whole.count / 2)}) {
      axes[0].count = count;
      (this->*step)(axes.subspan(count == 1 ? 1 : 0), offset + (done * whole.from), to + (done * whole.to));
      done += count;
    }
    axes[0] = whole;
  }

  void readTiles(std::span<CopyAxis> axes, uint64_t offset, uint8_t* to) {
    if (blockSize(axes) > kTileSize) {
      inHalves(&BlockReader::readTiles, axes, offset, to);
      return;
    }
    CopyAxes intoTile(axes.begin(), axes.end());
    CopyAxes outOfTile = intoTile;
    uint64_t stride = itemSize_;
    for (size_t index = axes.size(); index-- > 0;) {
      intoTile[index].to = outOfTile[index].from = stride;
      stride *= axes[index].count;
    }
    tile_.resize(static_cast<size_t>(stride));
    readInOrder(intoTile, offset, tile_.data());
    sortStably(outOfTile, std::greater{}, &CopyAxis::to);
    copyBlock(outOfTile, itemSize_, tile_.data(), to);
  }

  /// For a block that has no gaps in memory, and the same order as in the source.
  void readInOrder(std::span<CopyAxis> axes, uint64_t offset, uint8_t* to) {
    const uint64_t size = blockSize(axes);
    uint64_t extent = itemSize_;
    uint64_t runs = 1;
    for (const CopyAxis& axis : axes) {
      extent += (axis.count - 1) * axis.from;
      if (axis.from != axis.to) runs *= axis.count;
    }
    if (extent == size) {
      source_.read(offset, {to, static_cast<size_t>(size)});
    } else if (extent <= kLargestSpan && (readsGaps_ || extent - size <= (runs - 1) * kCheapGap)) {
      span_.resize(static_cast<size_t>(extent));
      source_.read(offset, span_);
      copyBlock(axes, itemSize_, span_.data(), to);
    } else {
      inHalves(&BlockReader::readInOrder, axes, offset, to);
    }
  }

  const Payload& source_;
  size_t itemSize_;
  bool readsGaps_;
  Bytes tile_;
  Bytes span_;
};

class StridedRecipe final : public Recipe {
 public:
  StridedRecipe(PayloadRef source, size_t itemSize, CopyAxes axes, uint64_t start)
      : Recipe(axes[0].count * axes[0].to, itemSize),
        source_(std::move(source)),
        itemSize_(itemSize),
        axes_(std::move(axes)),
        start_(start) {
    dependOn(*source_);
    if (axes_.back().from != itemSize) setPrefersLargeReads();
  }

 private:
  /// A range of the result is a few blocks: each has one position on the outer axes, some on the next, and all on
  /// the inner ones.
  void compute(uint64_t first, std::span<uint8_t> out) const override {
    BlockReader reader(*source_, itemSize_);
    for (uint64_t position = first * itemSize_; !out.empty();) {
      uint64_t offset = start_;
      for (const CopyAxis& axis : axes_) offset += position / axis.to % axis.count * axis.from;
      const auto fits = [&](const CopyAxis& axis) { return position % axis.to == 0 && axis.to <= out.size(); };
      CopyAxes block(std::ranges::find_if(axes_, fits), axes_.end());
      CopyAxis& cut = block.front();
      cut.count = std::min(cut.count - (position / cut.to % cut.count), out.size() / cut.to);
      const auto size = static_cast<size_t>(cut.count * cut.to);
      reader.read(std::move(block), offset, out.data());
      position += size;
      out = out.subspan(size);
    }
  }

  PayloadRef source_;
  size_t itemSize_;
  CopyAxes axes_;
  uint64_t start_;
};

/// Without axes of size 1, and with neighbours joined where the source has them as neighbours too. Never empty.
CopyAxes simplifyAxes(size_t itemSize, const Ints& dims, const Ints& strides) {
  CopyAxes axes;
  uint64_t to = itemSize;
  for (size_t index = dims.size(); index-- > 0;) {
    const CopyAxis axis{static_cast<uint64_t>(dims[index]), static_cast<uint64_t>(strides[index]) * itemSize, to};
    to *= axis.count;
    if (axis.count == 1) continue;
    if (!axes.empty() && axis.from == axes.back().from * axes.back().count) {
      axes.back().count *= axis.count;
    } else {
      axes.push_back(axis);
    }
  }
  if (axes.empty()) axes.push_back({1, itemSize, itemSize});
  std::ranges::reverse(axes);
  return axes;
}

}  // namespace

PayloadRef stridedView(const PayloadRef& source, size_t itemSize, const Ints& dims, const Ints& strides,
                       int64_t start) {
  if (checkedCount(dims) == 0) return ownedPayload({});
  CopyAxes axes = simplifyAxes(itemSize, dims, strides);
  const uint64_t offset = static_cast<uint64_t>(start) * itemSize;
  if (axes.size() == 1 && axes[0].from == itemSize) {
    const uint64_t size = axes[0].count * itemSize;
    if (size == source->size()) return source;
    if (const SourceRange* range = source->range()) return rangePayload({range->source, range->offset + offset, size});
  }
  return std::make_shared<StridedRecipe>(source, itemSize, std::move(axes), offset);
}

}  // namespace netlathe
