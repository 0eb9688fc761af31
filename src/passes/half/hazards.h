#pragma once

// What must stay in f32.

#include <span>
#include <unordered_map>
#include <vector>

#include "ir/eval_context.h"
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

/// From the values that the model computes for one set of inputs. Throws Error if it cannot be evaluated.
void keepObservedLossesSingle(Units& units, const Model& model, std::span<const Datum> inputs);

}  // namespace netlathe::half
