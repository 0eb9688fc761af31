#pragma once

#include <cstdint>
#include <limits>

#include "base/stopwatch.h"

namespace netlathe {

/// The work that a search may do. It counts steps, so that a result repeats on any machine; the clock only cuts it
/// short.
class Budget {
 public:
  static constexpr double kNoTimeLimit = std::numeric_limits<double>::infinity();

  explicit Budget(uint64_t steps, double seconds = kNoTimeLimit) : steps_(steps), seconds_(seconds) {}

  void spend(uint64_t steps) {
    spent_ += steps;
    if (spent_ < nextLook_) return;
    nextLook_ = spent_ + kStepsBetweenLooks;
    timedOut_ = watch_.seconds() >= seconds_;
  }
  uint64_t spent() const { return spent_; }
  bool isSpent() const { return spent_ >= steps_ || timedOut_; }
  bool timedOut() const { return timedOut_; }

 private:
  static constexpr uint64_t kStepsBetweenLooks = 1 << 18;

  uint64_t steps_;
  double seconds_;
  uint64_t spent_ = 0;
  uint64_t nextLook_ = 0;
  bool timedOut_ = false;
  Stopwatch watch_;
};

}  // namespace netlathe
