#pragma once

// The parts of a file that go stale when its tensors or operators move.

#include <cstdint>
#include <string>
#include <string_view>

#include "ir/model.h"
#include "ops/tflite/layout.h"

namespace netlathe::tflite {

bool dependsOnLayout(const MetadataEntry& entry);

/// Adds the ordering edges that an entry of control dependencies lists.
void addControlDependencies(Model& model, std::string_view encoded);

/// The entry's bytes for the model as it is now. Throws Error if they cannot be brought up to date.
std::string currentBytes(const MetadataEntry& entry, const Model& model, const FileLayout& layout);

/// What followed the model at `from`, fit to stand at `to`: a zip's offsets may count from the start of the file.
std::string movedTrailer(std::string trailer, uint64_t from, uint64_t to);

}  // namespace netlathe::tflite
