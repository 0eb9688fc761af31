#include "runtime/deviation.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/text.h"
#include "kernels/movement.h"

namespace netlathe {
namespace {

/// The fills of masks start here. They would make every other error look small.
constexpr double kLargestTypical = 1e4;
/// A channel that is nearly dead still carries the rounding errors of the others.
constexpr double kLeastShareOfMean = 1e-3;
/// The mean of fewer elements may be small by chance.
constexpr size_t kSmallestSlice = 4;

std::string arrayLabel(const Array& array) { return cat(elementName(array.type()), '[', join(array.dims(), ","), ']'); }

std::string elementText(const Array& array, size_t index) {
  if (array.type() == ElementType::String) return quote(array.strings()[index]);
  if (array.type() == ElementType::Complex64 || array.type() == ElementType::Complex128) return "a complex number";
  if (!isFloat(array.type())) return cat(array.toInts()[index]);
  const double number = array.toDoubles()[index];
  return array.type() == ElementType::Float64 ? cat(number) : cat(static_cast<float>(number));
}

std::string changeText(const Array& expected, const Array& actual, size_t index) {
  Ints position = expected.dims();
  auto rest = static_cast<int64_t>(index);
  for (size_t axis = position.size(); axis-- > 0; rest /= expected.dims()[axis]) position[axis] = rest % position[axis];
  return cat("at [", join(position, ","), "], ", elementText(expected, index), " became ", elementText(actual, index));
}

class MeanMagnitude {
 public:
  void add(double number) {
    if (!(std::abs(number) < kLargestTypical)) return;
    sum_ += std::abs(number);
    ++count_;
  }
  /// `fallback` if it has seen fewer than `least` numbers.
  double valueOr(double fallback, size_t least) const {
    return count_ >= least ? sum_ / static_cast<double>(count_) : fallback;
  }

 private:
  double sum_ = 0;
  size_t count_ = 0;
};

std::vector<double> scalesOf(const Array& array, const std::vector<double>& numbers) {
  MeanMagnitude whole;
  for (const double number : numbers) whole.add(number);
  const double mean = whole.valueOr(0, 1);
  std::vector<double> scales(numbers.size(), mean);
  for (size_t axis = 0; axis < array.rank(); ++axis) {
    const AxisBlocks blocks = blocksAround(array, axis);
    if (blocks.size < 2 || blocks.outer * blocks.inner < kSmallestSlice) continue;
    std::vector<MeanMagnitude> slices(blocks.size);
    for (size_t run = 0, index = 0; run < blocks.outer * blocks.size; ++run) {
      for (size_t step = 0; step < blocks.inner; ++step) slices[run % blocks.size].add(numbers[index++]);
    }
    for (size_t run = 0, index = 0; run < blocks.outer * blocks.size; ++run) {
      const double typical =
          std::max(slices[run % blocks.size].valueOr(mean, kSmallestSlice), kLeastShareOfMean * mean);
      for (size_t step = 0; step < blocks.inner; ++step, ++index) scales[index] = std::min(scales[index], typical);
    }
  }
  for (size_t index = 0; index < numbers.size(); ++index) scales[index] += std::abs(numbers[index]);
  return scales;
}

double inDecibels(double signal, double noise) { return noise == 0 ? kUnbounded : 10 * std::log10(signal / noise); }

class DeviationMeter {
 public:
  explicit DeviationMeter(Leniency leniency) : leniency_(leniency) {}

  void add(const Array& expected, const Array& actual) {
    if (expected.type() != actual.type() || expected.dims() != actual.dims()) {
      addMismatch(cat(arrayLabel(expected), " became ", arrayLabel(actual)));
    } else if (isFloat(expected.type())) {
      addFloats(expected, actual);
    } else {
      addLabels(expected, actual);
    }
  }

  void addMismatch(std::string text) {
    if (deviation_.relativeError < kUnbounded) deviation_.worst = std::move(text);
    deviation_.relativeError = deviation_.largestError = errorEnergy_ = kUnbounded;
  }

  Deviation result() {
    const double lengths = std::sqrt(expectedEnergy_) * std::sqrt(actualEnergy_);
    deviation_.cosine = errorEnergy_ == 0 ? 1 : lengths > 0 ? product_ / lengths : 0;
    deviation_.signalToNoise = inDecibels(expectedEnergy_, errorEnergy_);
    deviation_.balancedSignalToNoise = inDecibels(balancedEnergy_, balancedErrorEnergy_);
    return deviation_;
  }

 private:
  /// By their bytes, as a double does not hold every integer.
  void addLabels(const Array& expected, const Array& actual) {
    const size_t size = expected.itemSize();
    deviation_.choices += expected.count();
    for (size_t index = 0; index < expected.count(); ++index) {
      const bool isSame = size == 0 ? expected.strings()[index] == actual.strings()[index]
                                    : std::ranges::equal(expected.bytes().subspan(index * size, size),
                                                         actual.bytes().subspan(index * size, size));
      deviation_.sameChoices += isSame ? 1 : 0;
      if (!isSame && deviation_.relativeError < kUnbounded) noteError(kUnbounded, expected, actual, index);
    }
    if (!isInteger(expected.type()) && expected.type() != ElementType::Bool) return;
    const std::vector<double> as = expected.toDoubles();
    const std::vector<double> bs = actual.toDoubles();
    for (size_t index = 0; index < as.size(); ++index) addEnergies(as[index], bs[index]);
  }

  void addFloats(const Array& expected, const Array& actual) {
    const std::vector<double> as = expected.toDoubles();
    const std::vector<double> bs = actual.toDoubles();
    const std::vector<double> scales = scalesOf(expected, as);
    double largest = 0;
    size_t worst = 0;
    for (size_t index = 0; index < as.size(); ++index) {
      const double relative = addPair(as[index], bs[index], scales[index]);
      if (relative > largest) worst = index;
      largest = std::max(largest, relative);
    }
    if (largest > deviation_.relativeError) noteError(largest, expected, actual, worst);
    const auto width = static_cast<size_t>(expected.rank() > 0 ? expected.dims().back() : 0);
    for (size_t start = 0; width > 1 && start < as.size(); start += width) {
      const auto top = [=](const double* row) { return std::max_element(row, row + width) - row; };
      ++deviation_.choices;
      deviation_.sameChoices += top(&as[start]) == top(&bs[start]) ? 1 : 0;
    }
  }

  /// Returns the relative error.
  double addPair(double a, double b, double scale) {
    if (!std::isfinite(a) || !std::isfinite(b)) {
      if (a == b || (std::isnan(a) && std::isnan(b)) || (leniency_.excusesUndefined && !std::isfinite(a))) return 0;
      return deviation_.largestError = errorEnergy_ = kUnbounded;
    }
    addEnergies(a, b);
    const double error = std::abs(a - b);
    const double relative = error <= leniency_.absolute ? 0 : error / scale;
    if (a != 0) balancedEnergy_ += (a / scale) * (a / scale);
    balancedErrorEnergy_ += std::min(relative * relative, 1.0);
    return relative;
  }

  void addEnergies(double a, double b) {
    deviation_.largestError = std::max(deviation_.largestError, std::abs(a - b));
    expectedEnergy_ += a * a;
    actualEnergy_ += b * b;
    product_ += a * b;
    errorEnergy_ += (a - b) * (a - b);
  }

  void noteError(double relative, const Array& expected, const Array& actual, size_t index) {
    deviation_.relativeError = relative;
    deviation_.worst = changeText(expected, actual, index);
  }

  Leniency leniency_;
  Deviation deviation_;
  double expectedEnergy_ = 0;
  double actualEnergy_ = 0;
  double product_ = 0;
  double errorEnergy_ = 0;
  double balancedEnergy_ = 0;
  double balancedErrorEnergy_ = 0;
};

}  // namespace

std::vector<double> errorScales(const Array& expected) { return scalesOf(expected, expected.toDoubles()); }

Deviation measureDeviation(std::span<const Array> expected, std::span<const Array> actual, Leniency leniency) {
  DeviationMeter meter(leniency);
  if (expected.size() != actual.size()) meter.addMismatch(cat(expected.size(), " tensors became ", actual.size()));
  for (size_t i = 0; i < std::min(expected.size(), actual.size()); ++i) meter.add(expected[i], actual[i]);
  return meter.result();
}

}  // namespace netlathe
