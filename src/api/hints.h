#pragma once

#include "api/pipeline.h"

namespace netlathe {

/// Adds sentences about options that would help to the report of a finished job.
void addHints(Job& job);

}  // namespace netlathe
