#pragma once

// Reports as one page that needs no other file. `title` is the model's name.

#include <string>
#include <string_view>

#include "plan/plan_report.h"
#include "report/report.h"

namespace netlathe {

std::string toHtml(const PlanReport& plan, std::string_view title);

/// With the plan of `optimized`, or the reason why it has none.
std::string toHtml(const Report& report, Model& optimized, std::string_view title);

}  // namespace netlathe
