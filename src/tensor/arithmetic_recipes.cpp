#include <algorithm>
#include <array>
#include <functional>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "kernels/cast.h"
#include "kernels/float_loops.h"
#include "kernels/strides.h"
#include "tensor/recipe.h"
#include "tensor/recipes.h"

namespace netlathe {
namespace {

/// So many doubles stay in the first-level cache between the steps.
constexpr size_t kArithmeticChunk = 1024;
constexpr size_t kPlainReadSize = size_t{256} << 10;

/// A small array, as it broadcasts over a tensor.
class BroadcastOperand {
 public:
  BroadcastOperand(const Array& array, const Ints& dims) : values_(array.toDoubles()) {
    const Ints strides = broadcastStrides(array.dims(), dims.size());
    for (size_t index = dims.size(); index-- > 0;) {
      const Axis axis{static_cast<uint64_t>(dims[index]), static_cast<uint64_t>(strides[index])};
      if (axis.size == 1) continue;
      if (!axes_.empty() && axis.stride == axes_.back().stride * axes_.back().size) {
        axes_.back().size *= axis.size;
      } else {
        axes_.push_back(axis);
      }
    }
    if (axes_.empty()) axes_.push_back({1, 0});
  }

  /// Combines the tensor's elements from number `first` on with those of the array.
  template <typename Combine>
  void apply(uint64_t first, std::span<double> elements, Combine combine) const {
    forEachRun(first, elements.size(), [&](size_t start, size_t count, const double* operand) {
      double* run = &elements[start];
      if (isSameAlongRuns()) {
        const double same = *operand;
        for (size_t index = 0; index < count; ++index) run[index] = combine(run[index], same);
      } else {
        for (size_t index = 0; index < count; ++index) run[index] = combine(run[index], operand[index]);
      }
    });
  }

  /// Multiplies elements of type f32 where they are.
  void scale(uint64_t first, std::span<uint8_t> floats) const {
    forEachRun(first, floats.size() / sizeof(float), [&](size_t start, size_t count, const double* operand) {
      const std::span<uint8_t> run = floats.subspan(start * sizeof(float), count * sizeof(float));
      isSameAlongRuns() ? scaleFloats(run, *operand) : scaleFloats(run, operand);
    });
  }

 private:
  struct Axis {
    uint64_t size;
    uint64_t stride;
  };

  bool isSameAlongRuns() const { return axes_.front().stride == 0; }

  /// Cuts `total` elements where the innermost axis ends.
  template <typename Visit>
  void forEachRun(uint64_t first, size_t total, const Visit& visit) const {
    const uint64_t length = axes_.front().size;
    for (size_t start = 0; start < total;) {
      const auto count = static_cast<size_t>(std::min<uint64_t>(total - start, length - ((first + start) % length)));
      visit(start, count, &values_[offsetOf(first + start)]);
      start += count;
    }
  }

  size_t offsetOf(uint64_t element) const {
    uint64_t offset = 0;
    for (const Axis& axis : axes_) {
      offset += element % axis.size * axis.stride;
      element /= axis.size;
    }
    return static_cast<size_t>(offset);
  }

  std::vector<double> values_;
  /// Innermost first. The stride of that one is 0 or 1.
  std::vector<Axis> axes_;
};

/// `(element - offset) * factor`, in double precision and then rounded to the result's type.
class AffineRecipe final : public Recipe {
 public:
  AffineRecipe(const Tensor& tensor, ElementType type, const Array* offset, const Array* factor)
      : Recipe(packedBytes(type, tensor.count()), itemSizeOf(type)),
        elements_(unpackedPayload(tensor)),
        from_(tensor.type),
        to_(type) {
    dependOn(*elements_);
    if (offset) offset_.emplace(*offset, tensor.dims);
    if (factor) factor_.emplace(*factor, tensor.dims);
  }

 private:
  void compute(uint64_t first, std::span<uint8_t> out) const override {
    const size_t fromSize = itemSizeOf(from_);
    const size_t toSize = itemSizeOf(to_);
    const size_t perRead = (prefersLargeReads(*elements_) ? kRecipeReadSize : kPlainReadSize) / fromSize;
    Bytes buffer;
    while (!out.empty()) {
      const size_t count = std::min(perRead, out.size() / toSize);
      const std::span<uint8_t> part = out.first(count * toSize);
      if (fromSize != toSize) buffer.resize(count * fromSize);
      const std::span<uint8_t> operand = fromSize == toSize ? part : buffer;
      elements_->read(first * fromSize, operand);
      convert(first, operand, part);
      first += count;
      out = out.subspan(part.size());
    }
  }

  /// `from` and `to` are the same bytes if the two types are equally wide.
  void convert(uint64_t first, std::span<const uint8_t> from, std::span<uint8_t> to) const {
    using enum ElementType;
    if (from_ == Float32 && to_ == Float16 && !offset_ && !factor_) return narrowToHalves(from, to);
    if (from_ == Float16 && to_ == Float32 && !offset_ && !factor_) return widenHalves(from, to);
    if (from_ == Float32 && to_ == Float32 && !offset_ && factor_) return factor_->scale(first, to);
    const size_t fromSize = itemSizeOf(from_);
    const size_t toSize = itemSizeOf(to_);
    const size_t count = to.size() / toSize;
    std::array<double, kArithmeticChunk> chunk{};
    for (size_t done = 0; done < count; done += chunk.size()) {
      const std::span<double> values(chunk.data(), std::min(chunk.size(), count - done));
      loadDoubles(from_, from.subspan(done * fromSize, values.size() * fromSize), values);
      if (offset_) offset_->apply(first + done, values, std::minus{});
      // Runtimes make a float of a 32-bit integer before they scale it.
      if (from_ == Int32 && to_ != Float64) {
        for (double& value : values) value = static_cast<float>(value);
      }
      if (factor_) factor_->apply(first + done, values, std::multiplies{});
      storeDoubles(to_, values, to.subspan(done * toSize, values.size() * toSize));
    }
  }

  PayloadRef elements_;
  ElementType from_;
  ElementType to_;
  std::optional<BroadcastOperand> offset_;
  std::optional<BroadcastOperand> factor_;
};

bool isWideFloat(ElementType type) { return isFloat(type) && elementBits(type) >= 16; }

TensorRef affineTensor(const Tensor& tensor, ElementType type, const Array* offset, const Array* factor) {
  if (!hasPlainElements(tensor) || !isReal(tensor.type) || !isWideFloat(type)) return nullptr;
  for (const Array* operand : {offset, factor}) {
    if (operand && (!isReal(operand->type()) || broadcastDims(tensor.dims, operand->dims()) != tensor.dims)) {
      return nullptr;
    }
  }
  return finishRecipe(type, tensor.dims, std::make_shared<AffineRecipe>(tensor, type, offset, factor), tensor);
}

}  // namespace

TensorRef scaledTensor(const TensorRef& tensor, const Array& factor) {
  return affineTensor(*tensor, tensor->type, nullptr, &factor);
}

TensorRef castTensor(const TensorRef& tensor, ElementType type) {
  if (!isWideFloat(tensor->type)) return nullptr;
  return type == tensor->type ? tensor : affineTensor(*tensor, type, nullptr, nullptr);
}

TensorRef dequantizedTensor(const TensorRef& tensor, const Array& scale, const Array& zeroPoint) {
  // A double holds no wider integer exactly.
  if (elementBits(tensor->type) > 32) return nullptr;
  return affineTensor(*tensor, scale.type(), &zeroPoint, &scale);
}

}  // namespace netlathe
