#pragma once

#include "api/json.h"
#include "api/summary.h"

namespace netlathe {

Json summaryJson(const Summary& summary);

}  // namespace netlathe
