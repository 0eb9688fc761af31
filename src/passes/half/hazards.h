#pragma once

// What must stay in f32.

#include <span>
#include <unordered_map>
#include <vector>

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

using Outputs = std::vector<Datum>;

// These two throw Declined if the model cannot be evaluated.

/// From the values that the model computes for one sample. Returns the outputs among them.
Outputs keepObservedLossesSingle(Units& units, const Model& model, const Sample& inputs);

/// From the outputs that the model would give in f16, beside those that it gives for each sample.
void keepAmplifiedLossesSingle(Units& units, const Model& model, std::span<const Sample> samples,
                               std::span<const Outputs> expected);

}  // namespace netlathe::half
