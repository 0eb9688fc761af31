#include "base/sort.h"

#include <algorithm>
#include <numeric>
#include <vector>

namespace netlathe {

void sortPlaces(void* items, size_t count, bool (*precedes)(void*, size_t, size_t),
                void (*swap)(void*, size_t, size_t)) {
  // Most lists are this short, and are sorted without allocating.
  constexpr size_t kMostToInsert = 12;
  if (count <= kMostToInsert) {
    for (size_t next = 1; next < count; ++next) {
      for (size_t at = next; at > 0 && precedes(items, at, at - 1); --at) swap(items, at, at - 1);
    }
    return;
  }
  std::vector<size_t> sources(count);
  std::iota(sources.begin(), sources.end(), size_t{0});
  std::stable_sort(sources.begin(), sources.end(), [&](size_t a, size_t b) { return precedes(items, a, b); });
  for (size_t start = 0; start < count; ++start) {
    size_t at = start;
    for (; sources[at] != start; at = std::exchange(sources[at], at)) swap(items, at, sources[at]);
    sources[at] = at;
  }
}

}  // namespace netlathe
