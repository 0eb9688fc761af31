#include "kernels/sliding_window.h"

#include <algorithm>
#include <vector>

#include "kernels/interpolation.h"
#include "kernels/math.h"
#include "kernels/strides.h"

namespace netlathe {
namespace {

constexpr int64_t kTapInPadding = -1;
constexpr int64_t kTapPastPadding = -2;

Ints spatialSizesOf(const Reals& x) { return {x.dims.begin() + 2, x.dims.end()}; }

int64_t planeCountOf(const Reals& x) { return x.dims[0] * x.dims[1]; }

int64_t tapCoordinate(const Window& window, size_t axis, const Ints& position, const Ints& tap) {
  return (position[axis] * window.strides[axis]) + (tap[axis] * window.dilations[axis]) - window.pads[axis];
}

/// For each position of the window, the place in a plane of sizes `image` that one tap of the kernel covers.
Ints placesOfTap(const Window& window, const Ints& tap, const Ints& image, const Ints& positions) {
  const Ints strides = rowMajorStrides(image);
  Ints places;
  for (StrideWalker walk(positions, {}); !walk.done(); walk.next()) {
    int64_t place = 0;
    int64_t outside = 0;
    for (size_t axis = 0; axis < window.rank(); ++axis) {
      const int64_t coordinate = tapCoordinate(window, axis, walk.position(), tap);
      if (coordinate >= image[axis] + window.pads[window.rank() + axis]) {
        outside = kTapPastPadding;
      } else if (coordinate < 0 || coordinate >= image[axis]) {
        outside = std::min(outside, kTapInPadding);
      } else {
        place += coordinate * strides[axis];
      }
    }
    places.push_back(outside < 0 ? outside : place);
  }
  return places;
}

void gatherPlane(const Reals& image, int64_t imagePlane, const Ints& places, double weight, Reals& y, int64_t plane) {
  const int64_t start = imagePlane * image.countFrom(2);
  int64_t index = plane * std::ssize(places);
  for (const int64_t place : places) y[index++] += weight * (place < 0 ? 0 : image[start + place]);
}

void scatterPlane(const Reals& x, int64_t plane, const Ints& places, double weight, Reals& image, int64_t imagePlane) {
  const int64_t start = imagePlane * image.countFrom(2);
  int64_t index = plane * std::ssize(places);
  for (const int64_t place : places) {
    if (place >= 0) image[start + place] += weight * x[index];
    ++index;
  }
}

/// Calls `visit(filterPlane, imagePlane, weight)` for each pair of planes that one tap of `weights` connects.
/// Filters are axis 0 of the weights, and each sees the image channels of its own group.
template <typename Visit>
void forEachConnection(const Reals& weights, size_t tap, int64_t batch, int64_t groups, const Visit& visit) {
  const int64_t filters = weights.dims[0];
  const int64_t channels = weights.dims[1];
  const int64_t taps = weights.countFrom(2);
  for (int64_t plane = 0; plane < batch * filters; ++plane) {
    const int64_t group = plane / (filters / groups);
    for (int64_t channel = 0; channel < channels; ++channel) {
      const int64_t kernel = ((plane % filters) * channels) + channel;
      visit(plane, (group * channels) + channel, weights[(kernel * taps) + static_cast<int64_t>(tap)]);
    }
  }
}

}  // namespace

void convolve(const Reals& x, const Reals& weights, int64_t groups, const Window& window, Reals& y) {
  for (StrideWalker tap(window.kernel, {}); !tap.done(); tap.next()) {
    const Ints places = placesOfTap(window, tap.position(), spatialSizesOf(x), spatialSizesOf(y));
    forEachConnection(weights, tap.index(), x.dims[0], groups, [&](int64_t plane, int64_t imagePlane, double weight) {
      gatherPlane(x, imagePlane, places, weight, y, plane);
    });
  }
}

void convolveTransposed(const Reals& x, const Reals& weights, int64_t groups, const Window& window, Reals& y) {
  for (StrideWalker tap(window.kernel, {}); !tap.done(); tap.next()) {
    const Ints places = placesOfTap(window, tap.position(), spatialSizesOf(y), spatialSizesOf(x));
    forEachConnection(weights, tap.index(), x.dims[0], groups, [&](int64_t plane, int64_t imagePlane, double weight) {
      scatterPlane(x, plane, places, weight, y, imagePlane);
    });
  }
}

void convolveDeformed(const Reals& x, const Reals& weights, int64_t groups, const Window& window, const Reals& offsets,
                      const Reals& mask, Reals& y) {
  const Ints image = spatialSizesOf(x);
  const int64_t taps = weights.countFrom(2);
  const int64_t positions = y.countFrom(2);
  const int64_t channelsPerOffset = x.dims[1] / (mask.dims[1] / taps);
  std::vector<Taps> around(window.rank());
  for (StrideWalker tap(window.kernel, {}); !tap.done(); tap.next()) {
    for (StrideWalker walk(spatialSizesOf(y), {}); !walk.done(); walk.next()) {
      const auto position = static_cast<int64_t>(walk.index());
      forEachConnection(weights, tap.index(), x.dims[0], groups, [&](int64_t plane, int64_t imagePlane, double weight) {
        const int64_t maskPlane = (imagePlane / channelsPerOffset * taps) + static_cast<int64_t>(tap.index());
        int64_t offsetPlane = maskPlane * std::ssize(image);
        for (size_t axis = 0; axis < window.rank(); ++axis) {
          const auto coordinate = static_cast<double>(tapCoordinate(window, axis, walk.position(), tap.position()));
          around[axis] = filterTaps(coordinate + offsets[(offsetPlane++ * positions) + position], {});
          applyBorder(around[axis], image[axis], Border::Zeros);
        }
        y[(plane * positions) + position] +=
            weight * mask[(maskPlane * positions) + position] * samplePlane(x, imagePlane, around);
      });
    }
  }
}

void addColumnsToImage(const Reals& columns, const Ints& positions, const Window& window, Reals& y) {
  const int64_t taps = checkedCount(window.kernel).value_or(0);
  for (StrideWalker tap(window.kernel, {}); !tap.done(); tap.next()) {
    const Ints places = placesOfTap(window, tap.position(), spatialSizesOf(y), positions);
    for (int64_t plane = 0; plane < planeCountOf(y); ++plane) {
      scatterPlane(columns, (plane * taps) + static_cast<int64_t>(tap.index()), places, 1, y, plane);
    }
  }
}

void poolSums(const Reals& x, const Window& window, Reals& y) {
  for (StrideWalker tap(window.kernel, {}); !tap.done(); tap.next()) {
    const Ints places = placesOfTap(window, tap.position(), spatialSizesOf(x), spatialSizesOf(y));
    for (int64_t plane = 0; plane < planeCountOf(y); ++plane) gatherPlane(x, plane, places, 1, y, plane);
  }
}

void poolAverages(const Reals& x, const Window& window, bool countsPadding, Reals& y) {
  poolSums(x, window, y);
  Reals divisors(spatialSizesOf(y));
  for (StrideWalker tap(window.kernel, {}); !tap.done(); tap.next()) {
    const Ints places = placesOfTap(window, tap.position(), spatialSizesOf(x), divisors.dims);
    for (size_t index = 0; index < places.size(); ++index) {
      if (places[index] >= (countsPadding ? kTapInPadding : 0)) ++divisors[index];
    }
  }
  y /= divisors;
}

Ints poolMaxima(const Reals& x, const Window& window, Reals& y) {
  std::ranges::fill(y.values, -math::kInfinity);
  Ints sources(y.values.size(), -1);
  const int64_t planeSize = x.countFrom(2);
  for (StrideWalker tap(window.kernel, {}); !tap.done(); tap.next()) {
    const Ints places = placesOfTap(window, tap.position(), spatialSizesOf(x), spatialSizesOf(y));
    for (size_t index = 0; index < sources.size(); ++index) {
      const int64_t place = places[index % places.size()];
      const int64_t source = (static_cast<int64_t>(index / places.size()) * planeSize) + place;
      if (place >= 0 && x[source] > y[index]) {
        y[index] = x[source];
        sources[index] = source;
      }
    }
  }
  return sources;
}

}  // namespace netlathe
