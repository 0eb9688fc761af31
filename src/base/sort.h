#pragma once

#include <cstddef>
#include <functional>
#include <utility>

namespace netlathe {

/// Sorts `count` items that it knows only by their places. It passes `items` on to the two functions.
void sortPlaces(void* items, size_t count, bool (*precedes)(void*, size_t, size_t),
                void (*swap)(void*, size_t, size_t));

/// As std::ranges::stable_sort. Each instantiation of a standard sort adds 4 KB of WebAssembly, so those are for
/// hot loops alone.
template <typename Range, typename Less = std::less<>, typename Key = std::identity>
void sortStably(Range& range, Less less = {}, Key key = {}) {
  struct Items {
    decltype(range.data()) at;
    Less& less;
    Key& key;
  } items{range.data(), less, key};
  sortPlaces(
      &items, range.size(),
      [](void* erased, size_t first, size_t second) -> bool {
        const Items& all = *static_cast<Items*>(erased);
        return all.less(std::invoke(all.key, all.at[first]), std::invoke(all.key, all.at[second]));
      },
      [](void* erased, size_t first, size_t second) {
        const Items& all = *static_cast<Items*>(erased);
        std::swap(all.at[first], all.at[second]);
      });
}

}  // namespace netlathe
