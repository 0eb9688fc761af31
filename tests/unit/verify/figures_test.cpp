#include <gtest/gtest.h>

#include <cmath>

#include "runtime/deviation.h"
#include "verify/latency.h"

namespace netlathe {
namespace {

/// Four rows of a box's edge and its score.
Array detections(double score) {
  const double numbers[] = {640, 0.002, 320, 0.004, 500, 0.003, 100, score};
  return Array::fromDoubles(ElementType::Float32, {4, 2}, numbers);
}

Deviation between(const Array& expected, const Array& actual, Leniency leniency = {}) {
  return measureDeviation({&expected, 1}, {&actual, 1}, leniency);
}

TEST(Deviation, ASmallColumnHasItsOwnScale) {
  const Deviation deviation = between(detections(0.001), detections(0.0011));
  EXPECT_GT(deviation.relativeError, 1e-4);
  EXPECT_GT(deviation.signalToNoise, 120);
  EXPECT_EQ(deviation.worst, "at [3,1], 0.001 became 0.0011");
  EXPECT_EQ(between(detections(0.001), detections(0.0011), {.absolute = 2e-4}).relativeError, 0);
}

TEST(Deviation, WhatIsUndefinedMustStaySoUnlessExcused) {
  EXPECT_EQ(between(detections(NAN), detections(NAN)).relativeError, 0);
  EXPECT_EQ(between(detections(NAN), detections(1)).relativeError, kUnbounded);
  EXPECT_EQ(between(detections(NAN), detections(1), {.excusesUndefined = true}).relativeError, 0);
  EXPECT_EQ(between(detections(1), detections(NAN), {.excusesUndefined = true}).relativeError, kUnbounded);
}

TimedRuns timesOf(size_t turns, double factor, double jitter) {
  TimedRuns times;
  for (size_t turn = 0; turn < turns; ++turn) {
    times.original.push_back(1 + (jitter * static_cast<double>(turn % 3)));
    times.changed.push_back(factor * (1 + (jitter * static_cast<double>((turn + 1) % 3))));
  }
  return times;
}

TEST(Latency, AChangeMustStandOutOfTheNoise) {
  EXPECT_EQ(summarizeTimes(timesOf(12, 0.8, 0.01)).change, "faster");
  EXPECT_EQ(summarizeTimes(timesOf(12, 1.2, 0.01)).change, "slower");
  EXPECT_EQ(summarizeTimes(timesOf(12, 0.8, 0.3)).change, "no change");
  EXPECT_EQ(summarizeTimes(timesOf(12, 0.99, 0)).change, "no change");
  EXPECT_EQ(summarizeTimes(timesOf(3, 0.8, 0.01)).change, "no change");
}

}  // namespace
}  // namespace netlathe
