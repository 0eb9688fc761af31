#pragma once

#include "analysis/summary.h"
#include "base/json.h"

namespace netlathe {

Json summaryJson(const Summary& summary);

}  // namespace netlathe
