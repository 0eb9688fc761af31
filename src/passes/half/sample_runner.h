#pragma once

// Running the f32 model on samples: in the evaluator, or in ONNX Runtime.

#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "base/steps.h"
#include "passes/half/half_precision.h"
#include "passes/half/units.h"

namespace netlathe::half {

using Outputs = std::vector<Datum>;

struct Observer {
  /// `elements` are all those of the f32 value, or a share of them. `peak` is 0, or the largest finite magnitude of
  /// all.
  std::function<void(const Value& value, std::span<const float> elements, double peak)> sawValue;
  /// After its operands and results.
  std::function<void(const Node& node)> sawNode;
};

/// Both give the outputs for each sample.
class SampleRunner {
 public:
  SampleRunner() = default;
  SampleRunner(const SampleRunner&) = delete;
  SampleRunner& operator=(const SampleRunner&) = delete;
  virtual ~SampleRunner() = default;

  virtual Steps observe(const Observer& observer, std::vector<Outputs>& outputs) = 0;
  /// What these units read and define is rounded to f16.
  virtual Steps runRounded(std::vector<const Unit*> rounded, std::vector<Outputs>& outputs) = 0;
};

/// It throws Declined where it lacks a kernel, or where a sample takes more than `steps`.
std::unique_ptr<SampleRunner> runnerInEvaluator(const Model& model, std::span<const Sample> samples, uint64_t steps);
/// It does not see into subgraphs.
std::unique_ptr<SampleRunner> runnerInRuntime(const Model& model, std::span<const Sample> samples, Runtimes& runtimes);

}  // namespace netlathe::half
