#include "base/units.h"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <string_view>

#include "base/text.h"

namespace netlathe {

std::string formatCount(uint64_t count) {
  std::string text = std::to_string(count);
  for (size_t end = text.size(); end > 3; end -= 3) text.insert(end - 3, ",");
  return text;
}

std::string formatBytes(uint64_t bytes) {
  constexpr std::string_view kUnits[] = {"KiB", "MiB", "GiB", "TiB"};
  if (bytes < 1024) return cat(bytes, " B");
  double amount = static_cast<double>(bytes) / 1024;
  size_t unit = 0;
  for (; amount >= 1023.95 && unit + 1 < std::size(kUnits); ++unit) amount /= 1024;
  const auto tenths = std::llround(amount * 10);
  return cat(tenths / 10, '.', tenths % 10, ' ', kUnits[unit]);
}

double shareOf(uint64_t part, uint64_t whole) {
  return static_cast<double>(part) / static_cast<double>(std::max<uint64_t>(whole, 1));
}

}  // namespace netlathe
