#pragma once

// What the functions of recipes.h are made of.

#include <cstddef>
#include <cstdint>
#include <span>

#include "tensor/tensor.h"

namespace netlathe {

/// A transposition passes over its operand once for each read, so recipes are best read in pieces of this size.
inline constexpr size_t kRecipeReadSize = size_t{8} << 20;

/// A payload that is computed in units of a few bytes, such as elements. It keeps no state between reads.
class Recipe : public Payload {
 public:
  uint64_t size() const final { return size_; }
  void read(uint64_t offset, std::span<uint8_t> out) const final;
  int depth() const final { return depth_; }

  /// Whether one large read of it takes far less time than many small ones.
  static bool prefersLargeReads(const Payload& payload);

 protected:
  Recipe(uint64_t size, size_t unitSize) : size_(size), unitSize_(unitSize) {}

  /// Call it for each payload that `compute` reads.
  void dependOn(const Payload& operand);
  void setPrefersLargeReads() { prefersLargeReads_ = true; }
  /// Whole units from number `first` on. Only the payload's last unit may be short.
  virtual void compute(uint64_t first, std::span<uint8_t> out) const = 0;

 private:
  uint64_t size_;
  size_t unitSize_;
  int depth_ = 1;
  bool prefersLargeReads_ = false;
};

/// Whether its elements are bytes that recipes can work on.
inline bool hasPlainElements(const Tensor& tensor) { return tensor.isLoadable() && tensor.payload; }
inline size_t itemSizeOf(ElementType type) { return static_cast<size_t>(elementBits(type) + 7) / 8; }

/// The elements as an Array lays them out, with a byte for each of fewer than 8 bits.
PayloadRef unpackedPayload(const Tensor& tensor);

/// The tensor for a payload in that layout. It is computed at once if it is small, or the chain of recipes long.
TensorRef finishRecipe(ElementType type, Ints dims, PayloadRef unpacked, const Tensor& origin);

}  // namespace netlathe
