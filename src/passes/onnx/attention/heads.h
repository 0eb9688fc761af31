#pragma once

// Tensors that are split into heads, and their products.

#include <optional>

#include "rewrite/patch.h"

namespace netlathe::onnx {

inline constexpr size_t kBatchAxis = 0;
inline constexpr size_t kHeadAxis = 1;
inline constexpr size_t kPositionAxis = 2;
inline constexpr size_t kWidthAxis = 3;
inline constexpr size_t kHeadsRank = 4;

/// 0 unless that size of a tensor of rank 4 is a number that a head count or a width can be.
int64_t headSize(const Value* x, size_t axis);

/// `scale * MatMul(rows, shared)`, where each head of `shared` serves `groups` neighbouring heads of `rows`.
struct HeadProduct {
  Value* rows;
  Value* shared;
  int64_t groups = 1;
  double scale = 1;
  /// The product reads `shared` with its last two axes swapped.
  bool isTransposed = false;
  /// The graph copies each head of `shared` for its group.
  bool isRepeated = false;
  /// What the graph makes of `shared` on the way to the product.
  Values steps;
};
/// Heads may be repeated, broadcast or folded into the rows. Constant factors count as `scale` if `isScaled`.
std::optional<HeadProduct> matchHeadProduct(Value* product, bool isScaled);

/// The operand of a Mul or Div by one number, which `scale` takes in. Null for any other value.
Value* withoutFactor(const Value* value, double& scale);

/// The operand of the product with stored weights that `value` holds the results of, scaled, shifted, turned or moved.
Value* projectedRows(Value* value);

/// The RotaryEmbedding of ONNX or of ONNX Runtime. `node` may be null.
bool isRotation(const Node* node);

/// From batch, head, position and width to batch, position and all heads side by side, and back.
Value* joinedHeads(Patch& patch, Value* heads);
Value* splitHeads(Patch& patch, Value* joined, int64_t heads, int64_t width);
/// Whether joining the heads undoes a Transpose, and so costs nothing.
bool joinsFreely(const Value* heads);

/// Makes the Shape nodes that read `values` read `sources`, so that nothing waits for the values or keeps them alive.
/// False if a size is out of reach.
bool readSizesFrom(Patch& patch, const Values& values, const Values& sources);

/// Whether the model returns the keys or values of an attention, for its next step to take as a cache.
bool isDecoder(const Patch& patch);
/// Proved, or a size of the inputs of a decoder, each of whose steps has a sequence and a position.
bool isTakenAsNonzero(const Patch& patch, Dim size);
/// Whether `wider`, a broadcast of `size`, is that size. In a decoder nothing widens the keys beyond the values, or the
/// mask beyond the scores: the cache that the step returns would not fit the next one.
bool staysWithin(const Patch& patch, Dim size, Dim wider);

}  // namespace netlathe::onnx
