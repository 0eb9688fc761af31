#pragma once

// What a model holds and how it is linked: see docs/inspect.md.

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "analysis/structure.h"
#include "analysis/summary.h"
#include "inspect/statistics.h"
#include "options/options.h"

namespace netlathe {

struct PortDescription {
  std::string name;
  std::string type;
  bool hasDefault = false;
  /// Whether the input's sizes, or its elements, may decide a shape.
  bool sizesDecide = false;
  bool valuesDecide = false;
};

struct Neighbours {
  std::string node;
  Strings predecessors;
  Strings successors;
};

struct StepDescription {
  std::string node;
  std::string op;
  Strings reads;
  std::vector<PortDescription> creates;
  Strings frees;
  NodeCost cost;
};

struct Relation {
  std::string first;
  std::string second;
  /// Where the first runs: "before", "after", "neither", or "cycle" when each waits for the other.
  std::string_view answer;
};

struct Caching {
  /// The results that follow from constants and the cacheable inputs, but not from constants alone.
  Strings values;
  /// Those of them that the rest of the model reads or returns.
  Strings toKeep;
};

/// Its symbolic figures are valid as long as the model is not inferred again.
struct Inspection {
  Summary summary;
  Header header;
  /// Why the model cannot run. Nothing is then inferred.
  std::optional<std::string> fault;
  std::vector<PortDescription> inputs;
  std::vector<PortDescription> outputs;
  Statistics statistics;

  std::vector<Strings> cycles;
  std::vector<TypeConflict> conflicts;
  Strings isolated;
  uint64_t componentCount = 0;
  bool hasUniqueOrder = false;
  uint64_t constantValueCount = 0;

  std::optional<std::vector<Strings>> components;
  std::optional<std::vector<Neighbours>> adjacency;
  std::optional<Strings> constantValues;
  std::optional<Caching> caching;
  std::optional<Relation> relation;
  std::optional<std::vector<StepDescription>> steps;
};

/// The model may be broken. It is changed on the way: pass a clone to keep it.
Inspection inspectModel(Model& model, const Options& options);

std::string toJson(const Inspection& inspection);

}  // namespace netlathe
