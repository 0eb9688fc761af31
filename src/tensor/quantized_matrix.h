#pragma once

// Quantized weights as recipes.

#include <array>
#include <cstdint>
#include <functional>
#include <list>
#include <memory>
#include <mutex>
#include <vector>

#include "kernels/rounding_loops.h"
#include "tensor/weight_matrix.h"

namespace netlathe {

/// One search gives a stripe's codes, scales and zero points, but a file holds them apart. This keeps the latest
/// stripes, so that each is seldom computed twice. Any thread may use it.
class StripeCache {
 public:
  using Parts = std::array<Bytes, 3>;

  explicit StripeCache(uint64_t capacity) : capacity_(capacity) {}

  /// A number that no other stripe has, and the first of `count` such.
  uint64_t reserveKeys(size_t count);
  std::shared_ptr<const Parts> get(uint64_t key, uint64_t size, const std::function<Parts()>& compute);

 private:
  struct Entry {
    uint64_t key = 0;
    uint64_t size = 0;
    std::mutex computing;
    std::shared_ptr<const Parts> parts;
  };

  uint64_t capacity_;
  std::mutex mutex_;
  uint64_t keys_ = 0;
  uint64_t size_ = 0;
  /// The latest first.
  std::list<std::shared_ptr<Entry>> entries_;
};

enum class CodeLayout : uint8_t {
  /// As the weight's tensor, in a type of 4 or 8 bits. The block must divide the columns.
  AsGiven,
  /// As MatMulNBits takes them: bytes, row by row, with each row filled up to whole blocks and bytes.
  PackedRows,
};

struct MatrixRounding {
  Grid grid;
  CodeLayout layout = CodeLayout::AsGiven;
  /// Each column is multiplied by its factor first. Empty for none.
  std::vector<float> columnFactors;
  /// For a grid without blocks.
  std::vector<float> rowScales;
  /// See `Panel`.
  std::vector<float> importance;
  std::shared_ptr<const Feedback> feedback;
};

/// Of rank 2. Only a grid with blocks has scales, and perhaps zero points.
struct QuantizedMatrix {
  TensorRef codes;
  TensorRef scales;
  TensorRef zeroPoints;
};

/// The weights must be finite. Nothing is read until the results are.
QuantizedMatrix quantizedMatrix(const WeightMatrix& matrix, MatrixRounding rounding,
                                std::shared_ptr<StripeCache> cache);

}  // namespace netlathe
