#include "passes/placement/wide_splits.h"

#include <algorithm>
#include <numeric>
#include <span>

#include "ir/traversal.h"
#include "passes/onnx/build.h"
#include "passes/onnx/match.h"

namespace netlathe {
namespace {

constexpr Rule kSplitInStages{"split-in-stages", Exactness::Exact, "A Split's parts can be split again", ""};

/// Appends the parts of `x`. The depth is the logarithm of their number.
void splitInStages(Patch& patch, Value* x, int64_t axis, std::span<const int64_t> sizes, size_t most, Values& parts) {
  if (sizes.size() == 1) return parts.push_back(x);
  size_t inGroup = 1;
  while (inGroup * most < sizes.size()) inGroup *= most;
  std::vector<std::span<const int64_t>> groups;
  Ints sums;
  for (size_t first = 0; first < sizes.size(); first += inGroup) {
    const auto group = groups.emplace_back(sizes.subspan(first, std::min(inGroup, sizes.size() - first)));
    sums.push_back(std::accumulate(group.begin(), group.end(), int64_t{0}));
  }
  const Node* stage = onnx::split(patch, x, axis, sums);
  for (size_t at = 0; at < groups.size(); ++at) splitInStages(patch, stage->output(at), axis, groups[at], most, parts);
}

}  // namespace

void limitSplits(Rewriter& rewriter, size_t most) {
  for (const Node* node : nodesWithin(rewriter.model().mainGraph())) {
    if (!node->is("Split") || node->outputs().size() <= most || rewriter.isStopped()) continue;
    const auto axis = onnx::axisOf(*node, 0);
    Ints sizes;
    for (const Value* part : node->outputs()) {
      const auto size = axis && part && part->shape() ? (*part->shape())[*axis].asNumber() : std::nullopt;
      if (size && *size >= 0 && *size <= INT32_MAX) sizes.push_back(*size);
    }
    if (sizes.size() < node->outputs().size()) continue;
    Patch patch = rewriter.startPatch(node->graph());
    patch.allowMoreNodes();
    patch.allowMoreData();
    Values parts;
    splitInStages(patch, node->input(0), static_cast<int64_t>(*axis), sizes, most, parts);
    for (size_t at = 0; at < parts.size(); ++at) patch.replace(node->output(at), parts[at]);
    rewriter.commit(kSplitInStages, patch);
  }
}

}  // namespace netlathe
