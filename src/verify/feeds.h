#pragma once

// The inputs of one run, as each of two compared models takes them.

#include <map>
#include <string>
#include <vector>

#include "io/file_system.h"
#include "verify/runnable_model.h"

namespace netlathe {

/// Converted if both types are floats, and otherwise as it is.
Array withFloatType(const Array& array, ElementType type);

/// The part of `feed` that the model takes, in its float types.
Feed feedFor(const RunnableModel& side, const Feed& feed);

/// Such as "x: f32[1,3]".
std::string feedText(const Feed& feed);

/// The feeds of the files that fit the entry point. `misfits` has the failure of each file that has fitted none so far.
std::vector<Feed> readFeeds(const RunnableModel& entry, const Strings& paths, FileSystem& files,
                            std::map<std::string, std::string>& misfits);

}  // namespace netlathe
