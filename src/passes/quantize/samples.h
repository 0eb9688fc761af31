#pragma once

#include <functional>
#include <vector>

#include "passes/quantize/quantize.h"
#include "runtime/runtime.h"

namespace netlathe::quantize {

/// Runs one file of inputs. A failure names the file.
Steps runSample(const Model& model, LoadedModel& loaded, const Source& file, RunResult& result);

/// What to do with a value of the main graph, as f32, for each sample.
struct Watch {
  const Value* value;
  std::function<void(const Array&)> see;
};

/// Runs every sample, unless nothing is watched.
Steps watchSamples(const Model& model, const QuantizeSettings& settings, std::vector<Watch> watches);

}  // namespace netlathe::quantize
