#pragma once

// The FlatBuffers format of schemas/graph.fbs.

#include <string_view>

#include "formats/outline/outline.h"
#include "tensor/output_plan.h"

namespace netlathe {

/// From the first bytes of a file.
bool looksLikeNlg(std::string_view start);
/// Weights stay in the file. Throws Error for a file that is damaged or of a newer version.
Outline readNlg(const SourceRef& source);
OutputPlan writeNlg(Outline outline);

}  // namespace netlathe
