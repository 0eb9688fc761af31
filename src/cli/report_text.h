#pragma once

#include <string>

#include "report/report.h"

namespace netlathe {

/// Operators, nodes and bytes, before and after.
std::string comparisonTable(const Summary& before, const Summary& after);

/// That table, then the checks and hints.
std::string reportText(const Report& report);

}  // namespace netlathe
