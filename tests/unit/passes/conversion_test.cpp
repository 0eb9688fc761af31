#include <gtest/gtest.h>

#include <algorithm>
#include <random>

#include "ops/onnx/dialect.h"
#include "passes/half/minimum_cut.h"
#include "passes/opset/steps.h"

namespace netlathe {
namespace {

// When the signatures are derived from a newer onnx, its steps appear here until they are in the table.
TEST(OpsetSteps, ThoseThatNobodyHasClassifiedAreKnown) {
  Strings unclassified;
  for (const onnx::OperatorEntry& entry : onnx::allOperators()) {
    for (size_t index = 1; entry.domain.empty() && index < entry.versions.size(); ++index) {
      const Signature& newer = entry.versions[index].signature;
      if (newer.since > onnx::kOldestOpset && !onnx::findStep(entry.versions[index - 1].signature, newer)) {
        unclassified.push_back(cat(entry.name, ' ', newer.since));
      }
    }
  }
  EXPECT_EQ(unclassified, Strings{"Scan 9"});
}

TEST(OpsetSteps, EachNamesAVersionThatExists) {
  const auto entries = onnx::allOperators();
  for (const onnx::VersionStep& step : onnx::versionSteps()) {
    for (const std::string_view name : splitWords(step.operators)) {
      const auto entry = std::ranges::find(entries, name, &onnx::OperatorEntry::name);
      ASSERT_NE(entry, entries.end()) << name;
      const auto isIt = [&](const onnx::OperatorVersion& each) { return each.signature.since == step.since; };
      EXPECT_TRUE(std::ranges::any_of(entry->versions, isIt)) << name << ' ' << step.since;
    }
  }
}

TEST(MinimumCut, IsAsCheapAsAnyDivision) {
  constexpr uint32_t kVertices = 9;
  std::mt19937 random(1);
  for (int round = 0; round < 200; ++round) {
    MinimumCut cut;
    for (uint32_t vertex = 2; vertex < kVertices; ++vertex) cut.addVertex();
    std::vector<std::pair<uint32_t, uint32_t>> edges(24);
    for (auto& [from, to] : edges) {
      from = static_cast<uint32_t>(random() % kVertices);
      to = static_cast<uint32_t>(random() % kVertices);
      cut.addEdge(from, to, 1);
    }
    const auto costOf = [&edges](uint32_t side) {
      return std::ranges::count_if(edges,
                                   [side](auto edge) { return (side >> edge.first & ~side >> edge.second & 1) != 0; });
    };
    uint32_t found = 0;
    const std::vector<bool> sides = cut.solve();
    for (uint32_t vertex = 0; vertex < kVertices; ++vertex) found |= uint32_t{sides[vertex]} << vertex;
    ASSERT_EQ(found & 3, 1);
    for (uint32_t side = 1; side < 1U << kVertices; side += 4) ASSERT_LE(costOf(found), costOf(side));
  }
}

}  // namespace
}  // namespace netlathe
