#pragma once

#include <optional>

#include "kernels/array.h"

namespace netlathe {

/// For each element, an integer that compares as the element does. Nothing if one is NaN or complex.
std::optional<Ints> orderingKeys(const Array& array);

}  // namespace netlathe
