#pragma once

// Pictures of a plan that has buffers, as SVG. Each stays small however large the plan is.

#include <cstddef>
#include <string>
#include <vector>

#include "plan/plan_report.h"

namespace netlathe {

inline constexpr size_t kMostBuffersDrawn = 4000;

std::string footprintChart(const PlanReport& plan);
std::string arenaChart(const PlanReport& plan);
/// Each buffer as a dot, by its size and how long it lives.
std::string sizeAndAgeChart(const PlanReport& plan);
std::string sizeHistogram(const PlanReport& plan);

/// The places of up to `count` buffers, the largest first, and among equals the oldest.
std::vector<size_t> largestBuffers(const PlanReport& plan, size_t count);

}  // namespace netlathe
