#pragma once

// What must stay in f32.

#include <unordered_map>

#include "passes/half/half_precision.h"
#include "passes/half/units.h"

namespace netlathe::half {

inline constexpr double kLargestHalf = 65504;

enum class Fit : uint8_t {
  Fits,
  /// Its largest element is below the normal numbers of f16, as an epsilon is.
  TooSmall,
  TooLarge,
};

/// Reads each f32 tensor at most once, in pieces.
class FitCache {
 public:
  Fit of(const TensorRef& tensor);

 private:
  std::unordered_map<TensorRef, Fit> fits_;
};

/// From the operators and the constants alone.
void keepHazardsSingle(Units& units, const Model& model, FitCache& fits);

}  // namespace netlathe::half
