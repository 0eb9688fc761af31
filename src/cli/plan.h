#pragma once

#include <string>

#include "plan/plan_report.h"

namespace netlathe {

std::string planText(const PlanReport& plan);

}  // namespace netlathe
