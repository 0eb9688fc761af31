#pragma once

#include <cstdint>
#include <memory>
#include <span>

#include "ir/model.h"
#include "tensor/output_plan.h"

namespace netlathe {

bool looksLikeTflite(std::span<const uint8_t> head);

/// Reads the structure and leaves the weights where they are.
std::unique_ptr<Model> readTflite(const SourceRef& source);

/// Each value that is no constant needs a declaration. While the model's structure is that of the file that it came
/// from, every table keeps its position. After a change, what nothing refers to goes, and metadata are brought up to
/// date.
OutputPlan planTflite(const Model& model);

}  // namespace netlathe
