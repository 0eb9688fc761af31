#include "kernels/activation_statistics.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include <limits>

#include "kernels/matrix_loops.h"

namespace netlathe {
namespace {

/// A bin spans a 32nd of a power of two.
constexpr int kBitsBelowBin = 18;
constexpr size_t kBins = size_t{1} << (32 - kBitsBelowBin);

/// Its end towards 0, so that no range passes the bound of a Clip, which runtimes would then have to keep.
double edgeOfBin(size_t bin) { return std::bit_cast<float>(static_cast<uint32_t>(bin << kBitsBelowBin)); }

struct Bin {
  double value;
  double share;
};

double noiseOfRange(std::span<const Bin> bins, double low, double high) {
  // Other inputs reach further than the samples do.
  constexpr double kCostOfClipping = 10;
  const double step = (high - low) / 255;
  double noise = 0;
  for (const auto& [value, share] : bins) {
    const double clipped = std::max({value - high, low - value, 0.0});
    noise += share * ((kCostOfClipping * clipped * clipped) + std::min(step * step / 12, value * value));
  }
  return noise;
}

/// Spreads `count` picks over `total` places, without falling into step with any axis.
uint64_t spreadPlace(uint64_t pick, uint64_t count, uint64_t total) {
  constexpr uint64_t kGolden = 0x9E3779B97F4A7C15;
  const uint64_t span = total / count;
  return (pick * total / count) + (((pick * kGolden) >> 32) % span);
}

size_t sideOf(const std::vector<float>& square) {
  return static_cast<size_t>(std::sqrt(static_cast<double>(square.size())));
}

}  // namespace

void raiseChannelPeaks(const Channels& values, std::span<float> peaks) {
  for (size_t at = 0; at < values.elements.size();) {
    for (size_t channel = 0; channel < values.channels; ++channel, at += values.inner) {
      const std::span run = values.elements.subspan(at, values.inner);
      for (const float value : run) peaks[channel] = std::max(peaks[channel], std::abs(value));
    }
  }
}

void Histogram::add(const Channels& values, std::span<const float> factors) {
  counts_.resize(kBins);
  for (size_t at = 0; at < values.elements.size();) {
    for (size_t channel = 0; channel < values.channels; ++channel, at += values.inner) {
      const float inverse = factors.empty() ? 1 : 1 / factors[channel];
      for (const float value : values.elements.subspan(at, values.inner)) {
        ++counts_[std::bit_cast<uint32_t>(value * inverse) >> kBitsBelowBin];
      }
    }
  }
}

ActivationRange Histogram::bestRange(bool isSymmetric) const {
  constexpr double kShrinking = 0.96;
  constexpr int kCandidates = 40;
  constexpr float kNarrowest = 1e-12F;
  std::vector<Bin> bins;
  double total = 0;
  double low = 0;
  double high = kNarrowest;
  for (size_t bin = 0; bin < counts_.size(); ++bin) {
    const double value = edgeOfBin(bin);
    if (counts_[bin] == 0 || !std::isfinite(value)) continue;
    total += bins.emplace_back(Bin{value, static_cast<double>(counts_[bin])}).share;
    low = std::min(low, value);
    high = std::max(high, value);
  }
  if (low > -kNarrowest && high == kNarrowest) return {.scale = kNarrowest, .isBlind = true};
  if (isSymmetric) low = -(high = std::max(high, -low));
  // Each end in turn moves inwards for as long as that pays.
  for (double* end : {&high, &low}) {
    double best = *end;
    double leastNoise = std::numeric_limits<double>::infinity();
    for (int candidate = 0; candidate < kCandidates; ++candidate, *end *= kShrinking) {
      const double noise = noiseOfRange(bins, isSymmetric ? -std::abs(*end) : low, isSymmetric ? std::abs(*end) : high);
      if (noise < leastNoise) best = *end;
      leastNoise = std::min(leastNoise, noise);
    }
    *end = best;
  }

  const double noise = noiseOfRange(bins, low, high) / std::max(total, 1.0);
  if (isSymmetric) return {static_cast<float>(high / 127), 0, noise};
  const double scale = (high - low) / 255;
  return {static_cast<float>(scale), static_cast<int>(std::nearbyint(-low / scale)), noise};
}

Covariance::Covariance(size_t columns, size_t width) : columns_(columns), width_(width) {
  for (size_t first = 0; first < columns; first += width) {
    const size_t side = std::min(width, columns - first);
    sums_.emplace_back(side * side);
  }
}

void Covariance::addRows(std::span<const float> rows, size_t most) {
  const size_t total = rows.size() / columns_;
  const size_t count = std::min(total, most);
  std::vector<float> picked;
  for (size_t segment = 0; segment < sums_.size(); ++segment) {
    const size_t side = sideOf(sums_[segment]);
    picked.resize(count * side);
    for (size_t pick = 0; pick < count; ++pick) {
      const auto row = static_cast<size_t>(spreadPlace(pick, count, total));
      std::copy_n(&rows[(row * columns_) + (segment * width_)], side, &picked[pick * side]);
    }
    addOuterProducts(sums_[segment], picked, side);
  }
  rows_ += count;
}

void Covariance::addWindows(const Array& x, const Ints& kernel, const Ints& dilations, size_t most) {
  const auto channels = static_cast<size_t>(kernel[1]);
  const size_t taps = columns_ / channels;
  const auto plane = static_cast<size_t>(checkedCount(std::span(x.dims()).subspan(2)).value_or(0));
  // Each group of channels counts as one more image, and a window is centred on each position.
  const size_t total = x.count() / channels;
  const size_t count = std::min(total, most);
  std::vector<float> windows(count * columns_);
  for (size_t pick = 0; pick < count; ++pick) {
    const auto place = static_cast<size_t>(spreadPlace(pick, count, total));
    const float* image = &x.as<float>()[place / plane * plane * channels];
    for (size_t tap = 0; tap < taps; ++tap) {
      auto centre = static_cast<int64_t>(place % plane);
      auto rest = static_cast<int64_t>(tap);
      int64_t offset = 0;
      int64_t stride = 1;
      bool isInside = true;
      for (size_t axis = x.rank(); axis-- > 2;) {
        const int64_t size = x.dims()[axis];
        const int64_t dilation = axis - 2 < dilations.size() ? dilations[axis - 2] : 1;
        const int64_t position = (centre % size) + (((rest % kernel[axis]) - (kernel[axis] / 2)) * dilation);
        isInside = isInside && position >= 0 && position < size;
        offset += position * stride;
        stride *= size;
        centre /= size;
        rest /= kernel[axis];
      }
      for (size_t channel = 0; isInside && channel < channels; ++channel) {
        windows[(pick * columns_) + (channel * taps) + tap] = image[(channel * plane) + static_cast<size_t>(offset)];
      }
    }
  }
  addRows(windows, count);
}

std::vector<float> Covariance::magnitudes() const {
  std::vector<float> magnitudes;
  for (const std::vector<float>& sums : sums_) {
    for (size_t side = sideOf(sums), column = 0; column < side; ++column) {
      magnitudes.push_back(std::sqrt(sums[column * (side + 1)] / static_cast<float>(rows_)));
    }
  }
  return magnitudes;
}

Feedback Covariance::feedback(std::span<const float> factors, std::vector<float>& importance) const {
  constexpr float kDamping = 0.01F;
  constexpr float kDoubt = 0.2F;
  Feedback feedback{width_, sums_};
  std::vector<float> pivots;
  for (std::vector<float>& matrix : feedback.segments) {
    const size_t side = sideOf(matrix);
    std::vector<float> inverses(side, 1);
    for (size_t column = 0; column < side && !factors.empty(); ++column)
      inverses[column] /= factors[pivots.size() + column];
    float mean = 0;
    for (size_t row = 0; row < side; ++row) {
      const float factor = inverses[row] / static_cast<float>(rows_);
      for (size_t column = row; column < side; ++column) matrix[(row * side) + column] *= factor * inverses[column];
      mean += matrix[row * (side + 1)] / static_cast<float>(side);
    }
    // The fewer the rows, the more of what they show is chance.
    const float doubt = kDoubt * static_cast<float>(side) / static_cast<float>(rows_);
    for (size_t row = 0; row < side; ++row) {
      matrix[row * (side + 1)] += (doubt * matrix[row * (side + 1)]) + (kDamping * mean) + 1e-20F;
    }
    const std::vector<float> found = std::isfinite(mean) ? factorFromTheEnd(matrix, side) : std::vector<float>();
    if (found.empty()) return {};
    pivots.insert(pivots.end(), found.begin(), found.end());
  }
  importance = std::move(pivots);
  return feedback;
}

}  // namespace netlathe
