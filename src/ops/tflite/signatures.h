#pragma once

// The named entry points of a model.

#include <string>
#include <utility>
#include <vector>

#include "ir/model.h"
#include "ops/tflite/record.h"

namespace netlathe::tflite {

struct SignatureDef {
  using Ends = std::vector<std::pair<std::string, Value*>>;

  std::string key;
  Graph* graph = nullptr;
  Ends inputs;
  Ends outputs;
};

/// What a SignatureDef table of the model's file says by now: an input or output that is gone has left it, and a new
/// one has joined it under its own name.
SignatureDef currentSignature(const Model& model, const Record& table);
std::vector<SignatureDef> signaturesOf(const Model& model);

}  // namespace netlathe::tflite
