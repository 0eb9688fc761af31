#pragma once

#include "symbolic/dim.h"

namespace netlathe {

/// An end that overflows becomes "no bound".
Interval operator+(Interval a, Interval b);
Interval operator*(Interval a, Interval b);
/// Empty, with min above max, if they do not meet.
Interval intersect(Interval a, Interval b);
/// Of floor(x / divisor), for a positive divisor.
Interval floorQuotient(Interval dividend, int64_t divisor);
/// The x for which `scale * x + offset` lies in `bounds`.
Interval preimage(Interval bounds, int64_t scale, int64_t offset);

}  // namespace netlathe
