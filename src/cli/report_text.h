#pragma once

#include <string>

#include "api/report.h"

namespace netlathe {

/// The table of operators, nodes and bytes before and after, then the checks and hints.
std::string reportText(const Report& report);

}  // namespace netlathe
