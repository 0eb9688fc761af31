#include "runtime/deviation.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include "base/text.h"

namespace netlathe {
namespace {

constexpr double kUnbounded = std::numeric_limits<double>::infinity();
/// The fills of masks start here. They would make every other error look small.
constexpr double kLargestTypical = 1e4;
constexpr double kNoiseFactor = 10;
/// No noise excuses more than this.
constexpr double kLargestExcused = 0.25;

std::string arrayLabel(const Array& array) { return cat(elementName(array.type()), '[', join(array.dims(), ","), ']'); }

std::string elementText(const Array& array, size_t index) {
  if (array.type() == ElementType::String) return quote(array.strings()[index]);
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

double typicalMagnitude(const std::vector<double>& numbers) {
  double sum = 0;
  double count = 0;
  for (const double number : numbers) {
    if (!(std::abs(number) < kLargestTypical)) continue;
    sum += std::abs(number);
    ++count;
  }
  return count > 0 ? sum / count : 0;
}

class DeviationMeter {
 public:
  void add(const Array& expected, const Array& actual) {
    if (expected.type() != actual.type() || expected.dims() != actual.dims()) {
      addMismatch(cat(arrayLabel(expected), " became ", arrayLabel(actual)));
    } else if (expected.type() == ElementType::String) {
      deviation_.compared += expected.count();
      const auto found = std::ranges::mismatch(expected.strings(), actual.strings()).in1;
      const auto index = static_cast<size_t>(found - expected.strings().begin());
      if (index < expected.count()) addMismatch(changeText(expected, actual, index));
    } else {
      addNumbers(expected, actual);
    }
  }

  void addMismatch(std::string text) {
    if (deviation_.relativeError < kUnbounded) deviation_.worst = std::move(text);
    deviation_.relativeError = deviation_.largestError = errorEnergy_ = kUnbounded;
  }

  Deviation result() {
    const bool isEqual = errorEnergy_ == 0;
    const double lengths = std::sqrt(expectedEnergy_) * std::sqrt(actualEnergy_);
    deviation_.cosine = isEqual ? 1 : lengths > 0 ? product_ / lengths : 0;
    deviation_.signalToNoise = isEqual ? kUnbounded : 10 * std::log10(expectedEnergy_ / errorEnergy_);
    return deviation_;
  }

 private:
  void addNumbers(const Array& expected, const Array& actual) {
    const std::vector<double> as = expected.toDoubles();
    const std::vector<double> bs = actual.toDoubles();
    const double typical = typicalMagnitude(as);
    double largest = 0;
    size_t worst = 0;
    for (size_t index = 0; index < as.size(); ++index) {
      const double relative = addPair(as[index], bs[index], typical);
      if (relative > largest) worst = index;
      largest = std::max(largest, relative);
    }
    // By their bytes, as a double does not hold every integer.
    if (!isFloat(expected.type()) && expected != actual) {
      const auto found = std::ranges::mismatch(expected.bytes(), actual.bytes()).in1;
      worst = static_cast<size_t>(found - expected.bytes().begin()) / expected.itemSize();
      largest = kUnbounded;
    }
    if (largest <= deviation_.relativeError) return;
    deviation_.relativeError = largest;
    deviation_.worst = changeText(expected, actual, worst);
  }

  /// Returns the relative error.
  double addPair(double a, double b, double typical) {
    if (!std::isfinite(a) || !std::isfinite(b)) {
      if (a == b || (std::isnan(a) && std::isnan(b))) return 0;
      return deviation_.largestError = errorEnergy_ = kUnbounded;
    }
    const double error = std::abs(a - b);
    ++deviation_.compared;
    deviation_.largestError = std::max(deviation_.largestError, error);
    expectedEnergy_ += a * a;
    actualEnergy_ += b * b;
    product_ += a * b;
    errorEnergy_ += error * error;
    return error == 0 ? 0 : error / (std::abs(a) + typical);
  }

  Deviation deviation_;
  double expectedEnergy_ = 0;
  double actualEnergy_ = 0;
  double product_ = 0;
  double errorEnergy_ = 0;
};

}  // namespace

Deviation measureDeviation(const Tensors& expected, const Tensors& actual) {
  DeviationMeter meter;
  if (expected.size() != actual.size()) meter.addMismatch(cat(expected.size(), " tensors became ", actual.size()));
  for (size_t i = 0; i < std::min(expected.size(), actual.size()); ++i) meter.add(expected[i], actual[i]);
  return meter.result();
}

Verdict judgeDeviation(const Deviation& deviation, const Deviation& noise, double tolerance) {
  const double error = deviation.relativeError;
  if (error == 0) return Verdict::Identical;
  if (error <= tolerance) return Verdict::Close;
  if (error > kNoiseFactor * noise.relativeError) return Verdict::Differs;
  return error <= kLargestExcused && noise.relativeError < kUnbounded ? Verdict::WithinNoise : Verdict::Unstable;
}

std::string_view verdictLabel(Verdict verdict) {
  constexpr std::array<std::string_view, 5> kLabels{"identical", "close", "within noise", "unstable", "differs"};
  return kLabels[static_cast<size_t>(verdict)];
}

}  // namespace netlathe
