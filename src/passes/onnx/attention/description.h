#pragma once

// Attention, however an exporter spelled it. Each target's rule lowers this one description.

#include <functional>
#include <optional>
#include <vector>

#include "passes/onnx/attention/heads.h"

namespace netlathe::onnx {

/// An Add of a term to the scores, or a Where that puts an overwhelming fill in the place of some. After one of those,
/// also a Max with such a fill, or a constant factor.
struct MaskStep {
  const Node* node;
  /// The operand that holds the scores.
  size_t side;
};

/// present = Concat(past, fresh) along the positions.
struct Cache {
  Value* past;
  Value* fresh;
  Value* present;
  /// `present`, and what is made of it for the product.
  Values steps;
};

/// MatMul(Softmax(masked(capped(scale * MatMul(queries, Transpose(keys))))), values), head by head.
struct Attention {
  Value* result;
  Value* queries;
  /// With their own number of heads, and with the cached positions.
  Value* keys;
  Value* values;
  /// `keys` has the positions last.
  bool keysAreTransposed;

  int64_t heads;
  /// How many query heads share a head of keys and values.
  int64_t groups;
  int64_t width;
  int64_t valueWidth;
  /// Batch, head, query and key.
  Dims scores;

  float scale;
  /// Scores become cap * Tanh(scores / cap); 0 for none.
  float cap = 0;
  /// In the order in which they apply. A window is part of them.
  std::vector<MaskStep> masks;
  /// Weights that are NaN become 0, so a query from which -inf hides every key gives zeros.
  bool zeroesNaN = false;
  /// One sequence of keys and values may serve all those of the queries, or the reverse. Only without a cache.
  bool broadcastsBatch = false;
  /// The Softmax of half-precision scores computes in single precision.
  bool widensSoftmax = false;

  /// Both or neither. Nothing but this attention and the caller reads their elements.
  std::optional<Cache> keyCache;
  std::optional<Cache> valueCache;

  /// Once queries are folded into rows: gives `result` from the result for those rows.
  std::function<Value*(Value*)> unfolded;
};

/// Of the attention whose last node is `node`. Nothing else reads the scores.
std::optional<Attention> describeAttention(const Node& node, const Patch& patch);

/// With the positions before the width.
Value* untransposedKeys(Patch& patch, const Attention& attention);

/// Puts an operator in the place of the attention. Its result 0 may have the heads side by side. If it has further
/// results, they are the present keys and values.
bool replaceAttention(Patch& patch, const Attention& attention, const Node& fused);

/// `x`, with 0 for NaN.
Value* withoutNaN(Patch& patch, Value* x);

/// Whether a Softmax is along the last of four axes.
bool normalizesKeys(const Node& softmax);

/// The weights that a Where(IsNaN(weights), 0, weights) reads, if nothing else does.
Value* unguardedWeights(Value* guarded);

/// Whether adding such a fill rounds a score away as well as a Where drops it, given that the score is finite.
bool isOverwhelmingFill(const Value* fill, const Value* scores);

}  // namespace netlathe::onnx
