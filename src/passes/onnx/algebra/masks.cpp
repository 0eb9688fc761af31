#include <algorithm>
#include <array>

#include "passes/onnx/match.h"
#include "passes/passes.h"

namespace netlathe {
namespace onnx {
namespace {

bool readsAsIndices(const Use& use) { return use.index == 1 && (use.node->is("Gather") || use.node->is("GatherND")); }

bool gatherToCompress(const Node& node, Patch& patch) {
  constexpr size_t kMaxReaders = 16;
  Value* x = node.input(0);
  const Value* indices = node.input(1);
  const Node* flatten = indices->producer();
  const Node* positions = flatten && flatten->has(kReshapes) ? soleProducer(flatten->input(0), "NonZero") : nullptr;
  if (!positions || indices->uses().size() > kMaxReaders || !std::ranges::all_of(indices->uses(), readsAsIndices))
    return false;
  Value* mask = positions->input(0);
  const bool isVector =
      node.is("Gather") ? indices->rank() == 1 : indices->rank() == 2 && indices->shape()->back() == 1;
  if (!isVector || mask->element() != ElementType::Bool || mask->rank() != 1 || node.intAttribute("batch_dims", 0) != 0)
    return false;
  const auto axis = x->shape() ? axisOf(node, 0) : std::nullopt;
  if (!axis || !provablyAtMost(mask->shape()->front(), (*x->shape())[*axis])) return false;
  return patch.replace(node.output(), patch.op("Compress", {x, mask}, {{"axis", static_cast<int64_t>(*axis)}}));
}

constexpr std::array kMaskRules{
    Rule{"gather-by-mask", Exactness::Exact, "Gathering the positions that NonZero finds in a mask is Compress",
         "Gather GatherND", gatherToCompress},
};

}  // namespace
}  // namespace onnx

constinit const Pass kMasksPass{.name = "masks",
                                .summary = "Selects by a mask without listing its positions first",
                                .rules = onnx::kMaskRules,
                                .dialect = "onnx"};

}  // namespace netlathe
