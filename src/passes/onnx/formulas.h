#pragma once

// The arithmetic of operators that both ONNX and a vendor have. Each matcher starts from its last node.

#include <optional>

#include "passes/onnx/pattern.h"

namespace netlathe::onnx {

/// Replaces the node by `factor * value`, unless the factor that follows may yet make that 1.
bool replaceScaled(const Node& node, Patch& patch, Value* value, double factor);

/// factor * Gelu(x)
struct GeluFormula {
  Value* x;
  bool usesTanh;
  double factor;
};
std::optional<GeluFormula> matchGelu(const Node& node);

/// x * Sigmoid(a * x), where `a` may be absent.
std::optional<Match> matchSwish(const Node& node);

struct NormalizationFormula {
  /// `x`, the epsilon `e`, and in some spellings a scale `g` and a bias `b`.
  Match names;
  Ints axes;
};
std::optional<NormalizationFormula> matchStandardization(const Node& node);
std::optional<NormalizationFormula> matchRootMeanSquare(const Node& node);

}  // namespace netlathe::onnx
