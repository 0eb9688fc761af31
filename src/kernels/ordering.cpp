#include "kernels/ordering.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <string>

#include "kernels/cast.h"

namespace netlathe {

std::optional<Ints> orderingKeys(const Array& array) {
  Ints keys;
  if (array.type() == ElementType::String) {
    std::vector<std::string> sorted(array.strings().begin(), array.strings().end());
    std::ranges::sort(sorted);
    for (const std::string& text : array.strings())
      keys.push_back(std::ranges::lower_bound(sorted, text) - sorted.begin());
  } else if (isFloat(array.type())) {
    for (const double value : array.toDoubles()) {
      if (std::isnan(value)) return std::nullopt;
      const auto magnitude = std::bit_cast<int64_t>(std::abs(value));
      keys.push_back(value < 0 ? -magnitude : magnitude);
    }
  } else if (isReal(array.type())) {
    keys = array.toInts();
    if (array.type() == ElementType::Uint64) {
      for (int64_t& key : keys) key = std::bit_cast<int64_t>(std::bit_cast<uint64_t>(key) ^ (uint64_t{1} << 63U));
    }
  } else {
    return std::nullopt;
  }
  return keys;
}

}  // namespace netlathe
