#include "memory/skyline.h"

#include <algorithm>

namespace netlathe {

Skyline::Skyline(const Timeline& line, uint64_t capacity, Budget& budget)
    : line_(line),
      capacity_(capacity),
      budget_(budget),
      floors_(line.sectionCount()),
      waiting_(line.loads),
      crossing_(line.sectionCount() + 1),
      lowest_(line.blockCount()),
      refusedAt_(line.blockCount(), kSky + 1),
      offsets_(line.blockCount()) {
  for (uint32_t section = 0; section < line.sectionCount(); ++section) {
    witnesses_.push_back(line.covering(section)[0]);
    crossing_[section] = line.covering(section).size() - (line.firstFrom[section + 1] - line.firstFrom[section]);
  }
}

std::optional<Skyline::Conflict> Skyline::place(uint32_t block) {
  const Stretch span = line_.spans[block];
  const uint64_t size = line_.sizes[block];
  const uint64_t offset = offsets_[block] = lowest_[block];
  set(lowest_[block], kSky);
  for (uint32_t section = span.begin; section < span.end; ++section) {
    set(waiting_[section], waiting_[section] - size);
    if (section > span.begin) set(crossing_[section], crossing_[section] - 1);
  }
  // Two blocks of one span could swap places, so one that fails here also fails right on top of this one.
  for (uint32_t other = line_.firstFrom[span.begin]; other < line_.firstFrom[span.begin + 1]; ++other) {
    if (line_.spans[other] == span && refusedAt_[other] == offset) set(refusedAt_[other], offset + size);
  }
  return raise(span, offset + size);
}

std::optional<Skyline::Conflict> Skyline::raise(Stretch stretch, uint64_t height) {
  for (uint32_t section = stretch.begin; section < stretch.end; ++section) set(floors_[section], height);
  Stretch touched = stretch;
  const uint64_t visited = line_.forEachMeeting(stretch, [&](uint32_t block) {
    if (lowest_[block] >= height) return;
    set(lowest_[block], height);
    touched.include(line_.spans[block]);
  });
  budget_.spend(visited + uint64_t{4} * stretch.length() + touched.length());
  for (uint32_t section = touched.begin; section < touched.end; ++section) {
    if (const std::optional<Conflict> conflict = check(section)) return conflict;
  }
  return std::nullopt;
}

/// One of the waiting blocks must be able to lie low enough for all the others to fit above it.
std::optional<Skyline::Conflict> Skyline::check(uint32_t section) {
  const uint64_t limit = capacity_ - waiting_[section];
  if (waiting_[section] == 0 || lowest_[witnesses_[section]] <= limit) return std::nullopt;
  const auto blocks = line_.covering(section);
  const auto witness = std::ranges::find_if(blocks, [&](uint32_t block) { return lowest_[block] <= limit; });
  budget_.spend(static_cast<uint64_t>(witness - blocks.begin()));
  if (witness != blocks.end()) {
    witnesses_[section] = *witness;
    return std::nullopt;
  }
  // Each of them reaches the nearest floor that is too high, on one side or the other.
  Stretch cause{section, section + 1};
  while (floors_[cause.begin] <= limit && isJoined(cause.begin)) --cause.begin;
  while (floors_[cause.end - 1] <= limit && isJoined(cause.end)) ++cause.end;
  return Conflict{section, cause};
}

void Skyline::refuse(uint32_t block) {
  const Stretch span = line_.spans[block];
  for (uint32_t other = line_.firstFrom[span.begin]; other < line_.firstFrom[span.begin + 1]; ++other) {
    if (line_.spans[other] == span && line_.sizes[other] == line_.sizes[block]) set(refusedAt_[other], lowest_[block]);
  }
}

void Skyline::undo(size_t mark) {
  for (; trail_.size() > mark; trail_.pop_back()) *trail_.back().first = trail_.back().second;
}

}  // namespace netlathe
