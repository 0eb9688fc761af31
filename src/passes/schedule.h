#pragma once

#include <cstdint>
#include <string_view>

#include "memory/memory_plan.h"

namespace netlathe {

enum class Schedule : uint8_t { File, Memory, BreadthFirst, DepthFirst };

/// The empty name is "file". Throws UsageError.
Schedule parseSchedule(std::string_view name);
std::string_view scheduleName(Schedule schedule);

/// Infers a verified model and puts its nodes in that order. False if the order rests on a guessed size.
bool applySchedule(Model& model, Schedule schedule, const MemorySettings& settings = {});

}  // namespace netlathe
