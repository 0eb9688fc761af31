#include "memory/timeline.h"

#include <algorithm>
#include <numeric>

namespace netlathe {

std::optional<Timeline> Timeline::of(std::span<const Block> blocks) {
  constexpr uint64_t kMaxCovers = uint64_t{1} << 24;
  Timeline line;
  uint64_t coverCount = 0;
  uint32_t sections = 0;
  for (const Block& block : inSections(blocks)) {
    line.spans.push_back({static_cast<uint32_t>(block.lower), static_cast<uint32_t>(block.upper)});
    line.sizes.push_back(block.size);
    coverCount += line.spans.back().length();
    sections = std::max(sections, line.spans.back().end);
  }
  if (coverCount > kMaxCovers) return std::nullopt;

  line.loads.resize(sections);
  line.firstFrom.assign(sections + 1, line.blockCount());
  line.coverStarts.resize(sections + 1);
  for (uint32_t block = line.blockCount(); block-- > 0;) {
    line.firstFrom[line.spans[block].begin] = block;
    for (uint32_t section = line.spans[block].begin; section < line.spans[block].end; ++section) {
      line.loads[section] += line.sizes[block];
      ++line.coverStarts[section];
    }
  }
  // Each entry counts down from the end of its section's list to the start.
  std::partial_sum(line.coverStarts.begin(), line.coverStarts.end(), line.coverStarts.begin());
  line.covers.resize(static_cast<size_t>(coverCount));
  for (uint32_t block = line.blockCount(); block-- > 0;) {
    for (uint32_t section = line.spans[block].begin; section < line.spans[block].end; ++section) {
      line.covers[--line.coverStarts[section]] = block;
    }
  }
  return line;
}

}  // namespace netlathe
