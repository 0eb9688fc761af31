#pragma once

#include <memory>

#include "api/session.h"
#include "cli/command.h"

namespace netlathe {

inline constexpr Flag kReportFlag{"report", "FILE",
                                  "Write the full report as .json, or a page with the memory plan as .html"};
inline constexpr Flag kDumpFlag{"dump-after-each-pass", "DIR",
                                "Write the graph as text after each pass that changes it"};
inline constexpr Flag kOptimizeFlags[] = {kReportFlag, kJsonFlag, kQuietFlag, kDumpFlag};

/// Refuses what is wrong with the arguments whatever the model is. The last operand is OUT.
void checkOptimizeArguments(const Arguments& arguments);
/// Optimizes, saves and reports, as those flags say.
void optimizeAndReport(std::unique_ptr<Session> opened, const Arguments& arguments, Host& host);

}  // namespace netlathe
