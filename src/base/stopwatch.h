#pragma once

#include <utility>

namespace netlathe {

/// For reports and time limits. Nothing that is stored may depend on it.
class Stopwatch {
 public:
  double seconds() const { return now() - start_; }
  /// Seconds since the start or the last lap.
  double lap() {
    const double end = now();
    return end - std::exchange(start_, end);
  }

 private:
  static double now();

  double start_ = now();
};

}  // namespace netlathe
