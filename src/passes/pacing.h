#pragma once

#include <cstddef>

namespace netlathe {

/// Whether a loop over nodes, or over things as small, should end its step after the one at `index`.
constexpr bool endsStep(size_t index) { return index % 512 == 511; }

}  // namespace netlathe
