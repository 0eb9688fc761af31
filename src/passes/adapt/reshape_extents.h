#pragma once

#include <optional>
#include <vector>

#include "symbolic/dim.h"

namespace netlathe::adapt {

/// The sizes of a tensor before and after a change of heights, widths or lengths.
struct ChangedShape {
  Dims old;
  Dims now;
};

/// The new sizes of a reshape that took `from.old` to `to`. `open` is the axis that its target left to the runtime.
/// `seen` are the tensors before it, whose height and width it may restore. Nothing if that cannot be told.
std::optional<Dims> followReshape(const ChangedShape& from, const Dims& to, std::optional<size_t> open,
                                  const std::vector<ChangedShape>& seen);

}  // namespace netlathe::adapt
