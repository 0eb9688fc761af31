#pragma once

// The model as JSON: see docs/formats.md.

#include <string_view>

#include "formats/outline/outline.h"
#include "tensor/output_plan.h"

namespace netlathe {

/// From the first bytes of a file.
bool looksLikeJson(std::string_view start);
/// Large weights stay in the file. Throws Error with the line and column, or the path of the field.
Outline readJson(const SourceRef& source);
OutputPlan writeJson(Outline outline);

}  // namespace netlathe
