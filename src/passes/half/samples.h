#pragma once

// What sample inputs show must stay in f32.

#include "passes/half/sample_runner.h"

namespace netlathe::half {

/// From the values that the model computes, and then from the errors at its outputs. Fails if nothing can run it.
Steps learnFromSamples(Units& units, const Model& model, const HalfPrecisionSettings& settings);

/// From the outputs that the model would give in f16, beside those that it gives for each sample.
Steps keepAmplifiedLossesSingle(Units& units, SampleRunner& runner, std::span<const Outputs> expected);

}  // namespace netlathe::half
