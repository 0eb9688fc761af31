#pragma once

#include <cstdint>
#include <map>
#include <string_view>
#include <vector>

#include "base/steps.h"
#include "ir/eval_context.h"
#include "ir/model.h"

namespace netlathe {

class Runtimes;
struct RewriteLog;

/// A value for each input of the main graph, as `evaluateModel` takes them.
using Sample = std::vector<Datum>;

struct HalfPrecisionSettings {
  /// Nodes compute in f16 where that is safe.
  bool computes = false;
  /// The main graph's f32 inputs and outputs become f16.
  bool changesInterface = false;
  /// Weights of the nodes that compute in f32 are stored in f16 too.
  bool storesAllWeights = false;
  std::vector<Sample> samples;
  /// For samples that the evaluator cannot run. It may be null.
  Runtimes* runtimes = nullptr;
};

struct HalfPrecisionRecord {
  uint64_t nodes = 0;
  uint64_t constants = 0;
  uint64_t casts = 0;
  /// The nodes that still compute in f32.
  std::map<std::string_view, uint64_t> keptByReason;
};

/// Converts a verified ONNX model from f32 to f16, and leaves it fit to be written.
Steps convertToHalfPrecision(Model& model, HalfPrecisionSettings settings, HalfPrecisionRecord& record,
                             RewriteLog& log);

}  // namespace netlathe
