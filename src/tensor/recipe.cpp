#include "tensor/recipe.h"

#include <algorithm>
#include <array>
#include <memory>
#include <utility>

namespace netlathe {
namespace {

constexpr uint64_t kLargestEagerResult = 4096;
constexpr int kDeepestRecipe = 32;
constexpr size_t kLargestUnit = 16;
/// So many elements of any width fill whole bytes: as many bytes as each has bits.
constexpr size_t kPackingGroup = 8;

class UnpackingRecipe final : public Recipe {
 public:
  explicit UnpackingRecipe(const Tensor& tensor)
      : Recipe(static_cast<uint64_t>(tensor.count()), kPackingGroup), type_(tensor.type), packed_(tensor.payload) {
    dependOn(*packed_);
  }

 private:
  void compute(uint64_t first, std::span<uint8_t> out) const override {
    Bytes packed(static_cast<size_t>(packedBytes(type_, static_cast<int64_t>(out.size()))));
    packed_->read(first * static_cast<uint64_t>(elementBits(type_)), packed);
    unpackElements(type_, packed, out);
  }

  ElementType type_;
  PayloadRef packed_;
};

class PackingRecipe final : public Recipe {
 public:
  PackingRecipe(ElementType type, PayloadRef unpacked)
      : Recipe(packedBytes(type, static_cast<int64_t>(unpacked->size())), static_cast<size_t>(elementBits(type))),
        type_(type),
        unpacked_(std::move(unpacked)) {
    dependOn(*unpacked_);
  }

 private:
  void compute(uint64_t first, std::span<uint8_t> out) const override {
    const auto bits = static_cast<size_t>(elementBits(type_));
    const size_t groupsPerRead = kRecipeReadSize / kPackingGroup;
    Bytes elements;
    for (uint64_t next = first * kPackingGroup; !out.empty(); next += elements.size()) {
      const std::span<uint8_t> part = out.first(std::min(out.size(), groupsPerRead * bits));
      const size_t groups = (part.size() + bits - 1) / bits;
      elements.resize(static_cast<size_t>(std::min<uint64_t>(groups * kPackingGroup, unpacked_->size() - next)));
      unpacked_->read(next, elements);
      packElements(type_, elements, part);
      out = out.subspan(part.size());
    }
  }

  ElementType type_;
  PayloadRef unpacked_;
};

}  // namespace

void Recipe::read(uint64_t offset, std::span<uint8_t> out) const {
  while (!out.empty()) {
    const auto within = static_cast<size_t>(offset % unitSize_);
    size_t count = out.size() - (out.size() % unitSize_);
    if (within == 0 && count > 0) {
      compute(offset / unitSize_, out.first(count));
    } else {
      std::array<uint8_t, kLargestUnit> unit{};
      const auto length = static_cast<size_t>(std::min<uint64_t>(unitSize_, size_ - (offset - within)));
      compute(offset / unitSize_, std::span(unit).first(length));
      count = std::min(out.size(), unitSize_ - within);
      std::copy_n(unit.data() + within, count, out.data());
    }
    offset += count;
    out = out.subspan(count);
  }
}

bool Recipe::prefersLargeReads(const Payload& payload) {
  if (const SourceRange* range = payload.range()) return range->source->hasCostlyReads();
  const auto* recipe = dynamic_cast<const Recipe*>(&payload);
  return recipe != nullptr && recipe->prefersLargeReads_;
}

void Recipe::dependOn(const Payload& operand) {
  depth_ = std::max(depth_, operand.depth() + 1);
  if (prefersLargeReads(operand)) setPrefersLargeReads();
}

PayloadRef unpackedPayload(const Tensor& tensor) {
  return elementBits(tensor.type) < 8 ? std::make_shared<UnpackingRecipe>(tensor) : tensor.payload;
}

TensorRef finishRecipe(ElementType type, Ints dims, PayloadRef unpacked, const Tensor& origin) {
  PayloadRef payload =
      elementBits(type) < 8 ? std::make_shared<PackingRecipe>(type, std::move(unpacked)) : std::move(unpacked);
  const bool isSmall = payload->size() <= kLargestEagerResult;
  if (isSmall || payload->depth() > kDeepestRecipe) {
    Bytes bytes(static_cast<size_t>(payload->size()));
    if (!bytes.empty()) payload->read(0, bytes);
    payload = ownedPayload(std::move(bytes));
  }
  const bool staysExternal = !isSmall && origin.encoding == Encoding::External;
  return std::make_shared<Tensor>(Tensor{.type = type,
                                         .dims = std::move(dims),
                                         .payload = std::move(payload),
                                         .encoding = staysExternal ? Encoding::External : Encoding::Raw});
}

}  // namespace netlathe
