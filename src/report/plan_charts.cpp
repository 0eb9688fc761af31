#include "report/plan_charts.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <functional>
#include <numeric>
#include <utility>

#include "base/sort.h"
#include "base/text.h"
#include "base/units.h"
#include "report/html.h"

namespace netlathe {
namespace {

/// Places run from 0 to 1, from the lower left corner.
class Chart {
 public:
  Chart(std::string_view description, int height)
      : height_(height),
        svg_(cat("<svg role=img aria-label=\"", description, "\" viewBox=\"0 0 1000 ", height + kTop + 30, "\">")) {}

  void level(double y, std::string_view label, std::string_view style = "grid") {
    svg_ += cat("<path class=", style, " d=\"M", left(0), ' ', top(y), 'h', kWidth, "\"/>");
    if (!label.empty()) text(kLeft - 8, top(y) + 4, "end", label);
  }
  void tick(double x, std::string_view label) { text(left(x), height_ + kTop + 20, "middle", label); }
  void box(double x, double y, double width, double height, std::string_view attributes, std::string_view tip) {
    svg_ += cat("\n<rect x=", left(x), " y=", top(y + height), " width=", rounded(std::max(width * kWidth, 0.5)),
                " height=", rounded(std::max(height * height_, 0.5)), ' ', attributes, "><title>", escapeHtml(tip),
                "</title></rect>");
  }
  void dot(double x, double y, std::string_view tip) {
    box(x - 4.0 / kWidth, y - 4.0 / height_, 8.0 / kWidth, 8.0 / height_, "rx=4 opacity=.55", tip);
  }
  std::string finish() const { return svg_ + "</svg>"; }

 private:
  static constexpr int kLeft = 84;
  static constexpr int kWidth = 880;
  static constexpr int kTop = 12;

  static double rounded(double number) { return std::round(number * 100) / 100; }
  static double left(double x) { return rounded(kLeft + x * kWidth); }
  double top(double y) const { return rounded(kTop + (1 - y) * height_); }
  void text(double x, double y, std::string_view anchor, std::string_view label) {
    svg_ += cat("<text x=", x, " y=", y, " text-anchor=", anchor, '>', escapeHtml(label), "</text>");
  }

  int height_;
  std::string svg_;
};

/// From the first start to the last end.
struct TimeAxis {
  explicit TimeAxis(const PlanReport& plan) : start(plan.buffers[0].block.lower) {
    int64_t end = start;
    for (const PlanReport::Buffer& buffer : plan.buffers) {
      start = std::min(start, buffer.block.lower);
      end = std::max(end, buffer.block.upper);
    }
    length = static_cast<uint64_t>(end - start);
  }
  uint64_t since(int64_t time) const { return static_cast<uint64_t>(time - start); }
  int64_t after(uint64_t elapsed) const { return start + static_cast<int64_t>(elapsed); }

  int64_t start;
  uint64_t length = 0;
};

Chart arenaOverTime(std::string_view description, int height, const PlanReport& plan, const TimeAxis& time) {
  Chart chart(description, height);
  for (uint64_t i = 0; i <= 4; ++i) chart.level(shareOf(i, 4), formatBytes(plan.arenaBytes * i / 4));
  const uint64_t ticks = std::min<uint64_t>(time.length, 8);
  for (uint64_t i = 0; i <= ticks; ++i) {
    chart.tick(shareOf(time.length * i / ticks, time.length), cat(time.after(time.length * i / ticks)));
  }
  return chart;
}

uint64_t ageOf(const Block& block) { return static_cast<uint64_t>(block.upper - block.lower); }

std::string bufferTip(const PlanReport::Buffer& buffer) {
  return cat(quote(buffer.id), ": ", formatBytes(buffer.block.size), " at offset ", formatCount(buffer.offset),
             ", from ", buffer.block.lower, " to ", buffer.block.upper);
}

/// The exponent of the smallest power of two that is at least `number`.
unsigned powerAbove(uint64_t number) {
  return static_cast<unsigned>(std::bit_width(std::max<uint64_t>(number, 1) - 1));
}

/// The logarithm to base 2, with straight lines between the powers, which every platform rounds alike.
double roughLogarithm(uint64_t number) {
  const uint64_t power = std::bit_floor(std::max<uint64_t>(number, 1));
  return powerAbove(power) + shareOf(std::max(number, power) - power, power);
}

}  // namespace

std::vector<size_t> largestBuffers(const PlanReport& plan, size_t count) {
  std::vector<size_t> places(plan.buffers.size());
  std::iota(places.begin(), places.end(), 0);
  sortStably(places, std::greater(),
             [&](size_t place) { return std::pair(plan.buffers[place].block.size, ageOf(plan.buffers[place].block)); });
  places.resize(std::min(count, places.size()));
  return places;
}

std::string footprintChart(const PlanReport& plan) {
  const TimeAxis time(plan);
  const uint64_t perColumn = (time.length - 1) / 880 + 1;
  Blocks blocks;
  for (const PlanReport::Buffer& buffer : plan.buffers) blocks.push_back(buffer.block);
  // Each column shows the highest moment in it.
  std::vector<std::pair<uint64_t, int64_t>> peaks(static_cast<size_t>((time.length - 1) / perColumn + 1));
  const std::vector<BlockEvent> events = eventsOf(blocks);
  uint64_t alive = 0;
  for (size_t i = 0; i + 1 < events.size(); ++i) {
    const uint64_t size = alignedSize(blocks[events[i].block].size, plan.alignment);
    alive = events[i].isStart ? alive + size : alive - size;
    const uint64_t end = time.since(events[i + 1].time);
    for (uint64_t at = time.since(events[i].time); at < end; at = (at / perColumn + 1) * perColumn) {
      auto& peak = peaks[static_cast<size_t>(at / perColumn)];
      if (alive > peak.first) peak = {alive, time.after(at)};
    }
  }
  Chart chart = arenaOverTime("Bytes alive over time", 220, plan, time);
  for (size_t column = 0; column < peaks.size(); ++column) {
    const auto [bytes, at] = peaks[column];
    if (bytes == 0) continue;
    std::string tip = cat(formatBytes(bytes), " at ", at);
    if (!plan.steps.empty()) {
      const PlanReport::Step& step = plan.steps[static_cast<size_t>(at)];
      tip += cat(": ", step.op, ' ', quote(step.node));
    }
    const uint64_t start = column * perColumn;
    chart.box(shareOf(start, time.length), 0, shareOf(std::min(perColumn, time.length - start), time.length),
              shareOf(bytes, plan.arenaBytes), "class=flat", tip);
  }
  chart.level(1, "", "limit");
  return chart.finish();
}

std::string arenaChart(const PlanReport& plan) {
  const TimeAxis time(plan);
  Chart chart = arenaOverTime("Buffers by time and offset", 400, plan, time);
  for (const size_t place : largestBuffers(plan, kMostBuffersDrawn)) {
    const PlanReport::Buffer& buffer = plan.buffers[place];
    chart.box(shareOf(time.since(buffer.block.lower), time.length), shareOf(buffer.offset, plan.arenaBytes),
              shareOf(ageOf(buffer.block), time.length), shareOf(buffer.block.size, plan.arenaBytes),
              cat("class=box style=--hue:", 150 + place * 53 % 140), bufferTip(buffer));
  }
  return chart.finish();
}

std::string sizeAndAgeChart(const PlanReport& plan) {
  const std::vector<size_t> places = largestBuffers(plan, kMostBuffersDrawn);
  const unsigned lowest = powerAbove(plan.buffers[places.back()].block.size / 2);
  const unsigned sizes = std::max(powerAbove(plan.buffers[places[0]].block.size) - lowest, 1U);
  const unsigned ages = std::max(powerAbove(TimeAxis(plan).length), 1U);
  Chart chart("Buffers by age and size", 220);
  for (unsigned i = 0; i <= sizes; i += sizes / 6 + 1) {
    chart.level(shareOf(i, sizes), formatBytes(uint64_t{1} << (lowest + i)));
  }
  for (unsigned i = 0; i <= ages; i += ages / 10 + 1) chart.tick(shareOf(i, ages), formatCount(uint64_t{1} << i));
  for (const size_t place : places) {
    const Block& block = plan.buffers[place].block;
    chart.dot(roughLogarithm(ageOf(block)) / ages, (roughLogarithm(block.size) - lowest) / sizes,
              bufferTip(plan.buffers[place]));
  }
  return chart.finish();
}

std::string sizeHistogram(const PlanReport& plan) {
  std::vector<uint64_t> counts;
  unsigned lowest = 64;
  for (const PlanReport::Buffer& buffer : plan.buffers) {
    const unsigned power = powerAbove(buffer.block.size);
    counts.resize(std::max<size_t>(counts.size(), power + 1));
    ++counts[power];
    lowest = std::min(lowest, power);
  }
  const uint64_t most = (*std::ranges::max_element(counts) + 3) / 4 * 4;
  const size_t bars = counts.size() - lowest;
  const double width = shareOf(1, std::max<size_t>(bars, 6));
  Chart chart("Number of buffers by size", 160);
  for (uint64_t i = 0; i <= 4; ++i) chart.level(shareOf(i, 4), formatCount(most * i / 4));
  for (unsigned bar = 0; bar < bars; ++bar) {
    const std::string size = formatBytes(uint64_t{1} << (lowest + bar));
    if (bar % (bars / 12 + 1) == 0) chart.tick((bar + 0.5) * width, size);
    if (const uint64_t count = counts[lowest + bar]; count > 0) {
      chart.box((bar + 0.1) * width, 0, 0.8 * width, shareOf(count, most), "rx=2", cat(count, " of up to ", size));
    }
  }
  return chart.finish();
}

}  // namespace netlathe
