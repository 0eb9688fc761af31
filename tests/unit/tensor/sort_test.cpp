#include "base/sort.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <random>
#include <vector>

namespace netlathe {
namespace {

TEST(SortStably, AgreesWithTheStandardLibrary) {
  using Item = std::pair<uint32_t, size_t>;
  std::mt19937 random(1);
  for (size_t count = 0; count < 80; ++count) {
    std::vector<Item> items;
    for (size_t place = 0; place < count; ++place) items.emplace_back(random() % 9, place);
    std::vector<Item> expected = items;
    std::ranges::stable_sort(expected, std::greater(), &Item::first);
    sortStably(items, std::greater(), &Item::first);
    EXPECT_EQ(items, expected);
  }
}

}  // namespace
}  // namespace netlathe
