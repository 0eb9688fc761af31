#include "tensor/quantized_matrix.h"

#include <algorithm>
#include <utility>

#include "kernels/block_copy.h"
#include "kernels/float_loops.h"
#include "tensor/recipe.h"

namespace netlathe {
namespace {

enum Part : uint8_t { kCodes, kScales, kZeroPoints };

size_t roundedUp(size_t count, size_t unit) { return (count + unit - 1) / unit * unit; }

/// Computes the three parts, stripe by stripe. Stripes follow each other in all three.
class StripeRounding {
 public:
  StripeRounding(WeightMatrix matrix, MatrixRounding rounding, std::shared_ptr<StripeCache> cache)
      : matrix_(std::move(matrix)), rounding_(std::move(rounding)), cache_(std::move(cache)) {
    const Grid& grid = rounding_.grid;
    // Feedback runs along whole rows.
    stripes_ = !isByRows() && rounding_.feedback
                   ? std::vector{whole()}
                   : stripesOf(matrix_, isByRows(), 2 * std::max({grid.block, grid.pairDistance, size_t{1}}));
    firstKey_ = cache_->reserveKeys(stripes_.size());
    if (!rounding_.importance.empty()) rounding_.importance.resize(lengthOf(kCodes, whole()));
  }

  const Payload& source() const { return *matrix_.tensor->payload; }
  uint64_t size(Part part) const { return bytesOf(part, whole()); }

  Ints dimsOf(Part part) const {
    const size_t perElement = rounding_.layout == CodeLayout::PackedRows && bitsOf(part) == 4 ? 2 : 1;
    const auto length = static_cast<int64_t>(lengthOf(part, whole()) / perElement);
    const auto rows = static_cast<int64_t>(matrix_.rows());
    return isByRows() ? Ints{rows, length} : Ints{length, rows};
  }

  void read(Part part, uint64_t offset, std::span<uint8_t> out) const {
    const uint64_t step = bytesOf(part, stripes_[0]);
    while (!out.empty()) {
      const auto index = static_cast<size_t>(offset / step);
      const Stripe& stripe = stripes_[index];
      const uint64_t size = bytesOf(kCodes, stripe) + bytesOf(kScales, stripe);
      const auto parts = cache_->get(firstKey_ + index, size, [&] { return compute(stripe); });
      const auto rest = std::span((*parts)[part]).subspan(static_cast<size_t>(offset % step));
      const size_t count = std::min(rest.size(), out.size());
      std::copy_n(rest.data(), count, out.data());
      offset += count;
      out = out.subspan(count);
    }
  }

 private:
  bool isByRows() const { return rounding_.layout == CodeLayout::PackedRows || !matrix_.isTransposed; }
  Stripe whole() const { return {0, matrix_.rows(), 0, matrix_.columns()}; }

  size_t bitsOf(Part part) const {
    if (part == kScales) return rounding_.grid.hasHalfScales ? 16 : 32;
    return static_cast<size_t>(rounding_.grid.bits);
  }

  /// The elements that a part has for each row.
  size_t lengthOf(Part part, const Stripe& stripe) const {
    const size_t block = rounding_.grid.block;
    if (block == 0) return part == kCodes ? stripe.columns : 0;
    const size_t columns = roundedUp(stripe.columns, block);
    if (part == kCodes) return columns;
    return roundedUp(columns / block, part == kZeroPoints && rounding_.layout == CodeLayout::PackedRows ? 2 : 1);
  }

  uint64_t bytesOf(Part part, const Stripe& stripe) const {
    return ((uint64_t{stripe.rows} * lengthOf(part, stripe) * bitsOf(part)) + 7) / 8;
  }

  /// Puts a panel's results among those of its stripe.
  void place(const void* results, size_t itemSize, size_t length, size_t first, size_t rows, Bytes& part) const {
    if (length == 0) return;
    const size_t rowStep = isByRows() ? length * itemSize : itemSize;
    const CopyAxis ofRows{rows, itemSize, rowStep};
    const CopyAxis ofColumns{length, kLanes * itemSize, isByRows() ? itemSize : part.size() / length};
    copyBlock(isByRows() ? std::array{ofRows, ofColumns} : std::array{ofColumns, ofRows}, itemSize,
              static_cast<const uint8_t*>(results), &part[first * rowStep]);
  }

  StripeCache::Parts compute(const Stripe& stripe) const {
    const size_t width = lengthOf(kCodes, stripe);
    const size_t blocks = lengthOf(kScales, stripe);
    const size_t points = lengthOf(kZeroPoints, stripe);
    StripeCache::Parts parts{Bytes(stripe.rows * width), Bytes(stripe.rows * blocks * sizeof(float)),
                             Bytes(stripe.rows * points)};
    Bytes codes(width * kLanes);
    std::vector<float> scales(std::max<size_t>(blocks, 1) * kLanes, 1);
    Bytes zeroPoints(points * kLanes);
    std::span<const float> importance = rounding_.importance;
    if (!importance.empty()) importance = importance.subspan(stripe.firstColumn);
    visitPanels(matrix_, stripe, rounding_.columnFactors, width,
                [&](std::span<float> values, size_t first, size_t rows) {
                  if (blocks == 0) std::copy_n(&rounding_.rowScales[stripe.firstRow + first], rows, scales.data());
                  roundPanel(rounding_.grid, {values, importance, rounding_.feedback.get(), scales, zeroPoints, codes});
                  place(codes.data(), 1, width, first, rows, parts[kCodes]);
                  place(scales.data(), sizeof(float), blocks, first, rows, parts[kScales]);
                  place(zeroPoints.data(), 1, points, first, rows, parts[kZeroPoints]);
                });
    for (const Part part : {kCodes, kScales, kZeroPoints}) {
      if (bitsOf(part) != 4 && bitsOf(part) != 16) continue;
      Bytes narrow(static_cast<size_t>(bytesOf(part, stripe)));
      if (part == kScales) {
        narrowToHalves(parts[part], narrow);
      } else {
        parts[part].resize(2 * narrow.size());
        packNibbles(parts[part], narrow.data());
      }
      parts[part] = std::move(narrow);
    }
    return parts;
  }

  WeightMatrix matrix_;
  MatrixRounding rounding_;
  std::shared_ptr<StripeCache> cache_;
  std::vector<Stripe> stripes_;
  uint64_t firstKey_ = 0;
};

class QuantizedPartRecipe final : public Recipe {
 public:
  QuantizedPartRecipe(std::shared_ptr<const StripeRounding> rounding, Part part)
      : Recipe(rounding->size(part), 1), rounding_(std::move(rounding)), part_(part) {
    dependOn(rounding_->source());
  }

 private:
  void compute(uint64_t first, std::span<uint8_t> out) const override { rounding_->read(part_, first, out); }

  std::shared_ptr<const StripeRounding> rounding_;
  Part part_;
};

ElementType typeOfCodes(const MatrixRounding& rounding) {
  if (rounding.layout == CodeLayout::PackedRows) return ElementType::Uint8;
  if (rounding.grid.bits == 4) return rounding.grid.isSigned ? ElementType::Int4 : ElementType::Uint4;
  return rounding.grid.isSigned ? ElementType::Int8 : ElementType::Uint8;
}

}  // namespace

uint64_t StripeCache::reserveKeys(size_t count) {
  const std::lock_guard lock(mutex_);
  return std::exchange(keys_, keys_ + count);
}

std::shared_ptr<const StripeCache::Parts> StripeCache::get(uint64_t key, uint64_t size,
                                                           const std::function<Parts()>& compute) {
  std::shared_ptr<Entry> entry;
  {
    const std::lock_guard lock(mutex_);
    const auto found = std::ranges::find_if(entries_, [key](const auto& each) { return each->key == key; });
    if (found != entries_.end()) {
      entries_.splice(entries_.begin(), entries_, found);
    } else {
      entries_.push_front(std::make_shared<Entry>());
      entries_.front()->key = key;
      // Counting small stripes as larger keeps the list short.
      size_ += entries_.front()->size = std::max(size, uint64_t{64} << 10);
    }
    entry = entries_.front();
    for (; size_ > capacity_ && entries_.size() > 1; entries_.pop_back()) size_ -= entries_.back()->size;
  }
  const std::lock_guard lock(entry->computing);
  if (!entry->parts) entry->parts = std::make_shared<const Parts>(compute());
  return entry->parts;
}

QuantizedMatrix quantizedMatrix(const WeightMatrix& matrix, MatrixRounding rounding,
                                std::shared_ptr<StripeCache> cache) {
  const Grid grid = rounding.grid;
  const ElementType codeType = typeOfCodes(rounding);
  const auto stripes = std::make_shared<const StripeRounding>(matrix, std::move(rounding), std::move(cache));
  const auto tensorOf = [&](Part part, ElementType type) {
    return std::make_shared<Tensor>(
        Tensor{.type = type,
               .dims = stripes->dimsOf(part),
               .payload = std::make_shared<QuantizedPartRecipe>(stripes, part),
               .encoding = matrix.tensor->encoding == Encoding::External ? Encoding::External : Encoding::Raw});
  };
  QuantizedMatrix result{tensorOf(kCodes, codeType)};
  if (grid.block > 0)
    result.scales = tensorOf(kScales, grid.hasHalfScales ? ElementType::Float16 : ElementType::Float32);
  if (grid.hasZeroPoints) result.zeroPoints = tensorOf(kZeroPoints, codeType);
  return result;
}

}  // namespace netlathe
