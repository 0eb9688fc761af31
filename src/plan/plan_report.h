#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "plan/plan_options.h"
#include "tensor/output_plan.h"

namespace netlathe {

/// A memory plan in plain data, for a model or for a table of buffers.
struct PlanReport {
  /// A range of the arena for a time. Its size is not aligned.
  struct Buffer {
    std::string id;
    Block block;
    uint64_t offset = 0;
  };
  struct Tensor {
    std::string name;
    std::string type;
    Block life;
    uint32_t buffer = 0;
    Tenancy tenancy = Tenancy::Own;
    /// The operand whose bytes it takes, unless they are its own.
    std::string source;
  };
  /// Bytes that are alive during a step, that it takes first, and that are free after it.
  struct Step {
    std::string node;
    std::string op;
    uint64_t alive = 0;
    uint64_t allocated = 0;
    uint64_t freed = 0;
  };

  Strategy strategy = Strategy::Search;
  uint64_t alignment = 1;
  uint64_t arenaBytes = 0;
  uint64_t lowerBound = 0;
  /// No smaller arena holds these buffers.
  bool isOptimal = false;
  uint64_t bytesWithoutReuse = 0;
  std::vector<Buffer> buffers;
  Strings notes;

  /// For a model alone.
  std::optional<Schedule> schedule;
  uint64_t weightBytes = 0;
  std::vector<Tensor> tensors;
  std::vector<Step> steps;

  /// The first step with the most bytes alive; null if there are no steps.
  const Step* peakStep() const;
  /// Such as "optimal" or "0.31% above the bound".
  std::string verdict() const;
  /// Such as "strategy search, alignment 16, schedule file".
  std::string method() const;
};

/// Changes the model: it gets the input shapes and the order that the plan holds for, and unique names.
/// Throws Error if a size is open, or the plan exceeds the capacity.
PlanReport planMemoryOf(Model& model, const PlanOptions& options);

/// Finds the offsets.
PlanReport planBuffers(std::vector<PlanReport::Buffer> buffers, const PlanOptions& options);

/// Indented JSON, as docs/memory.md describes it.
std::string toJson(const PlanReport& plan);

/// The model that was planned, with its plan, as a .nlg file.
OutputPlan nlgWithPlan(const Model& model, const PlanReport& plan);

}  // namespace netlathe
