// A classifier reads one position of its last layer, and a generator the last. The layers before that Gather treat
// each position alone, so they need not compute the others.

#include <algorithm>
#include <array>
#include <optional>
#include <unordered_map>
#include <utility>
#include <vector>

#include "passes/onnx/build.h"
#include "passes/onnx/match.h"
#include "passes/passes.h"

namespace netlathe {
namespace onnx {
namespace {

/// A node that needs to compute one position only, and the operands of which it then reads one.
struct NarrowedNode {
  const Node* node;
  std::vector<size_t> operands;
};

/// The axis is `depth` from the end, as broadcasting counts.
std::optional<NarrowedNode> narrowedProducer(const Value& value, size_t depth) {
  const Node* node = value.producer();
  const size_t axis = *value.rank() - depth;
  const size_t count = node && node->input(0) ? alignedOperandCount(*node, axis) : 0;
  NarrowedNode narrowed{node, {}};
  for (size_t index = 0; index < count; ++index) {
    const Value* operand = node->input(index);
    if (operand && !operand->shape()) return std::nullopt;
    const Dim size = operand && operand->rank() >= depth ? (*operand->shape())[*operand->rank() - depth] : Dim(1);
    if (size == 1) continue;
    if (size != (*value.shape())[axis]) return std::nullopt;
    narrowed.operands.push_back(index);
  }
  return narrowed.operands.empty() ? std::nullopt : std::optional(narrowed);
}

/// All that only the Gather needs, each node before those that it reads.
std::vector<NarrowedNode> narrowedRegion(const Node& gather, size_t depth) {
  std::vector<NarrowedNode> region{{&gather, {0}}};
  std::unordered_map<const Value*, size_t> narrowedUses;
  for (size_t next = 0; next < region.size(); ++next) {
    const NarrowedNode reader = region[next];
    for (const size_t index : reader.operands) {
      const Value* value = reader.node->input(index);
      if (++narrowedUses[value] < value->uses().size() || value->graph() != gather.graph()) continue;
      if (auto producer = narrowedProducer(*value, depth)) region.push_back(std::move(*producer));
    }
  }
  region.erase(region.begin());
  return region;
}

bool gatherEarlier(const Node& node, Patch& patch) {
  const Value* x = node.input(0);
  const auto axis = x->hasOneUse() && x->shape() ? axisOf(node, 0) : std::nullopt;
  const Tensor* indices = axis ? node.input(1)->constant() : nullptr;
  const auto index =
      indices && indices->count() == 1 && indices->dims.size() <= 1 ? node.input(1)->ints() : std::nullopt;
  if (!index) return false;
  const size_t depth = *x->rank() - *axis;
  const std::vector<NarrowedNode> region = narrowedRegion(node, depth);
  if (std::ranges::none_of(region, [](const NarrowedNode& each) { return each.node->is("MatMul"); })) return false;

  Value* position = patch.ints(*index);
  std::unordered_map<const Value*, Value*> narrowed;
  for (auto each = region.rbegin(); each != region.rend(); ++each) {
    Values operands = each->node->inputList();
    for (const size_t place : each->operands) {
      Value* whole = operands[place];
      Value*& part = narrowed[whole];
      if (!part) part = patch.op("Gather", {whole, position}, {{"axis", static_cast<int64_t>(*whole->rank() - depth)}});
      operands[place] = part;
    }
    narrowed[each->node->output()] = patch.rebuild(*each->node, std::move(operands))->output();
  }
  // Each Gather that this leaves has less before it.
  patch.allowMoreNodes();
  return patch.replace(
      node.output(), indices->dims.empty() ? squeeze(patch, narrowed[x], {static_cast<int64_t>(*axis)}) : narrowed[x]);
}

constexpr std::array kGatherMotionRules{
    Rule{.name = "gather-earlier",
         .exactness = Exactness::Rounding,
         .identity =
             "A Gather of one position moves before the products, normalizations and arithmetic that treat each "
             "position alone; it may add nodes",
         .operators = "Gather",
         .apply = gatherEarlier,
         .onRequest = true},
};

}  // namespace
}  // namespace onnx

constinit const Pass kGatherMotionPass{.name = "gather-motion",
                                       .summary = "Computes only the position that is read",
                                       .rules = onnx::kGatherMotionRules,
                                       .dialect = "onnx"};

}  // namespace netlathe
