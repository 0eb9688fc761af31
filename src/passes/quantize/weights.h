#pragma once

// The weights of a model, and the layers that read them.

#include <cstdint>
#include <vector>

#include "ir/model.h"
#include "tensor/weight_matrix.h"

namespace netlathe::quantize {

/// Below this, the nodes and scales take about as many bytes as quantizing saves.
inline constexpr int64_t kFewestWeights = 512;

enum class Role : uint8_t {
  /// MatMul or Gemm of operand 0 and the weight.
  Product,
  Convolution,
  /// Gather of whole rows.
  Table,
  /// It can only be given the floats back.
  Other,
};

struct Layer {
  Node* node = nullptr;
  uint32_t operand = 0;
  Role role = Role::Other;
  /// It reads the transposition of the stored tensor.
  bool transposes = false;
};

/// A stored tensor. Layers may read it through a Cast or a Transpose, or read a copy of it that is transposed.
struct Weight {
  Value* constant = nullptr;
  WeightMatrix matrix;
  /// The leading axes of the tensor that number the matrix's rows, unless that is transposed.
  size_t rowAxes = 1;
  std::vector<Layer> layers;
  /// With its copies.
  uint64_t bytes = 0;
  /// Something reads it that must have it as it is.
  bool isPinned = false;

  uint64_t count() const { return static_cast<uint64_t>(matrix.tensor->count()); }
  bool has(Role role) const;
  /// Whether it is the weight of convolutions without groups alone.
  bool isDenseConvolution() const;
  /// The columns that belong to one channel of the input.
  size_t taps() const;
};

/// In the order of their first layers. Tensors too small to be worth it are left out.
std::vector<Weight> findWeights(const Model& model);

}  // namespace netlathe::quantize
