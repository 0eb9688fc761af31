#include "kernels/interpolation.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/error.h"
#include "kernels/strides.h"

namespace netlathe {
namespace {

int64_t tapIndexAt(double coordinate) {
  constexpr double kFarthest = 0x1p31;
  if (!(std::abs(coordinate) < kFarthest)) fail("coordinate ", coordinate, " is out of range");
  return static_cast<int64_t>(coordinate);
}

double filterWeight(double distance, const InterpolationFilter& filter) {
  if (!filter.isCubic) return std::max(1 - distance, 0.0);
  const double a = filter.cubicCoefficient;
  if (distance <= 1) return ((((a + 2) * distance) - (a + 3)) * distance * distance) + 1;
  return distance < 2 ? a * (distance - 1) * (distance - 2) * (distance - 2) : 0;
}

int64_t mirroredIndex(int64_t index, int64_t size, bool atEdge) {
  const int64_t period = atEdge ? 2 * size : std::max<int64_t>((2 * size) - 2, 1);
  const int64_t phase = ((index % period) + period) % period;
  return phase < size ? phase : period - phase - int64_t{atEdge};
}

}  // namespace

Taps filterTaps(double coordinate, const InterpolationFilter& filter) {
  Taps taps;
  const int64_t last = tapIndexAt(std::floor(coordinate + filter.radius()));
  for (int64_t index = tapIndexAt(std::floor(coordinate - filter.radius())) + 1; index <= last; ++index) {
    taps.push_back({index, filterWeight(std::abs(static_cast<double>(index) - coordinate) * filter.scale, filter)});
  }
  return taps;
}

Taps singleTap(double coordinate) { return {{tapIndexAt(coordinate), 1}}; }

void normalizeTaps(Taps& taps) {
  double total = 0;
  for (const Tap& tap : taps) total += tap.weight;
  if (total == 0) return;
  for (Tap& tap : taps) tap.weight /= total;
}

void applyBorder(Taps& taps, int64_t size, Border border) {
  if (border == Border::Zeros) {
    std::erase_if(taps, [&](const Tap& tap) { return tap.index < 0 || tap.index >= size; });
    return;
  }
  for (Tap& tap : taps) {
    tap.index = border == Border::Repeat ? std::clamp<int64_t>(tap.index, 0, size - 1)
                                         : mirroredIndex(tap.index, size, border == Border::MirrorAtEdge);
  }
}

double samplePlane(const Reals& x, int64_t plane, std::span<const Taps> axes) {
  size_t combinations = 1;
  for (const Taps& taps : axes) combinations *= taps.size();
  double sum = 0;
  for (size_t combination = 0; combination < combinations; ++combination) {
    int64_t place = plane;
    double weight = 1;
    size_t rest = combination;
    for (size_t axis = 0; axis < axes.size(); ++axis) {
      const Tap& tap = axes[axis][rest % axes[axis].size()];
      rest /= axes[axis].size();
      place = (place * x.dims[axis + 2]) + tap.index;
      weight *= tap.weight;
    }
    sum += weight * x[place];
  }
  return sum;
}

Reals resampleAxis(const Reals& x, size_t axis, std::span<const Taps> positions, double fill) {
  Ints dims = x.dims;
  dims[axis] = std::ssize(positions);
  Reals y(std::move(dims));
  Ints strides = rowMajorStrides(x.dims);
  const int64_t step = std::exchange(strides[axis], 0);
  for (StrideWalker walk(y.dims, {strides}); !walk.done(); walk.next()) {
    const Taps& taps = positions[static_cast<size_t>(walk.position()[axis])];
    // Starting from negative zero keeps the sign of a zero that is only copied.
    double sum = -0.0;
    for (const Tap& tap : taps) sum += tap.weight * x[static_cast<int64_t>(walk.offset()) + (tap.index * step)];
    y[walk.index()] = taps.empty() ? fill : sum;
  }
  return y;
}

}  // namespace netlathe
