#pragma once

// Seeded inputs that a model is likely to accept.

#include <cstddef>
#include <span>

#include "ir/model.h"
#include "runtime/runtime.h"

namespace netlathe {

/// Each attempt gives the dynamic dimensions other sizes.
inline constexpr size_t kInputAttempts = 6;

/// The values are inputs of the graphs to run. Of several with one name, the first counts.
Feed makeUpInputs(std::span<const Value* const> inputs, size_t attempt);

/// With the last bit of about half of its floats changed.
Feed withLastBitsChanged(Feed feed);

}  // namespace netlathe
