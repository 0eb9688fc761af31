#pragma once

// The inputs of one run, as each of two compared models takes them.

#include <map>
#include <string>
#include <vector>

#include "io/source.h"
#include "verify/runnable_model.h"

namespace netlathe {

/// Converted if both types are floats, and otherwise as it is.
Array withFloatType(const Array& array, ElementType type);

/// The part of `feed` that the model takes, in its float types.
Feed feedFor(const RunnableModel& side, const Feed& feed);

/// Such as "x: f32[1,3], rate: i64[] = 8000".
std::string feedText(const Feed& feed);

/// Flips one bit, counted from the last, in about half of the floats.
Feed withBitChanged(Feed feed, unsigned bit, uint32_t seed);

struct Sample {
  std::string name;
  Feed feed;
};

/// The files that fit one of the two models. `misfits` has the failure of each file that has fitted none so far.
std::vector<Sample> readSamples(const RunnableModel& original, const RunnableModel& changed,
                                const std::vector<SourceRef>& files, std::map<const Source*, std::string>& misfits);

}  // namespace netlathe
