#pragma once

// How far one output is from another, and whether that is more than rounding.

#include <cstdint>
#include <string>
#include <string_view>

#include "runtime/runtime.h"

namespace netlathe {

struct Deviation {
  double largestError = 0;
  double cosine = 1;
  /// In decibels; infinite for equal outputs.
  double signalToNoise = 0;
  /// The largest error in proportion to its element plus a typical one. Infinite where no rounding could explain
  /// it: for other types, shapes, integers, strings, infinities or NaNs.
  double relativeError = 0;
  /// Where that is, such as "at [0,3], 1.5 became 2".
  std::string worst;
  /// The finite numbers and the strings that were compared.
  uint64_t compared = 0;
};

Deviation measureDeviation(const Tensors& expected, const Tensors& actual);

/// From best to worst.
enum class Verdict : uint8_t { Identical, Close, WithinNoise, Unstable, Differs };

/// `noise` is how far the original strays from itself.
Verdict judgeDeviation(const Deviation& deviation, const Deviation& noise, double tolerance);
std::string_view verdictLabel(Verdict verdict);

}  // namespace netlathe
